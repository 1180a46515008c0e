// The browser's own camera, whose pictures go to the site as packets and are shown when their readings return.

import { LiveSocket } from "./socket.js";
import { picturePacket } from "./packets.js";
import { Webcam } from "./webcam.js";

// Cameras do not keep exact time.
const EARLY_MS = 15;
// About this much at most is unanswered, which bounds the delay when the site is slow.
const WINDOW_S = 0.1;
const LONGEST_SIDE_PX = 640;
// Packets count time up to a day, and a page may be left open for longer.
const SOCKET_LASTS_MS = 12 * 3600 * 1000;
const JPEG_QUALITY = 0.8;

export class BrowserCamera {
  /** The performance.now() of the take's time 0. */
  zeroMs = null;
  #handlers;
  #kind;
  #fps;
  #webcam;
  #socket = null;
  #status;
  #size = null;
  #unanswered = [];
  #spare = [];
  #dueMs = 0;
  #lastMs = 0;
  #originMs = null;
  #starting = null;
  #counts = null;
  #stopping = false;
  #lostTake = null;

  /** The handlers are those of AgentCamera. A status may also have a `trouble`, as Webcam gives it. */
  constructor(handlers, { kind, fps }) {
    [this.#handlers, this.#kind, this.#fps] = [handlers, kind, fps];
    this.#webcam = new Webcam({ onFrame: (ms) => this.#capture(ms), onTrouble: (word) => this.#onTrouble(word) });
    queueMicrotask(() => this.#webcam.open());
  }

  /** It is sent just ahead of the next picture, which thus is time 0 on both sides. */
  start(choices) {
    if (!this.#counts) this.#starting = choices;
  }

  stop(unplugged = false) {
    if (!this.#counts || this.#stopping) return;
    this.#stopping = true;
    this.#socket.send(JSON.stringify({ type: "stop", ...this.#counts, unplugged }));
    if (this.#status?.take) this.#onStatus(this.#status);
  }

  #onTrouble(trouble) {
    if (this.#counts) return this.stop(true);
    // The site follows one view of one size on a socket, so each opening of a camera has its own.
    this.#socket?.close();
    this.#socket = trouble ? null : new LiveSocket({ onMessage: (m) => this.#onMessage(m), onLost: () => this.#onLost() }, { kind: this.#kind });
    this.#forget();
    this.#handlers.onStatus(trouble ? { trouble } : undefined);
  }

  #onLost() {
    this.#lostTake ??= this.#status?.take;
    if (!this.#lostTake) this.#endTake();
    this.#forget();
    this.#handlers.onStatus(null);
  }

  #forget() {
    this.#status = this.#size = this.#starting = this.#originMs = null;
    this.#unanswered = [];
  }

  #endTake() {
    this.#counts = this.zeroMs = null;
    this.#stopping = this.#webcam.locked = false;
  }

  #onMessage(message) {
    // The take ended with its socket. Now that the site is back, its page can be shown.
    if (this.#lostTake) return this.#handlers.onStatus({ take: { ...this.#lostTake, ended: true } });
    if (message.type === "status") return this.#onStatus(message);
    const picture = this.#unanswered.shift();
    if (message.reading) this.#handlers.onView(picture, message.reading);
    this.#spare.push(picture);
  }

  #onStatus(status) {
    this.#status = status;
    this.#handlers.onStatus({ ...status, take: status.take && { ...status.take, stopping: this.#stopping } });
  }

  #capture(capturedMs) {
    if (!this.#status?.ready || this.#stopping || capturedMs < this.#dueMs - EARLY_MS) return;
    this.#dueMs = Math.max(this.#dueMs, capturedMs - EARLY_MS) + 1000 / this.#fps;
    if (this.#unanswered.length >= Math.round(WINDOW_S * this.#fps)) {
      if (this.#counts) this.#counts.dropped++;
      return;
    }
    const size = fitted(this.#webcam.video, LONGEST_SIDE_PX, LONGEST_SIDE_PX);
    this.#size ??= size;
    this.#originMs ??= capturedMs;
    // A phone that is turned changes size. In a take its picture is fitted into the size that it began with.
    const outworn = String(size) !== String(this.#size) || capturedMs - this.#originMs > SOCKET_LASTS_MS;
    if (outworn && !this.#counts) return this.#onTrouble(null);
    this.#lastMs = Math.max(capturedMs, this.#lastMs + 0.1);
    if (this.#starting) this.#beginTake();
    const picture = this.#snapshot();
    this.#unanswered.push(picture);
    this.#socket.send(picturePacket((this.#lastMs - this.#originMs) / 1000, ...this.#size, jpeg(picture)));
    if (this.#counts) this.#counts.sent++;
  }

  #beginTake() {
    this.#socket.send(JSON.stringify({ type: "start", ...this.#starting }));
    this.#starting = null;
    this.#counts = { sent: 0, dropped: 0 };
    this.zeroMs = this.#lastMs;
    this.#webcam.locked = true;
  }

  #snapshot() {
    const [width, height] = this.#size;
    const picture = Object.assign(this.#spare.pop() ?? document.createElement("canvas"), { width, height });
    const pen = picture.getContext("2d", { alpha: false, willReadFrequently: true });
    if (this.#webcam.mirrored) pen.setTransform(-1, 0, 0, 1, width, 0);
    const [across, down] = fitted(this.#webcam.video, width, height);
    pen.drawImage(this.#webcam.video, (width - across) / 2, (height - down) / 2, across, down);
    return picture;
  }
}

function fitted({ videoWidth, videoHeight }, width, height) {
  const scale = Math.min(width / videoWidth, height / videoHeight, 1);
  return [Math.round(videoWidth * scale), Math.round(videoHeight * scale)];
}

/** Not toBlob, which Chrome puts off until the page is idle. */
function jpeg(canvas) {
  const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
