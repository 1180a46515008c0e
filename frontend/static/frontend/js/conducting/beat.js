// The beat's number, the metre, and the tempo against its target.

import { setText } from "../dom.js";

// The gauge's ends, as shares of the target.
const GAUGE = 0.2;
const PULSE_MS = 250;

const card = document.getElementById("beat");
const [count, dots, metreText, tempoText, against] = [".count b", ".dots", ".metre", ".tempo b", ".against"].map((name) => card.querySelector(name));
let beatsSoFar;

/** `values` are a reading's. `beatsInBar` is for the row of dots, if it is known. */
export function showBeat({ beat, metre, tempo_bpm: bpm }, beatsInBar = 0) {
  const number = metre && beat ? beat : null;
  setText(count, String(number ?? ""));
  card.classList.toggle("down", number === 1);
  setText(metreText, metre ?? "");
  card.classList.toggle("known", Boolean(bpm));
  setText(tempoText, bpm ? String(Math.round(bpm)) : "–");
  if (dots.children.length !== beatsInBar) dots.replaceChildren(...Array.from({ length: beatsInBar }, () => document.createElement("i")));
  [...dots.children].forEach((dot, index) => dot.classList.toggle("now", index + 1 === number));
}

/** Marks each beat as it falls, even before the pattern is known and so its number. */
export function pulse({ beats }) {
  if (beats > beatsSoFar) count.animate({ outlineColor: ["currentColor", "transparent"] }, PULSE_MS);
  beatsSoFar = beats;
}

export function showTarget(bpm, targetBpm) {
  against.hidden = !targetBpm;
  if (!targetBpm) return;
  const error = bpm ? bpm / targetBpm - 1 : null;
  const right = Math.abs(error) <= Number(against.dataset.notable);
  against.dataset.colour = error === null ? "grey" : right ? "green" : "orange";
  setText(against.querySelector("strong"), error === null ? "" : right ? "On tempo" : error > 0 ? "Too fast" : "Too slow");
  setText(against.querySelector("span"), `Target ${Math.round(targetBpm)}`);
  const needle = against.querySelector(".gauge i");
  needle.hidden = error === null;
  needle.style.left = `${50 + (50 * Math.min(Math.max(error, -GAUGE), GAUGE)) / GAUGE}%`;
}
