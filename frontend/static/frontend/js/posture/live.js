// Posture's part of the live page. live.js says what such a module exports.

import { setText } from "../dom.js";
import { cameraOf, showHands } from "./hands.js";

const SETUP = {
  no_surface: ["I can't find the keys", "Point the camera down at the middle of the keyboard."],
  too_far: ["The camera is too far away", "Bring it to between 40 and 100 cm above the keys."],
  too_close: ["The camera is too close", "Raise it to between 40 and 100 cm above the keys."],
  too_tilted: ["The camera is too tilted", "Point it more nearly straight down."],
  too_dark: ["It's too dark for me", "Turn on a light, so that it falls on your hands."],
  too_small: ["Your hands look very small", "Bring the camera closer."],
  cut_off: ["Part of a hand is out of the picture", "Turn the camera, or move it back a little."],
  other_view: ["The camera has moved", "Put it back where it was when I learnt your hands."],
  no_hands: ["I can't see your hands", "Put them on the keys, with the camera looking at them."],
};

const invitation = document.getElementById("invitation");
const guided = new URLSearchParams(location.search).get("guided") === "1";
let untaught = false;

export const FPS = 15;
export const choices = () => ({ guided });
export const isMended = (cue, { values }) => values[`${cue.track}_posture`] !== cue.label;

export function show(reading) {
  showHands(reading);
  untaught ||= [reading?.values.left_state, reading?.values.right_state].includes("untaught");
}

export function setupOf(reading) {
  const { setup, view, left_state, right_state } = reading.values;
  if (cameraOf(reading) === "depth") return setup;
  // A guided minute is how a new view is taught.
  if (setup !== "ok" && !(setup === "other_view" && guided)) return setup;
  if (left_state === "unseen" && right_state === "unseen") return "no_hands";
  return untaught && view !== "side" ? "not_from_side" : "ok";
}

export function advice(setup, take, student) {
  if (setup in SETUP) return SETUP[setup];
  if (!take) return setup === "not_from_side" && ["Ready when you are", "I could see more from beside the keyboard."];
  if (take.student !== student) return null;
  return untaught ? ["I'm measuring. Keep playing!", "There is no score until I have learnt your hands."] : ["I'm watching. Keep playing!", ""];
}

export function render({ setup, seeing }, running) {
  const moved = setup === "other_view";
  invitation.hidden = running || guided || !seeing || !(untaught || moved);
  setText(invitation.querySelector("span"), invitation.dataset[moved ? "moved" : "untaught"]);
}
