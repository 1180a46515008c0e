// Draws a picture with its outlines, turned so that the player is at the bottom.

const LONGEST_SIDE_PX = 1280;

export class Stage {
  #canvas;
  #colours = new Map();

  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** `reading` is as sessions/scoring/readings.py describes it. */
  draw(picture, { size: [width, height], turn, marks, time_s }) {
    const canvas = this.#canvas;
    // Readings are in the pixels of the original, and a phone's video may have far more than the screen.
    const shrink = Math.min(LONGEST_SIDE_PX / Math.max(width, height), 1);
    const [across, down] = (turn % 2 ? [height, width] : [width, height]).map((side) => Math.round(side * shrink));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = canvas.getContext("2d");
    pen.resetTransform();
    pen.translate(across / 2, down / 2);
    pen.scale(shrink, shrink);
    pen.rotate((turn * Math.PI) / 2);
    pen.translate(-width / 2, -height / 2);
    pen.drawImage(picture, 0, 0, width, height);
    for (const mark of marks) this.#outline(pen, mark, Math.max(width, height) / 640);
    canvas.dataset.timeS = time_s;
  }

  #outline(pen, { points, label }, scale) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.closePath();
    pen.lineJoin = "round";
    // A dark edge under the colour keeps the line clear on white keys.
    pen.strokeStyle = "#0009";
    pen.lineWidth = 5.5 * scale;
    pen.stroke();
    pen.strokeStyle = pen.fillStyle = this.#colour(label);
    pen.lineWidth = 3 * scale;
    pen.stroke();
    pen.globalAlpha = 0.16;
    pen.fill();
    pen.globalAlpha = 1;
  }

  /** The style sheet's colour for a posture: its dark-theme one, as the stage is always dark. */
  #colour(label) {
    if (!label) return "#fff";
    if (!this.#colours.has(label)) {
      const probe = document.createElement("i");
      probe.dataset.posture = label;
      Object.assign(probe.style, { colorScheme: "dark", color: "var(--tone)" });
      this.#canvas.after(probe);
      this.#colours.set(label, getComputedStyle(probe).color);
      probe.remove();
    }
    return this.#colours.get(label);
  }
}
