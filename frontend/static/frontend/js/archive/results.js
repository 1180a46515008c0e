// A measured video: its boxes on the picture, and the correcting of a track.

import { refresh, setText } from "../dom.js";
import { Boxes } from "./boxes.js";
import { colourOf, height, player, post, shown, stage, width } from "./frame.js";
import "./sheet.js";

const regions = JSON.parse(document.getElementById("measured").textContent);
const [list, form] = ["regions", "correcting"].map((id) => document.getElementById(id));
const boxes = new Boxes(stage, width, height, false);
const lastSeen = new Map();
/** The region whose track is being corrected, by its number, and where its box now is. */
let correcting = null;

function show() {
  const tracked = new Set();
  const items = shown.boxes.map(([number, label, x, y, w, h]) => {
    const isTrack = label === "track";
    if (isTrack) tracked.add(number), lastSeen.set(number, { x, y, w, h });
    // Where both are drawn, the track bears the name, and the place where the rest is measured is dashed.
    const dashed = !isTrack && "tracked_share" in regions[number];
    return { key: `${label}-${number}`, name: dashed ? "" : regions[number].name, colour: colourOf(number), box: { x, y, w, h }, dashed };
  });
  const isMeasured = Object.keys(shown.values).length > 0;
  list.querySelectorAll(".lost").forEach((word, number) => (word.hidden = !isMeasured || tracked.has(number)));
  const { number, box } = correcting ?? {};
  boxes.show(box ? [{ key: "right", name: regions[number].name, colour: colourOf(number), box, editable: true, chosen: true }] : items);
}

function setCorrecting(now) {
  correcting = now;
  [list.hidden, form.hidden] = [Boolean(now), !now];
  stage.classList.toggle("correcting", Boolean(now));
  setText(form.querySelector(".errorlist"), "");
  show();
}

list.querySelectorAll("button").forEach((button, number) => {
  button.addEventListener("click", () => {
    player.pause();
    setText(form.querySelector("strong"), regions[number].name);
    setCorrecting({ number, box: boxes.fitted(lastSeen.get(number) ?? regions[number].boxes[0]), button });
    boxes.focus("right");
  });
});
boxes.layer.addEventListener("box:change", ({ detail }) => ((correcting.box = detail.box), show()));
form.addEventListener("reset", () => {
  const { button } = correcting;
  setCorrecting(null);
  button.focus();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form);
  const fields = { name: regions[correcting.number].name, time_s: shown.time_s, ...correcting.box };
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const refusal = await post(form.action, body);
  if (refusal) setText(form.querySelector(".errorlist"), refusal);
  else refresh();
});
player.root.addEventListener("camit:time", show);

document.getElementById("eaf").addEventListener("change", ({ target }) => {
  // The site would cut off a larger request without a page to say why.
  const most = Number(target.dataset.mostBytes);
  target.setCustomValidity(target.files[0]?.size > most ? `Choose a file of up to ${Math.floor(most / 1e6)} MB: save fewer tiers from ELAN.` : "");
  if (target.files.length) target.form.requestSubmit();
});
