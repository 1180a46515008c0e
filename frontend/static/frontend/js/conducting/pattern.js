// A conducting pattern, with its beats numbered and the hand's trail over it.

const TRAIL = { pieces: 4, plainS: 2, gapS: 0.6 };
const MARGIN = 0.18;

function element(name, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

export class Pattern {
  #svg;
  #beatRadius;
  #ideal;
  #flip = 1;
  #pieces = Array.from({ length: TRAIL.pieces }, (_, age) => element("polyline", { opacity: 1 - age / TRAIL.pieces }));
  #palm = element("circle", { r: 0.055, visibility: "hidden" });

  /** A small drawing needs larger numbers. */
  constructor(root, beatRadius = 0.085) {
    this.#beatRadius = beatRadius;
    this.#svg = root.querySelector("svg");
    this.#svg.querySelector(".trail").append(...this.#pieces, this.#palm);
    this.setIdeal(null);
  }

  /** As the conductor sees it in a mirror, so that a left hand's is the other way round. */
  setIdeal(ideal, hand = "right") {
    const flip = hand === "left" ? -1 : 1;
    if (ideal === this.#ideal && flip === this.#flip) return;
    [this.#ideal, this.#flip] = [ideal, flip];
    const line = (ideal?.line ?? []).map((point) => this.#place(point));
    // The same frame for every built-in pattern, so that the trail does not jump when the metre changes.
    const half = Math.max(0.7, ...line.map(([x]) => Math.abs(x))) + MARGIN;
    const [top, bottom] = [Math.min(-1, ...line.map(([, y]) => y)) - MARGIN, Math.max(0, ...line.map(([, y]) => y)) + MARGIN];
    this.#svg.setAttribute("viewBox", [-half, top, 2 * half, bottom - top].join(" "));
    const beats = (ideal?.beats ?? []).map((point, index) => {
      const beat = element("g", { transform: `translate(${this.#place(point)}) scale(${this.#beatRadius / 10})` });
      beat.append(element("circle", { r: 10 }), Object.assign(element("text"), { textContent: index + 1 }));
      return beat;
    });
    this.#svg.querySelector(".ideal").replaceChildren(element("polyline", { points: line.join(" ") }), ...beats);
  }

  /** `readings` end with the present one. The trail is the last bar of them. */
  show(readings) {
    const now = readings.at(-1);
    const { beat, metre, tempo_bpm: bpm } = now?.values ?? {};
    this.#svg.querySelectorAll(".ideal g").forEach((each, index) => each.classList.toggle("now", index + 1 === beat && metre === this.#ideal.name));
    const lengthS = bpm && this.#ideal ? (60 / bpm) * this.#ideal.beats.length : TRAIL.plainS;
    const pieces = this.#pieces.map(() => []);
    let later = null;
    for (const { time_s: timeS, values } of [...readings].reverse()) {
      const age = Math.floor(((now.time_s - timeS) / lengthS) * TRAIL.pieces);
      // No line is drawn across a gap: where the hand went is not known.
      if (age >= TRAIL.pieces || (later?.timeS ?? now.time_s) - timeS > TRAIL.gapS) break;
      if (values.pattern_x == null) continue;
      if (later && !pieces[age].length) pieces[age].push(later.point);
      later = { timeS, point: this.#place([values.pattern_x, values.pattern_y]) };
      pieces[age].push(later.point);
    }
    this.#pieces.forEach((piece, age) => piece.setAttribute("points", pieces[age].join(" ")));
    const seen = now?.values.pattern_x != null;
    this.#palm.setAttribute("visibility", seen ? "visible" : "hidden");
    if (seen) this.#palm.setAttribute("transform", `translate(${pieces[0][0]})`);
  }

  #place([x, y]) {
    return [this.#flip * x, -y];
  }
}
