// Drawing on one lane of the sheet, afresh.

import { clock } from "../dom.js";
import { colour } from "../plot.js";

const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600];
const TICKS_APART_PX = 70;
const MARGIN_PX = 4;
// A repeated frame leaves a hole that the eye should not see. A longer one stays open.
const BRIDGED_S = 0.15;
// As many as the site sends.
const MOST_POINTS = 900;

/** A line's points as [time, value], with null where it is broken. Each moment has its least and its greatest. */
export function pointsOf(timesS, [least, most], { startS, endS }) {
  const gapS = Math.max(BRIDGED_S, (3 * (endS - startS)) / MOST_POINTS);
  let lastS = Infinity;
  return timesS.flatMap((timeS, index) => {
    if (least[index] === null) return [];
    const hole = timeS - lastS > gapS ? [null] : [];
    lastS = timeS;
    return [...hole, [timeS, least[index]], [timeS, most[index]]];
  });
}

export class Lane {
  #canvas;
  #pen;
  #view;
  #width;
  #height;

  constructor(canvas, view) {
    [this.#canvas, this.#view, this.#width, this.#height] = [canvas, view, canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: this.#width * devicePixelRatio, height: this.#height * devicePixelRatio });
    this.#pen = canvas.getContext("2d");
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.#pen, { font: `12px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle", lineJoin: "round" });
  }

  #x(timeS) {
    return ((timeS - this.#view.startS) / (this.#view.endS - this.#view.startS)) * this.#width;
  }

  #colour(name) {
    return colour(name, this.#canvas.parentElement);
  }

  axis() {
    const [pen, { startS, endS }] = [this.#pen, this.#view];
    const stepS = TICKS_S.find((each) => this.#x(startS + each) >= TICKS_APART_PX) ?? endS;
    pen.fillStyle = this.#colour("soft");
    for (let tick = Math.ceil(startS / stepS); tick * stepS < endS; tick++) {
      const tenths = Math.round(10 * tick * stepS);
      const x = this.#x(tenths / 10);
      pen.fillRect(x, 0, 1, this.#height);
      pen.fillText(clock(tenths / 10) + (stepS < 1 ? `.${tenths % 10}` : ""), x + 4, this.#height / 2);
    }
  }

  /** Each is its start, its end, its words, and perhaps the name of its colour. */
  spans(spans) {
    const pen = this.#pen;
    const names = new Set(["ink", ...spans.map(([, , , name = "accent"]) => name)]);
    const colours = Object.fromEntries([...names].map((name) => [name, this.#colour(name)]));
    for (const [startS, endS, words, name = "accent"] of spans) {
      const [left, right] = [Math.max(this.#x(startS), -2), this.#x(endS)];
      pen.save();
      pen.fillStyle = colours[name];
      pen.fillRect(left, 0, 2, this.#height);
      pen.globalAlpha = 0.22;
      pen.fillRect(left, 0, right - left, this.#height);
      pen.beginPath();
      pen.rect(left, 0, right - left - 2, this.#height);
      pen.clip();
      Object.assign(pen, { globalAlpha: 1, fillStyle: colours.ink });
      if (right - left > 16) pen.fillText(words.slice(0, 200), left + 6, this.#height - 12);
      pen.restore();
    }
  }

  /** One line is an amount, drawn from 0. Two are x and y, each about its own middle, with y down as in the picture. */
  curves({ times_s: timesS, lines }) {
    const [pen, isAmount] = [this.#pen, "" in lines];
    const drawn = Object.entries(lines).map(([name, [least, most]]) => {
      const known = [...least, ...most].filter((value) => value !== null);
      const [low, high] = [Math.min(...known), Math.max(...known)];
      return { name, least, most, zero: isAmount ? 0 : (low + high) / 2, reach: isAmount ? high : (high - low) / 2 };
    });
    // Not below a pixel or a hundredth, where noise would look like movement.
    const reach = Math.max(...drawn.map((line) => line.reach), isAmount ? 0.01 : 1);
    const inside = this.#height - 2 * MARGIN_PX;
    for (const { name, least, most, zero } of drawn) {
      const share = (value) => (isAmount ? 1 - value / reach : 0.5 + ((name === "y" ? 1 : -1) * (value - zero)) / (2 * reach));
      Object.assign(pen, { strokeStyle: this.#colour(name === "y" ? "soft" : "tone"), lineWidth: name === "y" ? 1 : 1.6 });
      pen.beginPath();
      pointsOf(timesS, [least, most], this.#view).forEach((point, index, points) => {
        if (point) pen[points[index - 1] ? "lineTo" : "moveTo"](this.#x(point[0]), MARGIN_PX + inside * share(point[1]));
      });
      pen.stroke();
    }
    const scale = isAmount ? `0 to ${Number((100 * reach).toPrecision(2))}%` : `±${Number(reach.toPrecision(2))} px; x in colour, y grey`;
    Object.assign(pen, { textAlign: "right", fillStyle: this.#colour("soft"), strokeStyle: this.#colour("page"), lineWidth: 4 });
    for (const write of ["strokeText", "fillText"]) pen[write](scale, this.#width - MARGIN_PX, 10);
  }

  picture(image) {
    this.#pen.imageSmoothingQuality = "high";
    this.#pen.drawImage(image, 0, 0, this.#width, this.#height);
  }
}
