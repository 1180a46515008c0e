// Conducting's part of the live page. live.js says what such a module exports.

import { pulse, showBeat, showTarget } from "./beat.js";
import { stopTake } from "../live/hooks.js";
import { Course } from "./course.js";
import { Metronome } from "./metronome.js";
import { Pattern } from "./pattern.js";
import { Plan } from "./plan.js";

const KEPT_S = 12;
// Time to step back from the computer. It is counted in whole bars.
const COUNT_IN_S = 3;
const WARNED_BARS = 2;
const BEGUN_BEATS = 2;

const json = (id) => JSON.parse(document.getElementById(id).textContent);
const ideals = new Map(Object.entries(json("ideals")));
const exercise = json("passages");
const [metreField, tempoField, button] = ["metre", "tempo", "metronome"].map((id) => document.getElementById(id));
const pattern = new Pattern(document.getElementById("pattern"));
const metronome = new Metronome();
let plan = null;
/** Null before a take, when the first bar is rehearsed for as long as the student likes. */
let course = null;
let recent = [];
/** The latest values that showed conducting. */
let last = {};
/** Whether the running take was started here. */
let recording = false;

const chosen = () => (metreField?.value && tempoField.validity.valid ? { metre: metreField.value, tempo_bpm: tempoField.valueAsNumber } : null);
const beatsIn = (metre) => ideals.get(metre)?.beats.length ?? 0;
const asked = () => (course ? course.target : plan?.at(1));

export const FPS = 30;
export const choices = () => ({ passage: chosen() });
export const isMended = () => true;
export const setupOf = ({ values }) => (values.state === "unseen" ? "no_hand" : "ok");

export function show(reading) {
  const values = reading?.values ?? {};
  // Time begins again with each take.
  if (!reading || reading.time_s < recent.at(-1)?.time_s) [recent, last] = [[], {}];
  if (reading) recent.push(reading);
  while (recent[0]?.time_s < reading?.time_s - KEPT_S) recent.shift();
  if (values.state === "conducting") last = values;
  if (reading) course?.follow(reading);
  const target = asked();
  pattern.setIdeal(ideals.get(target?.metre ?? last.metre) ?? null, last.hand);
  pattern.show(recent);
  showBeat(values, beatsIn(values.metre));
  pulse(values);
  showTarget(values.tempo_bpm, target?.bpm);
  // The conductor stands too far from the computer to press Stop.
  if (recording && course?.isOver) {
    recording = false;
    stopTake();
  }
}

export function advice(setup, take, student) {
  if (course?.isEnding) return ["That was the last bar", "The take stops by itself."];
  if (setup === "no_hand") return ["I can't see your hand", "Step back until I see your head, your shoulders and your raised hand."];
  if (take?.student !== student || !course) return null;
  const { target, bar } = course;
  if (course.isPaused) return ["Go on when you are ready", "If you have finished, just wait: the take stops by itself."];
  if (!bar && !last.metre && !(recent.at(-1)?.values.beats >= BEGUN_BEATS)) {
    const countsIn = button.ariaPressed === "true" && plan;
    return [countsIn ? "Begin after the low clicks" : "Begin when you are ready", target ? `${target.metre} at ${Math.round(target.bpm)}` : ""];
  }
  const place = bar ? `Bar ${bar}${plan && bar <= plan.bars && plan.bars < Infinity ? ` of ${plan.bars}` : ""}` : "";
  const { next, barsLeft } = target ?? {};
  if (next && barsLeft <= WARNED_BARS) return [`${barsLeft > 1 ? "Soon" : "Next bar"}: ${next.metre} at ${next.tempo_bpm}`, place];
  return ["I'm watching. Keep conducting!", place];
}

export function render(_, running) {
  course = running ? (course ?? new Course(plan)) : null;
  if (metreField) metreField.disabled = tempoField.disabled = running;
}

/** With `fromBar`, it counts in and then follows the exercise to its end. */
function tick(fromBar) {
  if (button.ariaPressed !== "true" || !plan) return metronome.stop();
  const barOf = (bar) => ({ beats: beatsIn(plan.at(bar).metre) || 1, bpm: plan.at(bar).bpm });
  const first = barOf(fromBar ?? 1);
  const countIn = fromBar === 1 ? Math.ceil((COUNT_IN_S * first.bpm) / 60 / first.beats) : 0;
  metronome.start((index) => {
    const bar = fromBar + index - countIn;
    return fromBar && index >= countIn ? (bar <= plan.bars ? barOf(bar) : null) : { ...first, countsIn: Boolean(fromBar) };
  });
}

function choose() {
  const passages = exercise?.length ? exercise : [chosen()].filter(Boolean);
  plan = passages.length ? new Plan(passages) : null;
  if (metreField) tempoField.parentElement.hidden = !metreField.value;
  button.hidden = !plan;
  tick();
  show(null);
}

document.getElementById("target").addEventListener("change", choose);
button.addEventListener("click", () => {
  button.ariaPressed = String(button.ariaPressed !== "true");
  tick(recording ? (course?.bar ?? 0) + 1 : undefined);
});
document.addEventListener("camit:started", () => {
  [recording, course, last] = [true, new Course(plan), {}];
  tick(1);
});
document.addEventListener("camit:stopping", () => metronome.stop());
choose();
