// The live page: the set-up check, then the take.

import { clock, setPosture, setSymbol, setText } from "./dom.js";
import { showHands } from "./hands.js";
import { emit, emitStopping, voice, wishes } from "./live_hooks.js";
import { message } from "./live_message.js";
import { LiveSocket } from "./live_socket.js";
import { Stage } from "./stage.js";

const BLIND_AFTER_MS = 2000;
const SETUP_STEADY_MS = 600;
const CUE_MS = { least: 2500, most: 8000 };

const [banner, go, mute, timer, curtain, badge] = ["message", "go", "mute", "timer", "curtain", "simulated"].map(
  (id) => document.getElementById(id),
);
const stage = new Stage(document.querySelector("canvas"));
const state = { status: undefined, seeing: false, setup: "ok", cue: null, student: banner.dataset.student };
let seenAtMs = -Infinity;
let takeBeganMs = null;
let pressedStart = false;
let ownTake = null;
let listenersDone = null;
let setupCandidate = { setup: "ok", sinceMs: 0 };

const socket = new LiveSocket({ onStatus, onView });

function onStatus(status) {
  if (status?.take?.ended) return letListenersFinish().then(() => location.assign(status.take.url));
  state.status = status;
  if (status) {
    badge.hidden = !status.simulated;
    takeBeganMs = status.take ? (takeBeganMs ?? performance.now() - 1000 * status.take.elapsed_s) : null;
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
  const query = new URLSearchParams(location.search);
  pressedStart = true;
  socket.send(JSON.stringify({ type: "start", assignment: query.get("assignment"), guided: query.get("guided") === "1" }));
}

function stop() {
  socket.send("stop");
  letListenersFinish();
}

function onView(picture, reading) {
  const nowMs = (seenAtMs = performance.now());
  if (picture) stage.draw(picture, reading);
  showHands(reading);
  emit("reading", reading);

  const { setup } = reading.values;
  if (setup !== setupCandidate.setup) setupCandidate = { setup, sinceMs: nowMs };
  if (nowMs - setupCandidate.sinceMs >= SETUP_STEADY_MS) state.setup = setup;

  if (reading.cue && state.status?.take && !wishes.message) {
    state.cue = { ...reading.cue, sinceMs: nowMs };
    voice.say(reading.cue.text);
  } else if (state.cue) {
    const mended = reading.values[`${state.cue.track}_posture`] !== state.cue.label;
    if (nowMs - state.cue.sinceMs > (mended ? CUE_MS.least : CUE_MS.most)) state.cue = null;
  }
  render();
}

function render() {
  const { status } = state;
  const take = status?.take;
  state.seeing = Boolean(status?.online) && performance.now() - seenAtMs < BLIND_AFTER_MS;
  curtain.hidden = state.seeing;
  if (!state.seeing) {
    state.cue = null;
    showHands(null);
  }

  const [headline, detail, label] = message({ ...state, wished: wishes.message });
  setText(banner.firstElementChild, headline);
  setText(banner.lastElementChild, detail);
  setPosture(banner, label);

  // A take goes on while the site is out of reach.
  const running = takeBeganMs !== null;
  setText(timer, running ? clock((performance.now() - takeBeganMs) / 1000) : "");
  setText(go.lastElementChild, running ? "Stop" : "Start");
  setSymbol(go, running ? "stop" : "play");
  // Not `disabled`, which would lose the focus: the space bar starts and stops.
  go.ariaDisabled = String(take ? take.stopping : !state.seeing);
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
Object.assign(wishes, { onChange: render, onStop: stop });
renderMute();
setInterval(render, 250);
