// Sends a file in chunks, each time from where the site says that it has got to.

import { pause, setText } from "./dom.js";

const SAMPLE_BYTES = 65536;
const RETRY_MS = 2000;

const [choose, sending, error] = ["choose", "sending", "error"].map((id) => document.getElementById(id));
const input = choose.querySelector("[type=file]");
const mirrored = choose.querySelector("[type=checkbox]");
const note = sending.querySelector("p");
const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString();

/** Tells two files of one name and size apart. Not crypto.subtle, which pages over plain HTTP do not get. */
async function fingerprint(file) {
  const ends = new Blob([file.slice(0, SAMPLE_BYTES), file.slice(-SAMPLE_BYTES)]);
  const hash = new Uint8Array(await ends.arrayBuffer()).reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 1);
  return `${file.lastModified}-${hash >>> 0}`;
}

/** The site's position in the file. Waits out a site that is away; throws if it refuses. */
async function ask(url, method, body, signal) {
  for (;;) {
    const answer = await fetch(url, { method, body, headers, signal }).catch(() => null);
    signal.throwIfAborted();
    let reason = "Waiting for the site…";
    if (answer && answer.status < 500) {
      const position = await answer.json().catch(() => ({ error: "The site refused the upload. Reload this page." }));
      if (position.error) throw new Error(position.error);
      if (!position.wait) return position;
      reason = position.wait;
    }
    setText(note, reason);
    await pause(RETRY_MS);
  }
}

async function upload(file) {
  const cancelling = new AbortController();
  const { signal } = cancelling;
  let position;
  sending.querySelector("button").onclick = () => cancelling.abort();
  setText(sending.querySelector("h2"), file.name);
  [choose.hidden, sending.hidden, error.hidden] = [true, false, true];
  try {
    const form = new URLSearchParams({ name: file.name, size: file.size, fingerprint: await fingerprint(file) });
    form.set("mirrored", mirrored.checked);
    position = await ask(location.pathname, "POST", form, signal);
    while (position.offset < file.size) {
      const { url, offset, chunk_bytes } = position;
      sending.querySelector("progress").value = offset / file.size;
      setText(note, `${megabytes(offset)} of ${megabytes(file.size)} MB sent`);
      // Read first, so that a file that has gone is not mistaken for a site that is away.
      const chunk = await file.slice(offset, offset + chunk_bytes).arrayBuffer();
      position = await ask(`${url}chunk/${offset}`, "PUT", chunk, signal);
    }
    location.assign(position.url);
  } catch (failure) {
    setText(error.querySelector("span"), failure.message);
    [choose.hidden, sending.hidden, error.hidden] = [false, true, signal.aborted];
    input.value = "";
    if (signal.aborted && position) await fetch(`${position.url}delete`, { method: "POST", headers });
  }
}

input.addEventListener("change", () => input.files.length && upload(input.files[0]));
