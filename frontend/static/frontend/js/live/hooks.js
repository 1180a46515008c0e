// How other modules join in on the live page. They import these functions, and listen on `document` for:
//
//   camit:started   detail: { id, url, zeroMs }. zeroMs is the performance.now() of the take's time 0.
//   camit:reading   detail: a reading, as sessions/scoring/readings.py describes it. Also before a take.
//   camit:stopping  detail: { id, url, waitFor(promise) }. The page moves on once every such promise has settled.
//
// The first and the last come once, however the take ends, and only on the page where Start was pressed.

import { Voice } from "./voice.js";

export const voice = new Voice();
/** What the live page reads of the calls below. */
export const wishes = { message: null, onChange: () => {}, onStop: () => {} };

/** Takes over the big message, in a posture's colour if `label` is given, and silences cues. Null gives it back. */
export function setMessage(headline, detail = "", label = null) {
  wishes.message = headline === null ? null : [headline, detail, label];
  wishes.onChange();
}

export const speak = (text) => voice.say(text);

/** As if Stop had been pressed. */
export const stopTake = () => wishes.onStop();

export function emit(name, detail) {
  document.dispatchEvent(new CustomEvent(`camit:${name}`, { detail }));
}

/** Resolves when the listeners have finished with the take. */
export function emitStopping({ id, url }) {
  const waits = [];
  emit("stopping", { id, url, waitFor: (promise) => waits.push(promise) });
  return Promise.allSettled(waits);
}
