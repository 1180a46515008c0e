// Two takes side by side. Once they are locked, the first one's controls drive both.

import { setSymbol, setText } from "../dom.js";
import { Player } from "./player.js";
import { followWithCharts } from "./player_charts.js";
import { listenToKeys } from "./player_keys.js";

// A seek stutters, so a small drift is made up by speed instead.
const DRIFT = { seekS: 0.4, mostSpeed: 0.2, perS: 2 };

const players = [...document.querySelectorAll(".player")].map((root) => new Player(root));
const [first, second] = players;
const button = document.getElementById("lock");
let offsetS = null;
let touched = first;

function follow() {
  if (offsetS === null) return;
  const wantedS = first.timeS + offsetS;
  // Before its start and past its end, the second take waits.
  const running = !first.video.paused && wantedS >= 0 && wantedS < second.durationS && !second.video.ended;
  const behindS = Math.min(Math.max(wantedS, 0), second.durationS) - second.timeS;
  if (Math.abs(behindS) > (running ? DRIFT.seekS : 0.0005) && !(running && second.video.seeking)) second.seek(wantedS);
  const hurry = running ? Math.min(Math.max(DRIFT.perS * behindS, -DRIFT.mostSpeed), DRIFT.mostSpeed) : 0;
  second.video.playbackRate = first.video.playbackRate * (1 + hurry);
  if (!running) second.pause();
  else if (second.video.paused) second.play();
}

function lock(locked, firstS = first.timeS, secondS = second.timeS) {
  offsetS = locked ? secondS - firstS : null;
  second.video.playbackRate = first.video.playbackRate;
  const [speed, otherSpeed] = document.querySelectorAll("[data-action=speed]");
  otherSpeed.value = speed.value;
  second.endLoop();
  for (const part of second.root.querySelectorAll(".transport, .stage")) part.inert = locked;
  setText(button.lastElementChild, locked ? "Unlock" : "Lock them here");
  setSymbol(button, locked ? "unlock" : "lock");
  button.classList.toggle("primary", !locked);
  for (const hint of document.querySelectorAll("[data-when-locked]")) hint.hidden = hint.dataset.whenLocked !== String(locked);
  // The address keeps the lock, so that it can be bookmarked.
  const query = locked ? `?${new URLSearchParams({ t: firstS.toFixed(3), other_t: secondS.toFixed(3) })}` : "";
  history.replaceState(null, "", location.pathname + query);
  follow();
}

/** Says in words what the timeline shows under the playhead. */
function caption(player) {
  const spans = player.tracks.between(player.timeS, player.timeS);
  for (const chip of player.root.querySelectorAll("[data-caption]")) {
    const span = spans.find(({ trackName }) => trackName === chip.dataset.caption);
    setText(chip, `${chip.dataset.caption}: ${span?.name ?? "–"}`);
    chip.style.setProperty("--tone", span ? getComputedStyle(span.element).getPropertyValue("--tone") : "");
  }
}

for (const player of players) {
  followWithCharts(player);
  player.root.addEventListener("camit:time", () => caption(player));
  for (const touch of ["pointerdown", "focusin"]) player.root.addEventListener(touch, () => (touched = player));
}
for (const change of ["play", "pause", "seeking", "ratechange", "timeupdate"]) first.video.addEventListener(change, follow);
second.video.muted = true;
button.addEventListener("click", () => lock(offsetS === null));
listenToKeys((action) => (offsetS === null ? touched : first).actions[action]());

const query = new URLSearchParams(location.search);
const [firstS, secondS] = ["t", "other_t"].map((name) => Number.parseFloat(query.get(name)));
if (Number.isFinite(firstS + secondS)) {
  first.seek(firstS);
  lock(true, firstS, secondS);
}
