// Charts of the seconds round the playhead. They draw the readings that the player holds anyway, so an
// hour's take costs no more than a minute's.
//
// A `figure[data-measure]` gets a line for each track, from the value named `<track>_<measure>`, or else
// one for each of the names in its `data-values`.

import { setText } from "../dom.js";

const SIDE_S = 5;
// A longer wait for a value is a gap, and no line is drawn across it.
const GAP_S = 0.4;
const MARGIN_PX = { left: 34, top: 8, bottom: 14 };
const DASHES = [[], [5, 4]];

export function followWithCharts(player) {
  const box = player.root.querySelector(".charts");
  if (!box) return;
  const tracks = [...player.timeline.querySelectorAll(".track[data-track]")].map((each) => each.dataset);
  const charts = [...box.querySelectorAll("figure[data-measure]")].map((figure) => new Chart(figure, tracks, player));
  let asked = 0;
  async function draw() {
    const [mine, timeS] = [++asked, player.timeS];
    if (!box.clientWidth) return;
    const readings = await player.readings.between(timeS - SIDE_S, timeS + SIDE_S);
    if (mine === asked) for (const chart of charts) chart.draw(timeS, readings);
  }
  player.root.addEventListener("camit:time", draw);
  new ResizeObserver(draw).observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

class Chart {
  #canvas;
  #names;
  #legends;
  #unit;
  #low;
  #high;

  constructor(figure, tracks, player) {
    const { measure, values, unit, low, high } = figure.dataset;
    [this.#unit, this.#low, this.#high] = [unit, Number(low), Number(high)];
    this.#names = values?.split(" ") ?? tracks.map(({ track }) => `${track}_${measure}`);
    this.#canvas = figure.querySelector("canvas");
    this.#legends = figure.querySelectorAll(".line");
    this.#canvas.addEventListener("click", ({ offsetX }) => {
      const share = (offsetX - MARGIN_PX.left) / (this.#canvas.clientWidth - MARGIN_PX.left);
      player.seek(player.timeS + (2 * share - 1) * SIDE_S);
    });
  }

  draw(timeS, readings) {
    const lines = this.#names.map((name) =>
      readings.map((each) => [each.time_s, each.values[name]]).filter(([, value]) => value != null),
    );
    // The scale only ever grows: one that fitted each window would make small wobbles look large.
    for (const [, value] of lines.flat()) {
      this.#low = Math.min(this.#low, 10 * Math.floor(value / 10));
      this.#high = Math.max(this.#high, 10 * Math.ceil(value / 10));
    }
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { left, top, bottom } = MARGIN_PX;
    const x = (atS) => left + ((atS - timeS + SIDE_S) / (2 * SIDE_S)) * (width - left);
    const y = (value) => top + ((this.#high - value) / (this.#high - this.#low)) * (height - top - bottom);

    const { color, borderColor, fontFamily } = getComputedStyle(canvas);
    Object.assign(pen, { font: `12px ${fontFamily}`, textAlign: "right", textBaseline: "middle" });
    for (const value of [this.#low, (this.#low + this.#high) / 2, this.#high]) {
      pen.fillStyle = borderColor;
      pen.fillRect(left, Math.round(y(value)), width, 1);
      pen.fillStyle = color;
      pen.fillText(value, left - 6, y(value));
    }
    pen.fillRect(x(timeS) - 1, 0, 2, height - bottom + 4);
    lines.forEach((line, index) => this.#line(pen, line, index, x, y, timeS));
    canvas.dataset.atS = timeS;
  }

  #line(pen, line, index, x, y, timeS) {
    const legend = this.#legends[index];
    Object.assign(pen, { strokeStyle: getComputedStyle(legend).color, lineWidth: 2, lineJoin: "round" });
    pen.setLineDash(DASHES[index % DASHES.length]);
    pen.beginPath();
    let lastS = -Infinity;
    for (const [atS, value] of line) {
      pen[atS - lastS > GAP_S ? "moveTo" : "lineTo"](x(atS), y(value));
      lastS = atS;
    }
    pen.stroke();
    const [atS, value] = line.findLast(([atS]) => atS <= timeS + 0.002) ?? [-Infinity];
    setText(legend.querySelector("b"), timeS - atS > GAP_S ? "–" : `${Math.round(value)}${this.#unit}`);
  }
}
