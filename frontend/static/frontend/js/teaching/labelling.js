// Labelling in the replay: correct a verdict, drag a stretch or hold a number key; and undo.

import { clock, setText } from "../dom.js";
import { player } from "../takes/replay.js";
import { isForPage, keyOf, post, until } from "./teaching.js";

// A teacher who corrects one moment of a long verdict has not watched all of it.
const AROUND_S = 4;
const PLAIN_S = 0.75;
const LEAST_HELD_S = 0.4;
const LEAST_DRAG_PX = 4;
const BATCH_OVER_MS = 2500;

const root = document.getElementById("labelling");
const { token, url } = root.dataset;
const [POSTURES, labels] = ["postures", "labels"].map((id) => JSON.parse(document.getElementById(id).textContent));
const strips = Object.fromEntries([...root.querySelectorAll(".strip")].map((strip) => [strip.dataset.side, strip]));
const [undo, news] = ["#undo", ".news"].map((selector) => root.querySelector(selector));
let chosen = null;
let held = null;
let learnTimer = null;
let changes = Promise.resolve();

const sidesOf = (side) => (side === "both" ? ["left", "right"] : [side]);
const inWords = ({ side, label, start_s, end_s }) =>
  `${POSTURES[label]?.name ?? label}, ${side === "both" ? "both hands" : `${side} hand`}, ${clock(start_s)} to ${clock(end_s)}`;

function band(side, tag, { start_s, end_s }) {
  const element = strips[side].appendChild(document.createElement(tag));
  player.tracks.place(element, start_s, end_s);
  return element;
}

function drawLabels() {
  for (const old of root.querySelectorAll(".strip > span")) old.remove();
  for (const each of labels) {
    const symbol = root.querySelector(`[data-label="${each.label}"] svg`);
    for (const side of sidesOf(each.side)) {
      const element = band(side, "span", each);
      element.dataset.posture = each.label;
      if (symbol) element.append(symbol.cloneNode(true));
    }
  }
  undo.ariaDisabled = String(!labels.length);
}

function choose(stretch) {
  chosen = stretch;
  for (const old of root.querySelectorAll(".chosen")) old.remove();
  for (const side of stretch ? sidesOf(stretch.side) : []) band(side, "i", stretch).className = "chosen";
}

/** The verdict that a hand has at the playhead, or a moment if it has none. */
function verdictAt(side) {
  const { timeS } = player;
  const spans = player.tracks.between(timeS, timeS).filter(({ element }) => element.parentElement.dataset.side === side);
  const { startS, endS } = spans.at(-1) ?? { startS: timeS - PLAIN_S, endS: timeS + PLAIN_S };
  return { start_s: Math.max(startS, timeS - AROUND_S, 0), end_s: Math.min(endS, timeS + AROUND_S) };
}

/** In turn, so that an undo cannot overtake what it undoes. */
function change(step) {
  clearTimeout(learnTimer);
  changes = changes
    .then(step)
    .catch((error) => setText(news, error.message))
    .then(() => {
      drawLabels();
      clearTimeout(learnTimer);
      learnTimer = setTimeout(learn, BATCH_OVER_MS);
    });
}

function add(side, label, { start_s, end_s }) {
  choose(null);
  change(async () => {
    const fields = { side, label, start_s, end_s };
    labels.push({ ...fields, ...(await post(url, token, fields)) });
    setText(news, `Saved: ${inWords(labels.at(-1))}.`);
  });
}

function undoLast() {
  if (!labels.length) return;
  change(async () => {
    if (!labels.length) return;
    await post(`${url}/${labels.at(-1).id}/remove`, token);
    setText(news, `Undone: ${inWords(labels.pop())}.`);
  });
}

async function learn() {
  learnTimer = null;
  try {
    await post(root.dataset.learn, token);
    const status = await until(root.dataset.progress, ({ busy }) => !busy);
    if (learnTimer === null && status.news) setText(news, `${status.news} This replay keeps its old verdicts until it is scored again.`);
  } catch (error) {
    setText(news, error.message);
  }
}

for (const [side, strip] of Object.entries(strips)) {
  const timeAt = (x) => {
    const { left, width } = strip.getBoundingClientRect();
    return player.durationS * Math.min(Math.max((x - left) / width, 0), 1);
  };
  let fromX = null;
  strip.addEventListener("pointerdown", ({ clientX, pointerId }) => {
    strip.setPointerCapture(pointerId);
    fromX = clientX;
    choose(null);
    player.pause();
    player.seek(timeAt(clientX));
  });
  strip.addEventListener("pointermove", ({ clientX }) => {
    if (fromX === null || Math.abs(clientX - fromX) < LEAST_DRAG_PX) return;
    choose({ side, start_s: timeAt(Math.min(fromX, clientX)), end_s: timeAt(Math.max(fromX, clientX)) });
    player.seek(timeAt(clientX));
  });
  strip.addEventListener("lostpointercapture", () => {
    fromX = null;
    if (chosen) setText(news, `Now choose the posture for ${clock(chosen.start_s)} to ${clock(chosen.end_s)}.`);
  });
}

root.addEventListener("click", ({ target }) => {
  const { label, for: side } = target.closest("[data-label]")?.dataset ?? {};
  if (label) add(side, label, chosen ?? verdictAt(side));
});
undo.addEventListener("click", undoLast);

document.addEventListener("keydown", (event) => {
  // Nothing is taught by a stray key while the strips are out of sight.
  if (!root.open) return;
  const key = keyOf(event);
  if (key === "escape") return choose(null);
  if (key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey && isForPage({ target: event.target })) return undoLast();
  const button = /^\d$/.test(key) && root.querySelector(`[data-key="${key}"]`);
  if (!button || held || event.repeat || !isForPage(event) || !document.getElementById("keys-on").checked) return;
  if (chosen) return add(chosen.side, button.dataset.label, chosen);
  const side = root.querySelector("[name=key-hand]:checked").value;
  held = { key, side, label: button.dataset.label, start_s: player.timeS, end_s: player.timeS };
});
document.addEventListener("keyup", (event) => keyOf(event) === held?.key && release());
window.addEventListener("blur", () => held && release());

function release() {
  const stretch = held;
  held = null;
  if (stretch.end_s - stretch.start_s >= LEAST_HELD_S) return add(stretch.side, stretch.label, stretch);
  for (const side of sidesOf(stretch.side)) add(side, stretch.label, verdictAt(side));
}

// A jump is not watched, so a held stretch ends before it.
player.video.addEventListener("seeking", () => held && release());
player.root.addEventListener("camit:time", ({ detail }) => {
  for (const playhead of root.querySelectorAll(".playhead")) player.tracks.place(playhead, detail.timeS);
  if (!held) return;
  held.end_s = Math.max(held.end_s, detail.timeS);
  choose(held);
});
window.addEventListener("pagehide", () => learnTimer !== null && learn());
root.open ||= location.hash === "#labelling";
drawLabels();
