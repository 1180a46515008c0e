// Named boxes over the player's picture, which a pointer or the keyboard can move and resize.
//
// A box is {x, y, w, h} in pixels of the picture as a player shows it. The layer sends `box:choose`,
// `box:change` and `box:remove` with the `key` of a box, and `box:draw` for a new one.

import { setText } from "../dom.js";

const LEAST_PX = 4;
const CORNERS = ["nw", "ne", "sw", "se"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const within = (value, least, most) => Math.min(Math.max(Math.round(value), least), most);

export class Boxes {
  #shown = new Map();
  #size;

  constructor(stage, width, height, canDraw) {
    this.#size = { width, height };
    this.layer = stage.appendChild(document.createElement("div"));
    this.layer.className = canDraw ? "boxes drawable" : "boxes";
    stage.style.setProperty("--shape", width / height);
    this.layer.addEventListener("pointerdown", (event) => this.#drag(event));
    this.layer.addEventListener("keydown", (event) => this.#press(event));
    this.layer.addEventListener("focusin", ({ target }) => this.#send("choose", { key: target.dataset.key }));
  }

  /** Each has `key`, `name`, `colour` and `box`, and may be `editable`, `chosen` or `dashed`. */
  show(items) {
    const keys = new Set(items.map(({ key }) => key));
    for (const [key, { element }] of this.#shown) if (!keys.has(key)) element.remove(), this.#shown.delete(key);
    for (const item of items) {
      const element = this.#shown.get(item.key)?.element ?? this.#make(item);
      this.#shown.set(item.key, { element, box: item.box });
      this.#place(element, item.box);
      setText(element.firstChild, item.name);
      element.dataset.colour = item.colour;
      for (const look of ["chosen", "dashed"]) element.classList.toggle(look, Boolean(item[look]));
      const { x, y, w, h } = item.box;
      // There is no room for its name above it.
      element.classList.toggle("high", y < 0.06 * this.#size.height);
      if (item.editable) element.ariaLabel = `${item.name}: left ${x}, top ${y}, ${w} by ${h}`;
    }
  }

  focus(key) {
    this.#shown.get(key)?.element.focus();
  }

  /** The nearest box of whole pixels that lies in the picture. */
  fitted({ x, y, w, h }) {
    const { width, height } = this.#size;
    [w, h] = [within(w, LEAST_PX, width), within(h, LEAST_PX, height)];
    return { x: within(x, 0, width - w), y: within(y, 0, height - h), w, h };
  }

  #make({ key, editable }) {
    const element = this.layer.appendChild(document.createElement("div"));
    element.className = "box";
    element.dataset.key = key;
    element.append(document.createElement("b"));
    if (!editable) return element;
    // As an application, it is given the arrow keys by screen readers too.
    Object.assign(element, { tabIndex: 0, role: "application" });
    element.setAttribute("aria-describedby", "box-keys");
    for (const corner of CORNERS) element.appendChild(document.createElement("i")).dataset.corner = corner;
    return element;
  }

  #place({ style }, { x, y, w, h }) {
    const { width, height } = this.#size;
    const [left, top, across, down] = [x / width, y / height, w / width, h / height].map((share) => `${100 * share}%`);
    // A small box lies over a large one, or a head inside its body could not be reached.
    const zIndex = Math.round(1000 * (1 - (w * h) / (width * height)));
    Object.assign(style, { left, top, width: across, height: down, zIndex });
  }

  #send(what, detail) {
    this.layer.dispatchEvent(new CustomEvent(`box:${what}`, { detail }));
  }

  #point({ clientX, clientY }) {
    const { left, top, width, height } = this.layer.getBoundingClientRect();
    const size = this.#size;
    return [within(((clientX - left) / width) * size.width, 0, size.width), within(((clientY - top) / height) * size.height, 0, size.height)];
  }

  #drag(down) {
    if (down.button) return;
    const { layer } = this;
    const [from, corner] = [this.#point(down), down.target.dataset.corner];
    // With Shift, a new box can be begun inside another.
    const key = down.shiftKey && layer.matches(".drawable") ? undefined : down.target.closest(".box")?.dataset.key;
    const was = this.#shown.get(key)?.box;
    const draft = key ? null : this.#make({ key: "" });
    const fixed = corner && was ? [was.x + was.w * corner.includes("w"), was.y + was.h * corner.includes("n")] : from;
    let box = null;
    down.preventDefault();
    if (draft) draft.hidden = true;
    this.focus(key);
    layer.setPointerCapture(down.pointerId);
    layer.onpointermove = (event) => {
      const [x, y] = this.#point(event);
      if (!box && x === from[0] && y === from[1]) return;
      if (was && !corner) box = { ...was, x: was.x + x - from[0], y: was.y + y - from[1] };
      else box = { x: Math.min(x, fixed[0]), y: Math.min(y, fixed[1]), w: Math.abs(x - fixed[0]), h: Math.abs(y - fixed[1]) };
      if (draft) (draft.hidden = false), this.#place(draft, box);
      else this.#send("change", { key, box: this.fitted(box) });
    };
    layer.onpointerup = layer.onpointercancel = ({ type }) => {
      layer.onpointermove = layer.onpointerup = layer.onpointercancel = null;
      draft?.remove();
      if (draft && box && type === "pointerup" && Math.min(box.w, box.h) >= LEAST_PX) this.#send("draw", { box });
    };
  }

  #press(event) {
    const { key } = event.target.dataset;
    if (event.key === "Delete") return this.#send("remove", { key });
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    // Two hundred presses cross any picture. The fields beside it are there for single pixels.
    const [across, down] = ARROWS[event.key].map((way) => way * Math.ceil(this.#size.width / 200));
    const { x, y, w, h } = this.#shown.get(key).box;
    const box = event.shiftKey ? { x, y, w: w + across, h: h + down } : { x: x + across, y: y + down, w, h };
    this.#send("change", { key, box: this.fitted(box) });
  }
}
