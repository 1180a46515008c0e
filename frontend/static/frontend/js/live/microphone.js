// Records the sound of a live take, if the user has switched it on. The choice is kept in the browser.

import { pause, setSymbol, setText } from "../dom.js";

const CHOICE = "camit-microphone";
const PIECE_MS = 1000;
const MOST_BYTES = 2 ** 20;
const PATIENCE_MS = 8000;
// These are made for speech, and make a piano swell and fade.
const PLAIN = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const button = document.getElementById("microphone");
const note = document.getElementById("microphone-note");
let stream = null;
let take = null;
let recorder = null;
const sending = [];

function show(problem = "") {
  button.ariaPressed = String(Boolean(stream));
  setSymbol(button, stream ? "microphone" : "microphone-off");
  setText(note, problem || (stream ? "Takes are recorded with sound." : ""));
}

async function open() {
  button.disabled = true;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: PLAIN });
    stream.getAudioTracks()[0].addEventListener("ended", () => close("The microphone was unplugged."));
    localStorage.setItem(CHOICE, "on");
    show();
    record();
  } catch ({ name }) {
    localStorage.removeItem(CHOICE);
    if (!isSecureContext) show("Sound needs the site to be on HTTPS or on this computer.");
    else show(name === "NotAllowedError" ? "The browser does not allow the microphone." : "No microphone was found.");
  }
  button.disabled = false;
}

function close(problem) {
  if (recorder?.state === "recording") recorder.stop();
  for (const track of stream?.getTracks() ?? []) track.stop();
  stream = null;
  show(problem);
}

/** Each recorder makes one stretch, which the site places on the take's clock. */
function record() {
  if (!stream || !take) return;
  const mine = (recorder = new MediaRecorder(stream, { audioBitsPerSecond: 96_000 }));
  mine.start(PIECE_MS);
  // Not at the `start` event, which comes only once the first piece is encoded.
  const stretch = new Stretch(take.url, Math.round(performance.now() - take.zeroMs));
  mine.addEventListener("dataavailable", ({ data }) => stretch.add(data));
  sending.push(new Promise((resolve) => mine.addEventListener("stop", () => resolve(stretch.sent))));
}

/** Sends its pieces in order as they come, and holds them while the site is out of reach. */
class Stretch {
  sent = Promise.resolve();
  #unsent = new Blob();
  #offset = 0;
  #refused = false;

  constructor(takeUrl, startMs) {
    this.url = () => `${takeUrl}sound/${this.#offset}?start_ms=${startMs}`;
  }

  add(piece) {
    this.#unsent = new Blob([this.#unsent, piece]);
    this.sent = this.sent.then(() => this.#send());
  }

  async #send() {
    while (this.#unsent.size && !this.#refused) {
      const request = { method: "PUT", headers: { "X-CSRFToken": button.dataset.token }, body: this.#unsent.slice(0, MOST_BYTES) };
      const answer = await fetch(this.url(), request).catch(() => null);
      if (!answer || answer.status >= 500) {
        await pause(PIECE_MS);
        continue;
      }
      const { offset, error } = await answer.json().catch(() => ({}));
      this.#refused = !(offset > this.#offset);
      if (this.#refused) return close(`The sound has stopped. ${error ?? ""}`);
      [this.#unsent, this.#offset] = [this.#unsent.slice(offset - this.#offset), offset];
    }
  }
}

button.addEventListener("click", () => {
  if (!stream) return open();
  localStorage.removeItem(CHOICE);
  close();
});
document.addEventListener("camit:started", ({ detail }) => {
  take = detail;
  record();
});
document.addEventListener("camit:stopping", ({ detail }) => {
  take = null;
  if (recorder?.state === "recording") recorder.stop();
  detail.waitFor(Promise.race([Promise.all(sending), pause(PATIENCE_MS)]));
});
if (localStorage.getItem(CHOICE)) open();
