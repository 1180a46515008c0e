// The player: a clean video, with outlines drawn from the stored readings. It knows of no analysis.
//
// For each frame that it shows, its element sends `camit:time`, which bubbles, with `timeS`, `reading` (if
// there is one) and `playing`. An analysis's panel listens to that, and lays its spans on `timeline`.

import { clock, setSymbol, setText } from "../dom.js";
import { Readings } from "./readings.js";
import { Stage } from "../stage.js";
import { Tracks } from "./tracks.js";

const SKIP_S = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 };
// Exactly at a frame's time, rounding may show the frame before.
const INTO_FRAME_S = 0.001;
const LOOP = { marginS: 0.5, plainS: 4, leastS: 0.2 };

export class Player {
  #stage;
  #asked = 0;
  #turn = 0;
  #loop = null;
  #steps = Promise.resolve();

  constructor(root) {
    this.root = root;
    this.video = root.querySelector("video");
    this.timeline = root.querySelector(".timeline");
    this.slider = this.timeline.querySelector("input[type=range]");
    this.durationS = Number(root.dataset.durationS);
    this.readings = new Readings(root.dataset.readings, Number(root.dataset.chunkS), this.durationS);
    this.tracks = new Tracks(this.timeline, this.durationS);
    this.#stage = new Stage(root.querySelector(".stage canvas"));
    this.#listen();
    // Only now, so that the first frame cannot come before there is a callback for it.
    this.video.src = this.video.dataset.src;
    // On a slow line the slider can be moved before this script has come.
    if (this.slider.valueAsNumber) this.seek(this.slider.valueAsNumber);
  }

  get timeS() {
    return this.video.currentTime;
  }

  /** Going out of a loop ends it. */
  seek(timeS) {
    const wantedS = Math.min(Math.max(timeS, 0), this.durationS);
    if (this.#loop && (wantedS < this.#loop.startS || wantedS > this.#loop.endS)) this.#setLoop(null);
    this.video.currentTime = wantedS;
    this.#showPosition();
  }

  play() {
    // A pause before the first frame rejects the promise, and is no failure.
    this.video.play().catch(() => {});
  }

  pause() {
    this.video.pause();
  }

  /** Goes to a moment, and brings the picture into sight. */
  show(timeS, still) {
    this.seek(timeS + INTO_FRAME_S);
    if (still) this.pause();
    else this.play();
    this.video.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  endLoop() {
    this.#setLoop(null);
  }

  /** What the buttons and the keys do. */
  actions = {
    play: () => (this.video.paused ? this.play() : this.pause()),
    back: () => this.seek(this.timeS - 1),
    forward: () => this.seek(this.timeS + 1),
    "previous-frame": () => this.#step(-1),
    "next-frame": () => this.#step(1),
    "previous-fault": () => this.#goToFault(-1),
    "next-fault": () => this.#goToFault(1),
    speed: () => {
      const speeds = this.#control("speed");
      speeds.selectedIndex = (speeds.selectedIndex + 1) % speeds.length;
      this.video.playbackRate = Number(speeds.value);
    },
    loop: () => this.#setLoop(this.#loop ? null : this.#loopRound(this.tracks.faultAt(this.timeS))),
    "loop-from": () => this.#setLoop({ startS: this.timeS, endS: this.#loop?.endS ?? this.durationS }),
    "loop-to": () => this.#setLoop({ startS: this.#loop?.startS ?? 0, endS: this.timeS }),
    overlay: () => {
      this.#control("overlay").ariaPressed = String(!this.#overlaid);
      this.#draw(this.timeS);
    },
    sound: () => (this.video.muted = !this.video.muted),
  };

  #control(action) {
    return this.root.querySelector(`[data-action="${action}"]`);
  }

  get #overlaid() {
    return this.#control("overlay").ariaPressed === "true";
  }

