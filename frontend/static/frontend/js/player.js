// The replay: a clean video, with outlines and cards drawn from the stored readings.

import { clock, setSymbol, setText } from "./dom.js";
import { showHands } from "./hands.js";
import { Readings } from "./readings.js";
import { Stage } from "./stage.js";

const SKIP_S = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 };

const player = document.getElementById("player");
const [video, canvas, button, slider, time] = ["video", "canvas", ".transport > button", "input", "output"].map(
  (selector) => player.querySelector(selector),
);
const durationS = Number(player.dataset.durationS);
const readings = new Readings(player.dataset.readings, Number(player.dataset.chunkS), durationS);
const stage = new Stage(canvas);
let asked = 0;
let turn = 0;

async function draw(timeS) {
  const mine = ++asked;
  const reading = await readings.at(timeS);
  if (mine !== asked) return;
  turn = reading?.turn ?? turn;
  stage.draw(video, reading ?? { size: [video.videoWidth, video.videoHeight], turn, marks: [], time_s: timeS });
  showHands(reading, !video.paused);
}

function onFrame(_, { mediaTime }) {
  draw(mediaTime);
  showPosition();
  video.requestVideoFrameCallback(onFrame);
}

function showPosition() {
  slider.value = video.currentTime;
  slider.ariaValueText = clock(video.currentTime);
  setText(time, clock(video.currentTime));
}

function seek(timeS) {
  video.currentTime = timeS;
  showPosition();
}

function toggle() {
  if (video.paused) video.play();
  else video.pause();
}

function showPlaying() {
  setSymbol(button, video.paused ? "play" : "pause");
  button.ariaLabel = video.paused ? "Play the replay" : "Pause the replay";
}

function showFailure() {
  player.querySelector(".curtain").hidden = false;
}

for (const span of player.querySelectorAll("[data-start-s]")) {
  const { startS, endS } = span.dataset;
  span.style.left = `${(100 * startS) / durationS}%`;
  span.style.width = `${(100 * (endS - startS)) / durationS}%`;
}
for (const moment of player.querySelectorAll("[data-jump-s]")) {
  moment.addEventListener("click", () => {
    seek(Number(moment.dataset.jumpS));
    video.play();
    canvas.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}
slider.addEventListener("input", () => seek(slider.valueAsNumber));
slider.addEventListener("keydown", (event) => {
  if (!(event.key in SKIP_S)) return;
  event.preventDefault();
  seek(video.currentTime + SKIP_S[event.key]);
});
button.addEventListener("click", toggle);
canvas.addEventListener("click", toggle);
video.addEventListener("play", showPlaying);
video.addEventListener("pause", showPlaying);
video.addEventListener("error", showFailure);
video.requestVideoFrameCallback(onFrame);
// Only now, so that the first frame cannot come before there is a callback for it.
video.src = video.dataset.src;
