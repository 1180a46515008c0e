// The page that uploads one recording.

import { setText } from "../dom.js";
import { send } from "../sending.js";

const [choose, sending, error] = ["choose", "sending", "error"].map((id) => document.getElementById(id));
const input = choose.querySelector("[type=file]");
const mirrored = choose.querySelector("[type=checkbox]");

function tell(words, share) {
  setText(sending.querySelector("p"), words);
  if (share !== undefined) sending.querySelector("progress").value = share;
}

async function upload(file) {
  const cancelling = new AbortController();
  const { signal } = cancelling;
  sending.querySelector("button").onclick = () => cancelling.abort();
  setText(sending.querySelector("h2"), file.name);
  [choose.hidden, sending.hidden, error.hidden] = [true, false, true];
  try {
    const url = location.pathname + location.search;
    location.assign(await send(file, url, { mirrored: Boolean(mirrored?.checked) }, { signal, tell }));
  } catch (failure) {
    setText(error.querySelector("span"), failure.message);
    [choose.hidden, sending.hidden, error.hidden] = [false, true, signal.aborted];
    input.value = "";
  }
}

input.addEventListener("change", () => input.files.length && upload(input.files[0]));