  #listen() {
    const { root, video, slider } = this;
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-action], canvas[data-action]");
      if (button) this.actions[button.dataset.action]();
    });
    this.#control("speed").addEventListener("change", ({ target }) => (video.playbackRate = Number(target.value)));
    slider.addEventListener("input", () => this.seek(slider.valueAsNumber));
    slider.addEventListener("keydown", (event) => {
      if (!(event.key in SKIP_S)) return;
      event.preventDefault();
      this.seek(this.timeS + SKIP_S[event.key]);
    });
    for (const change of ["play", "pause", "volumechange"]) {
      video.addEventListener(change, () => this.#showControls());
    }
    // Frame callbacks stop in a hidden tab, where the sound goes on.
    video.addEventListener("timeupdate", () => this.#keepInLoop());
    video.addEventListener("ended", () => this.#loop && (this.seek(this.#loop.startS), this.play()));
    video.addEventListener("error", () => (root.querySelector(".curtain").hidden = false));
    // A seek while the video is still loading may bring no frame callback, or the one of the frame before.
    video.addEventListener("seeked", () => video.paused && this.#draw(this.timeS));
    const onFrame = (_, { mediaTime }) => {
      this.#draw(video.paused && !video.seeking ? this.timeS : mediaTime);
      this.#showPosition();
      this.#keepInLoop();
      video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
  }

  async #draw(timeS) {
    const { video } = this;
    const mine = ++this.#asked;
    const reading = await this.readings.at(timeS);
    if (mine !== this.#asked || !video.videoWidth) return;
    this.#turn = reading?.turn ?? this.#turn;
    this.#stage.draw(video, {
      // A table of landmarks has no size.
      size: reading?.size[0] ? reading.size : [video.videoWidth, video.videoHeight],
      turn: this.#turn,
      marks: (this.#overlaid && reading?.marks) || [],
      time_s: reading?.time_s ?? timeS,
    });
    const detail = { timeS, reading, playing: !video.paused };
    this.root.dispatchEvent(new CustomEvent("camit:time", { bubbles: true, detail }));
  }

  /** By the frames' own times, as no rate can be assumed. Quick presses are taken in turn. */
  #step(direction) {
    this.pause();
    this.#steps = this.#steps.then(async () => {
      const reading = await this.readings.beside(this.timeS, direction);
      if (reading) this.seek(reading.time_s + INTO_FRAME_S);
    });
  }

  #goToFault(direction) {
    // While playing, the fault that has only just begun is not "the previous one".
    const fault = this.tracks.faultBeside(this.timeS - (direction < 0 && !this.video.paused ? 1 : 0), direction);
    const none = `No ${direction > 0 ? "later" : "earlier"} ${this.#control("next-fault").ariaLabel.split(" ").at(-1)}.`;
    setText(this.root.querySelector(".said"), fault ? `${fault.trackName}: ${fault.name}, ${clock(fault.startS)}` : none);
    if (!fault) return;
    if (this.#loop) this.#setLoop(this.#loopRound(fault));
    this.seek(fault.startS + INTO_FRAME_S);
  }

  #loopRound(fault) {
    const startS = fault ? fault.startS - LOOP.marginS : this.timeS - LOOP.plainS / 2;
    const endS = fault ? fault.endS + LOOP.marginS : this.timeS + LOOP.plainS / 2;
    return { startS: Math.max(startS, 0), endS: Math.min(endS, this.durationS) };
  }

  #setLoop(loop) {
    this.#loop = loop && loop.endS - loop.startS >= LOOP.leastS ? loop : null;
    this.#control("loop").ariaPressed = String(Boolean(this.#loop));
    const band = this.timeline.querySelector(".loop");
    band.hidden = !this.#loop;
    if (this.#loop) this.tracks.place(band, loop.startS, loop.endS);
  }

  #keepInLoop() {
    if (this.#loop && !this.video.paused && this.timeS >= this.#loop.endS) this.seek(this.#loop.startS);
  }

  #showPosition() {
    this.slider.value = this.timeS;
    this.slider.ariaValueText = clock(this.timeS);
    setText(this.root.querySelector(".clock"), clock(this.timeS));
  }

  #showControls() {
    const { paused, muted } = this.video;
    const [play, sound] = [this.root.querySelector("button[data-action=play]"), this.#control("sound")];
    setSymbol(play, paused ? "play" : "pause");
    play.ariaLabel = paused ? "Play the replay" : "Pause the replay";
    if (!sound) return;
    setSymbol(sound, muted ? "muted" : "sound");
    sound.ariaPressed = String(!muted);
  }
}
