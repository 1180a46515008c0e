// A table has no picture, so some of its columns are drawn instead, one above the other.

/** A few hundred points of each line, or null if the site is away. */
export async function fetchTraces(url, startS, endS) {
  const answer = await fetch(`${url}?start_s=${startS}&end_s=${endS}`).catch(() => null);
  return answer?.ok && !answer.redirected ? answer.json() : null;
}

/** `bands` are stretches to tint, each with `startS`, `endS` and `colour`. */
export function drawTraces(canvas, traces, { startS, endS, atS, named = false, bands = [] }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const x = (timeS) => ((timeS - startS) / (endS - startS)) * width;
  const { color, fontFamily } = getComputedStyle(canvas);
  pen.globalAlpha = 0.3;
  for (const band of bands) {
    pen.fillStyle = band.colour;
    pen.fillRect(x(band.startS), 0, x(band.endS) - x(band.startS), height);
  }
  Object.assign(pen, { globalAlpha: 1, fillStyle: "#fff", strokeStyle: color, lineWidth: 1.5, font: `13px ${fontFamily}` });
  traces.lines.forEach((line, row) => {
    const rowHeight = height / traces.lines.length;
    pen.beginPath();
    line.forEach((value, index) => {
      if (value === null) return;
      pen[line[index - 1] === null ? "moveTo" : "lineTo"](x(traces.times_s[index]), (row + 0.95 - 0.9 * value) * rowHeight);
    });
    pen.stroke();
  });
  // A dark edge keeps a name legible where a line runs through it.
  Object.assign(pen, { strokeStyle: "#000c", lineWidth: 4, lineJoin: "round" });
  for (const [row, name] of named ? traces.names.entries() : []) {
    for (const write of ["strokeText", "fillText"]) pen[write](name, 12, (row * height) / traces.lines.length + 20);
  }
  if (atS !== undefined) pen.fillRect(x(atS) - 1, 0, 2, height);
  canvas.dataset.timeS = atS ?? startS;
}

/** Keeps time where there is no video to do it. `onTick` gets the seconds since its last call. */
export class Ticker {
  #onTick;
  #frame = 0;

  constructor(onTick) {
    this.#onTick = onTick;
  }

  get running() {
    return this.#frame !== 0;
  }

  start(lastMs = performance.now()) {
    this.stop();
    this.#frame = requestAnimationFrame((nowMs) => {
      this.start(nowMs);
      // Frames stop in a hidden tab, and time should stop with them.
      this.#onTick(Math.min(Math.max(nowMs - lastMs, 0) / 1000, 0.25));
    });
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }
}
