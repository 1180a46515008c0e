// Sends a file in chunks, each time from where the site says that it has got to.

import { pause } from "./dom.js";

const SAMPLE_BYTES = 65536;
const RETRY_MS = 2000;

const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString();

/** Tells two files of one name and size apart. Not crypto.subtle, which pages over plain HTTP do not get. */
async function fingerprint(file) {
  const ends = new Blob([file.slice(0, SAMPLE_BYTES), file.slice(-SAMPLE_BYTES)]);
  const hash = new Uint8Array(await ends.arrayBuffer()).reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 1);
  return `${file.lastModified}-${hash >>> 0}`;
}

/** The site's position in the file. Waits out a site that is away; throws if it refuses. */
async function ask(url, method, body, { signal, tell }) {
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
    tell(reason);
    await pause(RETRY_MS);
  }
}

/** Gives the address of the new take's page. `tell` gets words, and perhaps the share sent. An abort leaves nothing. */
export async function send(file, url, fields, { signal, tell }) {
  let position;
  try {
    const form = new URLSearchParams({ ...fields, name: file.name, size: file.size, fingerprint: await fingerprint(file) });
    position = await ask(url, "POST", form, { signal, tell });
    while (position.offset < file.size) {
      const { take, offset, chunk_bytes } = position;
      tell(`${megabytes(offset)} of ${megabytes(file.size)} MB sent`, offset / file.size);
      // Read first, so that a file that has gone is not mistaken for a site that is away.
      const chunk = await file.slice(offset, offset + chunk_bytes).arrayBuffer();
      position = await ask(`${take}chunk/${offset}`, "PUT", chunk, { signal, tell });
    }
    return position.url;
  } finally {
    if (signal.aborted && position) await fetch(`${position.take}delete`, { method: "POST", headers });
  }
}
