// What the teaching modules share: posting to the site, and waiting for it to learn.

import { pause, refresh } from "../dom.js";

const POLL_MS = 250;

export class Refused extends Error {}

/** The site's JSON. Throws `Refused` with its reason, or a plain Error if trying again may help. */
export async function post(url, token, fields = {}) {
  const headers = { "X-CSRFToken": token, Accept: "application/json" };
  const request = { method: "POST", headers, body: new URLSearchParams(fields), keepalive: true };
  const answer = await fetch(url, request).catch(() => null);
  if (!answer || answer.status >= 500) throw new Error("The site cannot be reached, so that was not saved.");
  const json = await answer.json().catch(() => null);
  if (!answer.ok || !json) throw new Refused(json?.error ?? "That was not saved. Load the page again.");
  return json;
}

/** Asks `url` until `done` is true of its JSON, and gives that. */
export async function until(url, done) {
  for (;;) {
    const answer = await fetch(url).catch(() => null);
    if (answer && answer.status < 500) {
      // Signed out, or the student has gone: the page itself will say which.
      if (!answer.ok || answer.redirected) return new Promise(() => refresh());
      const json = await answer.json();
      if (done(json)) return json;
    }
    await pause(POLL_MS);
  }
}

/** Whether a key press is meant for the page, and not for a text field or the browser. */
export const isForPage = ({ target, ctrlKey, metaKey, altKey }) =>
  !(ctrlKey || metaKey || altKey || target.closest("textarea, select, input:not([type=range], [type=radio])"));

/** By its place, so that digits need no Shift on a French keyboard. */
export const keyOf = ({ code, key }) => /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1] ?? key.toLowerCase();
