// The live page: the set-up check, then the take.
//
// What differs for each kind of practice is in KIND/live.js, which exports:
//   FPS                           how many pictures a second the browser's camera should send
//   choices()                     what Start tells the site
//   show(reading)                 or null when nothing is seen
//   setupOf(reading)              "ok", or a word for what is wrong
//   isMended(cue, reading)
//   advice(setup, take, student)  [headline, detail] if it has something to say
//   render(state, running)

import { AgentCamera } from "./agent_camera.js";
import { clock, setPosture, setSymbol, setText } from "../dom.js";
import { emit, emitStopping, voice, wishes } from "./hooks.js";
import { message } from "./message.js";
import { Stage } from "../stage.js";

const BLIND_AFTER_MS = 2000;
const SETUP_STEADY_MS = 600;
const CUE_MS = { least: 2500, most: 8000 };

const [banner, go, mute, timer, curtain, badge, instead, guide] = "message go mute timer curtain simulated instead guide"
  .split(" ")
  .map((id) => document.getElementById(id));
const { kind, student } = banner.dataset;
const assignment = new URLSearchParams(location.search).get("assignment");
const inBrowser = Boolean(document.getElementById("webcam"));
const stage = new Stage(document.querySelector("canvas"));
const state = { status: undefined, seeing: false, setup: "ok", cue: null, kind, inBrowser };
let seenAtMs = -Infinity;
let takeBeganMs = null;
let pressedStart = false;
let ownTake = null;
let listenersDone = null;
let setupCandidate = { setup: "ok", sinceMs: 0 };

const coach = await import(`../${kind}/live.js`);
const Camera = inBrowser ? (await import("./browser_camera.js")).BrowserCamera : AgentCamera;
const camera = new Camera({ onStatus, onView }, { kind, fps: coach.FPS });

function onStatus(status) {
  if (state.status?.take?.ended) return;
  state.status = status;
  if (status?.take?.ended) {
    render();
    return letListenersFinish().then(() => location.assign(status.take.url));
  }
  // The browser's camera has no spool, so its take ends with the connection.
  if (status === null && inBrowser) {
    state.cutShort ||= takeBeganMs !== null;
    takeBeganMs = null;
    letListenersFinish();
  }
  if (status) {
    badge.hidden = !status.simulated;
    takeBeganMs = status.take ? (takeBeganMs ?? camera.zeroMs ?? performance.now() - 1000 * status.take.elapsed_s) : null;
  }
  if (pressedStart && status?.take && !ownTake) {
    ownTake = { id: status.take.id, url: status.take.url };
    emit("started", { ...ownTake, zeroMs: takeBeganMs });
  }
  render();
}

async function letListenersFinish() {
  if (ownTake) await (listenersDone ??= emitStopping(ownTake));
}

function start() {
  pressedStart = true;
  camera.start({ assignment, ...coach.choices() });
}

function stop() {
  camera.stop();
  letListenersFinish();
}

function onView(picture, reading) {
  const nowMs = (seenAtMs = performance.now());
  // While a module is asking for something, no verdict may contradict it.
  const marks = wishes.message ? reading.marks.map((mark) => ({ ...mark, label: null })) : reading.marks;
  if (picture) stage.draw(picture, { ...reading, marks });
  coach.show(reading);
  emit("reading", reading);

  const setup = coach.setupOf(reading);
  if (setup !== setupCandidate.setup) setupCandidate = { setup, sinceMs: nowMs };
  if (nowMs - setupCandidate.sinceMs >= SETUP_STEADY_MS) state.setup = setup;

  if (reading.cue && state.status?.take && !wishes.message) {
    state.cue = { ...reading.cue, sinceMs: nowMs };
    voice.say(reading.cue.text);
  } else if (state.cue) {
    const mended = coach.isMended(state.cue, reading);
    if (nowMs - state.cue.sinceMs > (mended ? CUE_MS.least : CUE_MS.most)) state.cue = null;
  }
  render();
}

function render() {
  const { status } = state;
  const take = status?.take;
  state.seeing = Boolean(status?.online) && performance.now() - seenAtMs < BLIND_AFTER_MS;
  curtain.hidden = state.seeing;
  instead.hidden = !status || Boolean(take) || (inBrowser ? !status.trouble || status.trouble === "asking" : status.online);
  if (!state.seeing) {
    state.cue = null;
    coach.show(null);
  }

  const advice = coach.advice(state.setup, take, student);
  const [headline, detail, label] = message({ ...state, advice, wished: wishes.message });
  setText(banner.firstElementChild, headline);
  setText(banner.lastElementChild, detail);
  setPosture(banner, label);

  // An agent's take goes on while the site is out of reach.
  const running = takeBeganMs !== null;
  coach.render(state, running);
  setText(timer, running ? clock((performance.now() - takeBeganMs) / 1000) : "");
  setText(go.lastElementChild, running ? "Stop" : "Start");
  setSymbol(go, running ? "stop" : "play");
  // Not `disabled`, which would lose the focus: the space bar starts and stops.
  go.ariaDisabled = String(take ? Boolean(take.stopping || take.ended) : !state.seeing);
}

function renderMute() {
  setText(mute.lastElementChild, voice.muted ? "Unmute" : "Mute");
  setSymbol(mute, voice.muted ? "muted" : "sound");
}

go.addEventListener("click", () => {
  if (go.ariaDisabled === "true") return;
  voice.wake();
  if (state.status.take) stop();
  else start();
  // Nobody touches the computer while playing. A refusal, as on a low battery, does no harm.
  navigator.wakeLock?.request().catch(() => {});
});
mute.addEventListener("click", () => {
  voice.muted = !voice.muted;
  renderMute();
});
// The space bar presses whatever has the focus.
guide.addEventListener("toggle", ({ newState }) => newState === "closed" && go.focus());
Object.assign(wishes, { onChange: render, onStop: stop });
renderMute();
setInterval(render, 250);
