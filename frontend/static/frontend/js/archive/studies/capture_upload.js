// Sends a motion capture file as soon as it is chosen.

import { setText } from "../../dom.js";
import { send } from "../../sending.js";

const form = document.getElementById("capture-upload");

document.getElementById("capture-file")?.addEventListener("change", async ({ target: input }) => {
  const [bar, status] = [form.querySelector("progress"), form.querySelector("[role=status]")];
  function tell(words, share) {
    form.hidden = false;
    setText(status, words);
    [bar.hidden, bar.value] = [share === undefined, share ?? 0];
  }
  if (!input.files.length) return;
  input.disabled = true;
  try {
    location.assign(await send(input.files[0], form.action, {}, { signal: new AbortController().signal, tell }));
  } catch (error) {
    tell(error.message);
    Object.assign(input, { disabled: false, value: "" });
  }
});
