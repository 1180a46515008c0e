// The regions of a video: drawn on any frame, and saved as they change.

import { setText } from "../dom.js";
import { Boxes } from "./boxes.js";
import { colourOf, goToFrame, height, player, post, shown, stage, width } from "./frame.js";

const SAVE_MS = 500;
const SIDES = ["x", "y", "w", "h"];

const [form, list, error, saved, range] = ["plan", "regions", "error", "saved", "range"].map((id) => document.getElementById(id));
const boxes = new Boxes(stage, width, height, true);
/** Each has `name`, `kind`, `boxes` in the order of their times, and its `row` in the list. */
const regions = [];
let [chosen, made, unsaved, timer, saving] = [null, 0, false, null, Promise.resolve()];

const named = (key) => regions.find((region) => region.key === key);
const holding = ({ boxes }) => boxes.findLast(({ time_s }) => time_s <= shown.time_s) ?? boxes[0];
const field = (region, name) => region.row.querySelector(`[name=${name}]`);

function show() {
  boxes.show(
    regions.map((region, number) => {
      const box = holding(region);
      const looks = { colour: colourOf(number), chosen: region === chosen, dashed: box.time_s !== shown.time_s };
      region.row.dataset.colour = looks.colour;
      region.row.classList.toggle("open", looks.chosen);
      field(region, "remove").ariaLabel = `Remove ${region.name}`;
      return { key: region.key, name: region.name, box, editable: true, ...looks };
    }),
  );
  document.getElementById("none").hidden = regions.length > 0;
  const { start_s: start, end_s: end } = form.elements;
  player.tracks.place(range, start.valueAsNumber || 0, end.valueAsNumber || player.durationS);
  if (chosen) showChosen(chosen, holding(chosen));
}

function showChosen(region, box) {
  for (const side of SIDES) if (field(region, side) !== document.activeElement) field(region, side).value = box[side];
  field(region, "split").hidden = box.time_s === shown.time_s;
  field(region, "unsplit").hidden = region.boxes.length === 1;
  const [drawn, timesS] = [region.row.querySelector(".drawn"), region.boxes.map(({ time_s }) => time_s)];
  if (drawn.dataset.timesS === String(timesS)) return;
  drawn.dataset.timesS = timesS;
  const button = (timeS) => {
    const made = Object.assign(document.createElement("button"), { className: "button", textContent: `Drawn at ${timeS.toFixed(2)} s` });
    Object.assign(made.dataset, { jumpS: timeS, still: "" });
    return made;
  };
  drawn.replaceChildren(...timesS.map(button));
}

function changed() {
  unsaved = true;
  setText(saved, "");
  clearTimeout(timer);
  timer = setTimeout(save, SAVE_MS);
  show();
}

/** One at a time, so that an earlier state cannot land on a later one. Gives whether the site took it. */
function save(then = "") {
  clearTimeout(timer);
  return (saving = saving.then(async () => {
    const body = new FormData(form);
    body.set("regions", JSON.stringify(regions, ["name", "kind", "boxes", "time_s", ...SIDES]));
    body.set("then", then);
    body.set("time_s", shown.time_s);
    unsaved = false;
    const refusal = await post(location.pathname, body);
    unsaved ||= Boolean(refusal);
    setText(error.querySelector("span"), refusal ?? "");
    error.hidden = !refusal;
    setText(saved, refusal ? "Not saved" : unsaved ? "" : "Saved");
    return !refusal;
  }));
}

/** A track starts from what is in the box, so a box belongs to the frame on which it was last placed. */
function move(region, box) {
  Object.assign(holding(region), box, { time_s: shown.time_s });
  changed();
}

function remove(region) {
  regions.splice(regions.indexOf(region), 1);
  region.row.remove();
  if (chosen === region) chosen = null;
  document.getElementById("add").focus({ preventScroll: true });
  changed();
}

function enlist(region) {
  const row = list.appendChild(document.getElementById("one-region").content.firstElementChild.cloneNode(true));
  regions.push(Object.assign(region, { key: `region-${made++}`, row }));
  const on = (name, event, act) => field(region, name).addEventListener(event, act);
  for (const name of ["name", "kind"]) {
    field(region, name).value = region[name];
    on(name, "input", ({ target }) => ((region[name] = target.value), changed()));
  }
  for (const side of SIDES) {
    on(side, "change", ({ target }) => {
      if (target.value) move(region, boxes.fitted({ ...holding(region), [side]: target.valueAsNumber }));
      target.value = holding(region)[side];
    });
  }
  on("remove", "click", () => remove(region));
  on("split", "click", () => {
    player.pause();
    region.boxes = [...region.boxes, { ...holding(region), time_s: shown.time_s }].sort((a, b) => a.time_s - b.time_s);
    changed();
    boxes.focus(region.key);
  });
  on("unsplit", "click", () => {
    region.boxes.splice(region.boxes.indexOf(holding(region)), 1);
    changed();
    boxes.focus(region.key);
  });
  // Not on the way to Remove: the rows would shift under the pointer between its press and its release.
  row.addEventListener("focusin", ({ target }) => target.matches("input, select") && ((chosen = region), show()));
}

function add(box) {
  player.pause();
  let number = regions.length + 1;
  while (regions.some(({ name }) => name === `region_${number}`)) number++;
  enlist((chosen = { name: `region_${number}`, kind: "other", boxes: [{ time_s: shown.time_s, ...box }] }));
  changed();
  field(chosen, "name").focus({ preventScroll: true });
  field(chosen, "name").select();
}

const listen = (what, act) => boxes.layer.addEventListener(`box:${what}`, ({ detail }) => act(detail));
listen("draw", ({ box }) => add(box));
listen("change", ({ key, box }) => move(named(key), box));
listen("remove", ({ key }) => remove(named(key)));
listen("choose", ({ key }) => {
  player.pause();
  chosen = named(key);
  show();
});
boxes.layer.addEventListener("pointerdown", () => player.pause());
document.getElementById("add").addEventListener("click", () => add(boxes.fitted({ x: 0.4 * width, y: 0.4 * height, w: 0.2 * width, h: 0.2 * height })));
for (const button of form.querySelectorAll("[data-here]")) {
  button.addEventListener("click", () => ((form.elements[button.dataset.here].value = shown.time_s), changed()));
}
form.addEventListener("input", changed);
// Enter in a field should not set off an hour's work.
form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const then = event.submitter.value;
  if (!(await save(then))) return error.scrollIntoView({ block: "center" });
  unsaved = false;
  location.assign(then === "measure" ? form.dataset.results : `?t=${player.timeS}`);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
player.root.addEventListener("camit:time", show);

JSON.parse(document.getElementById("drawn").textContent).forEach(enlist);
if (regions.length && !location.search) goToFrame(regions[0].boxes[0].time_s);
show();
