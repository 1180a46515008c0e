// The queue of questions: a batch of looping clips, one key each, and then the next batch.

import { setText } from "../dom.js";
import { inWords } from "../posture/hand_measures.js";
import { Readings } from "../takes/readings.js";
import { Stage } from "../stage.js";
import { isForPage, keyOf, post, until } from "./teaching.js";

// A clip is about a second long, which is hard to judge at full speed.
const SPEED = 0.6;
// A picture from above hardly shows heights.
const MEASURES = { wrist_height_mm: "Wrist height", arch_height_mm: "Arch height" };

const [root, heading, count, back, still, waiting, nothing, news] = "asking question count back still waiting nothing news"
  .split(" ")
  .map((id) => document.getElementById(id));
const video = root.querySelector("video");
const stage = new Stage(root.querySelector("canvas"));
let batch = [];
let index = 0;
let readings = null;
let answering = false;

async function nextBatch(askIfNone) {
  waiting.hidden = false;
  const status = await until(root.dataset.batch, ({ busy, questions }) => !busy || questions.length);
  if (!status.questions.length && askIfNone) {
    await post(root.dataset.learn, root.dataset.token);
    return nextBatch(false);
  }
  [batch, index] = [status.questions, 0];
  setText(news, status.busy ? "" : status.news);
  waiting.hidden = true;
  root.hidden = !batch.length;
  nothing.hidden = !root.hidden;
  if (batch.length) show();
  else setText(heading, "Nothing more to ask");
}

function show() {
  const clip = batch[index];
  setText(heading, `How is the ${clip.side} hand?`);
  setText(count, `${index + 1} of ${batch.length}`);
  back.ariaDisabled = String(index === 0);
  readings = new Readings(clip.readings, Number(root.dataset.chunkS), clip.duration_s);
  if (video.getAttribute("src") !== clip.video) video.src = clip.video;
  video.playbackRate = SPEED;
  rewind();
  showMeasures(clip);
}

async function showMeasures(clip) {
  const { values = {} } = (await readings.at((clip.start_s + clip.end_s) / 2)) ?? {};
  const known = Object.keys(MEASURES).filter((name) => values[`${clip.side}_${name}`] != null);
  const words = known.map((name) => `${MEASURES[name]} ${inWords(name, values[`${clip.side}_${name}`])}`);
  if (clip === batch[index]) setText(root.querySelector(".measures"), words.join(" · "));
}

function rewind() {
  if (!batch[index]) return;
  video.currentTime = batch[index].start_s;
  // Moving on to the next clip rejects the promise, and is no failure.
  if (still.ariaPressed === "false") video.play().catch(() => {});
}

async function onFrame(_, { mediaTime }) {
  video.requestVideoFrameCallback(onFrame);
  const clip = batch[index];
  if (!clip) return;
  if (mediaTime > clip.end_s) return video.seeking || rewind();
  const reading = await readings.at(mediaTime);
  if (clip !== batch[index] || !video.videoWidth) return;
  stage.draw(video, {
    size: reading?.size[0] ? reading.size : [video.videoWidth, video.videoHeight],
    turn: reading?.turn ?? 0,
    // In no posture's colour: the old verdict would lead the answer.
    marks: (reading?.marks ?? []).filter(({ track }) => track === clip.side).map((mark) => ({ ...mark, label: null })),
    time_s: mediaTime,
  });
}

async function answer(label) {
  if (answering || !batch[index]) return;
  answering = true;
  try {
    await post(batch[index].url, root.dataset.token, { label });
    if (++index < batch.length) return show();
    video.pause();
    back.ariaDisabled = "true";
    setText(heading, "Learning from your answers…");
    await nextBatch(false);
  } catch (error) {
    setText(news, error.message);
  } finally {
    answering = false;
  }
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-label]");
  if (button) answer(button.dataset.label);
});
back.addEventListener("click", () => {
  if (answering || !index) return;
  index--;
  show();
});
still.addEventListener("click", () => {
  still.ariaPressed = String(still.ariaPressed === "false");
  if (still.ariaPressed === "true") video.pause();
  else rewind();
});
document.addEventListener("keydown", (event) => {
  if (event.repeat || root.hidden || !isForPage(event)) return;
  [...root.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === keyOf(event))?.click();
});
video.addEventListener("ended", rewind);
video.addEventListener("error", () => setText(news, "This browser could not play the clip."));
video.requestVideoFrameCallback(onFrame);
nextBatch(true).catch((error) => setText(news, error.message));
