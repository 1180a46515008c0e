// Charts, tiers and motiongrams on one axis of time. It shows a stretch, and turns to the next as a page
// would, so nothing is drawn from frame to frame and the site sends no more than the screen can show.

import { setText } from "../dom.js";
import { saveFigure } from "./sheet_figure.js";
import { height, player, shown, width } from "./frame.js";
import { Lane } from "./lane.js";

const SETTLE_MS = 80;

const sheet = document.getElementById("sheet");
const [zoom, box] = [document.getElementById("zoom"), sheet.querySelector(".lanes")];
const lanes = [...box.children].map((element) => ({ element, ...element.dataset, note: element.querySelector("span") }));
const regions = JSON.parse(document.getElementById("measured").textContent);
let [view, held, asking, timer] = [null, null, null, null];

const PAINT = {
  axis: (lane) => lane.axis(),
  faults: (lane, key) => lane.spans(held.faults.find((line) => !line.is_regions && line.name === key).spans),
  tier: (lane, key) => lane.spans(held.tiers[key] ?? []),
  sound: (lane) => lane.curves(held.sound),
  motiongram: (lane, key) => lane.picture(held.images[key]),
  region: (lane, key) => (lane.spans(unseen(key)), lane.curves(held.regions[key])),
};

/** Where what is charted for a region could not be seen. */
function unseen(number) {
  const own = held.faults.find((line) => line.is_regions && line.name === regions[number].name);
  const isTrack = ["track", "steady"].includes(held.measure);
  return (own?.spans ?? []).filter(([, , name]) => (name === "Lost") === isTrack);
}

function download(format) {
  const camera = held.faults.find((line) => !line.is_regions && line.name === "Camera")?.spans ?? [];
  const unit = held.measure === "qom" ? "share" : "px";
  const [across, down] = Object.values(held.images).map((image) => ({ image, name: "Motiongram" }));
  const rows = [
    ...regions.map(({ name }, number) => ({ name, unit, curves: held.regions[number], spans: [...camera, ...unseen(number)] })),
    ...(held.sound.times_s.length ? [{ name: "Sound", unit: "RMS", curves: held.sound }] : []),
    { ...across, unit: "x, px", sidePx: width },
    { ...down, unit: "y, px", sidePx: height },
  ];
  const notes = `${unit === "px" ? "Each line about its median, y down. " : ""}Grey: not seen, or a cut, pan, zoom or change of light.`;
  const heading = `${sheet.dataset.title}: ${sheet.querySelector(`[value=${held.measure}]`).text.toLowerCase()}`;
  return saveFigure(rows, held.view, [heading, notes], format, sheet.dataset.plotly);
}

function paint() {
  if (!held) return;
  for (const each of lanes) PAINT[each.kind](new Lane(each.element.querySelector("canvas"), held.view), each.key);
  box.dataset.shows = `${held.measure} ${held.view.startS}`;
  tell();
}

async function load() {
  asking?.abort();
  asking = new AbortController();
  const asked = { view, measure: sheet.elements.measure.value };
  const [query, { signal }] = [new URLSearchParams(new FormData(sheet)), asking];
  const get = (url) => fetch(`${url}?${query}`, { signal });
  const image = async ({ key }) => [key, await createImageBitmap(await (await get(key)).blob())];
  try {
    const images = lanes.filter(({ kind }) => kind === "motiongram").map(image);
    const [answer, ...pictures] = await Promise.all([get(sheet.dataset.stretch).then((each) => each.json()), ...images]);
    signal.throwIfAborted();
    held = { ...answer, ...asked, images: Object.fromEntries(pictures) };
  } catch {
    // The next frame on show asks again.
    if (!signal.aborted && view === asked.view) view = null;
  }
  paint();
}

function follow(afresh) {
  const lengthS = Math.min(Number(zoom.value), player.durationS);
  if (afresh === true || !view || shown.time_s < view.startS || shown.time_s >= view.endS) {
    const startS = Math.min(Math.floor(shown.time_s / lengthS) * lengthS, player.durationS - lengthS);
    view = { startS, endS: startS + lengthS };
    [sheet.elements.start_s.value, sheet.elements.end_s.value] = [view.startS, view.endS];
    // Dragging along two hours passes hundreds of stretches.
    clearTimeout(timer);
    timer = setTimeout(load, SETTLE_MS);
  }
  tell();
}

/** The playhead, and in words what each lane has under it. */
function tell() {
  if (!held) return;
  const [timeS, { startS, endS }] = [shown.time_s, held.view];
  box.style.setProperty("--at", `${(100 * (timeS - startS)) / (endS - startS)}%`);
  for (const { kind, key, note } of lanes) {
    if (kind === "tier") setText(note, held.tiers[key]?.find(([fromS, toS]) => fromS <= timeS && timeS < toS)?.[2] ?? "");
    if (kind !== "region") continue;
    const value = (ending) => shown.values[`${regions[key].name}_${held.measure}${ending}`];
    const [qom, x, y] = ["", "_x", "_y"].map(value);
    setText(note, qom != null ? `${(100 * qom).toFixed(1)}%` : x != null ? `x ${x.toFixed(1)}, y ${y.toFixed(1)} px` : "–");
  }
}

box.addEventListener("click", ({ target, offsetX }) => {
  if (!target.matches("canvas") || !held) return;
  player.seek(held.view.startS + (offsetX / target.clientWidth) * (held.view.endS - held.view.startS));
});
sheet.addEventListener("submit", (event) => (event.preventDefault(), held && download(event.submitter.value)));
sheet.addEventListener("change", () => follow(true));
player.root.addEventListener("camit:time", follow);
let widthPx = 0;
new ResizeObserver(() => widthPx !== box.clientWidth && ((widthPx = box.clientWidth), paint())).observe(box);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
follow();
