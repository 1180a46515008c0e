// The guided minute: asks for each posture in turn, and tells the site what was asked for when.

import { pause, setPosture, setSymbol, setText } from "../dom.js";
import { setMessage, speak, stopTake } from "../live/hooks.js";
import { post, Refused } from "./teaching.js";

const [STEPS, POSTURES] = ["guided-steps", "postures"].map((id) => JSON.parse(document.getElementById(id).textContent));
const TICK_MS = 100;
const PATIENCE_MS = 8000;
const LEAST_S = 2;
// Whoever stops early has had a hand on the way to the button.
const REACH_S = 1.5;
const LOST_MS = 1000;

const root = document.getElementById("guided");
const bar = root.querySelector("progress");
const sending = [];
let take = null;
let ticker = null;
let index = 0;
// A step counts from when it was really asked for: a hidden tab's timers may be very late.
let askedS = null;
let seenAtMs = 0;

const nowS = () => (performance.now() - take.zeroMs) / 1000;
const holdFromS = (step) => askedS + step.start_s - step.ask_s;
const holdToS = (step) => askedS + step.end_s - step.ask_s;

function tick() {
  const step = STEPS[index];
  if (askedS === null) ask(step);
  const leftS = holdFromS(step) - nowS();
  const lost = performance.now() - seenAtMs > LOST_MS;
  const detail = leftS > 0 ? step.how : lost ? "I can't see your hands playing." : "Keep playing like that.";
  setMessage(step.request, detail, step.label);
  bar.value = Math.max(-leftS, 0) / (step.end_s - step.start_s);
  if (nowS() < holdToS(step)) return;
  send(step, holdToS(step));
  askedS = null;
  if (++index < STEPS.length) return;
  speak("Thank you. That's all.");
  end();
  stopTake();
}

function ask(step) {
  askedS = nowS();
  speak(`${step.request}. ${step.how}`);
  root.querySelectorAll("li").forEach((item, n) => (item.ariaCurrent = n === index ? "step" : null));
}

function send(step, endS) {
  const fields = { side: "both", label: step.label, start_s: holdFromS(step), end_s: endS };
  if (endS - fields.start_s >= LEAST_S) sending.push(deliver(fields));
}

async function deliver(fields) {
  for (;;) {
    try {
      return await post(`${take.url}labels/guided`, root.dataset.token, fields);
    } catch (error) {
      if (error instanceof Refused) return;
      await pause(1000);
    }
  }
}

function end() {
  clearInterval(ticker);
  ticker = null;
  setMessage(null);
}

document.addEventListener("camit:started", ({ detail }) => {
  take = detail;
  seenAtMs = performance.now();
  root.querySelector("p").hidden = true;
  bar.hidden = false;
  ticker = setInterval(tick, TICK_MS);
});

// The cards show what is wanted. A verdict from before this lesson would only confuse.
document.addEventListener("camit:reading", ({ detail: { values } }) => {
  if (!ticker) return;
  const { label } = STEPS[index];
  for (const card of document.querySelectorAll(".hand")) {
    if (["unseen", "off_keys"].includes(values[`${card.dataset.side}_state`])) continue;
    seenAtMs = performance.now();
    setPosture(card, label);
    setText(card.querySelector(".verdict span"), POSTURES[label].name);
    setSymbol(card.querySelector(".verdict svg"), POSTURES[label].symbol);
    setSymbol(card.querySelector(".drawing"), `hand-${POSTURES[label].drawing}`);
  }
});

document.addEventListener("camit:stopping", ({ detail }) => {
  if (ticker && askedS !== null) send(STEPS[index], Math.min(nowS() - REACH_S, holdToS(STEPS[index])));
  end();
  detail.waitFor(Promise.race([Promise.all(sending), pause(PATIENCE_MS)]));
});
