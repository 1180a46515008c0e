// Plays a table. It offers the page what `Player` does: `timeS`, `seek`, `play`, `pause`, and `camit:time`.

import { clock, setSymbol, setText } from "../dom.js";
import { Ticker, drawTraces, fetchTraces } from "./traces.js";

const SIDE_S = 5;
const SKIP_S = { ArrowLeft: -0.5, ArrowRight: 0.5, ArrowDown: -0.5, ArrowUp: 0.5 };

export class TablePlayer {
  #canvas;
  #slider;
  #held = {};
  #traces = null;
  #ticker = new Ticker((stepS) => this.seek(this.timeS + stepS));

  constructor(root) {
    [this.root, this.#canvas, this.#slider] = [root, root.querySelector("canvas"), root.querySelector("[type=range]")];
    [this.startS, this.endS] = [Number(root.dataset.startS), Number(root.dataset.endS)];
    // A table's times need not begin at 0, which those of `Tracks` do.
    this.tracks = { place: (...stretch) => this.#place(...stretch) };
    for (const span of root.querySelectorAll(".track > *")) this.#place(span, span.dataset.startS, span.dataset.endS);
    root.querySelector("[data-action=play]").addEventListener("click", () => (this.#ticker.running ? this.pause() : this.play()));
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener("keydown", (event) => {
      if (!(event.key in SKIP_S)) return;
      event.preventDefault();
      this.seek(this.timeS + SKIP_S[event.key]);
    });
    this.#canvas.addEventListener("click", ({ offsetX }) => {
      this.seek(this.timeS + ((2 * offsetX) / this.#canvas.clientWidth - 1) * SIDE_S);
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    this.seek(Number(new URLSearchParams(location.search).get("t")) || 0);
  }

  seek(timeS) {
    this.#slider.value = this.timeS = Math.min(Math.max(timeS, this.startS), this.endS);
    this.#slider.ariaValueText = clock(this.timeS);
    setText(this.root.querySelector(".clock"), clock(this.timeS));
    if (this.timeS === this.endS) this.pause();
    this.#draw();
    this.#fetch();
  }

  play() {
    if (this.timeS === this.endS) this.seek(this.startS);
    this.#ticker.start();
    this.#showButton();
  }

  pause() {
    this.#ticker.stop();
    this.#showButton();
  }

  /** Holds what the picture shows until the playhead has moved by `SIDE_S` either way. */
  async #fetch() {
    if (Math.abs(this.timeS - this.#held.atS) < SIDE_S || this.#held.waiting) return;
    const held = (this.#held = { atS: this.timeS, waiting: true });
    const traces = await fetchTraces(this.root.dataset.traces, held.atS - 2.2 * SIDE_S, held.atS + 2.2 * SIDE_S);
    [this.#traces, held.waiting] = [traces, false];
    this.seek(this.timeS);
  }

  #draw() {
    const [startS, endS] = [this.timeS - SIDE_S, this.timeS + SIDE_S];
    const bands = [...this.root.querySelectorAll("#found > *")]
      .filter(({ dataset }) => dataset.startS < endS && dataset.endS > startS)
      .map((span) => ({ ...span.dataset, colour: getComputedStyle(span).backgroundColor }));
    if (this.#traces) drawTraces(this.#canvas, this.#traces, { startS, endS, atS: this.timeS, named: true, bands });
    this.root.dispatchEvent(new CustomEvent("camit:time", { bubbles: true, detail: { timeS: this.timeS } }));
  }

  #place({ style }, startS, endS) {
    const percent = (seconds) => `${(100 * seconds) / (this.endS - this.startS)}%`;
    Object.assign(style, { left: percent(startS - this.startS), width: percent(endS - startS) });
  }

  #showButton() {
    const button = this.root.querySelector("[data-action=play]");
    setSymbol(button, this.#ticker.running ? "pause" : "play");
    button.ariaLabel = this.#ticker.running ? "Pause the replay" : "Play the replay";
  }
}
