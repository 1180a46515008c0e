// A region's series over its marker's, and the view in which the marker is seen.

import { setText } from "../../dom.js";
import { facts, fetchCurves, METHODS, rounded, screenPalette, show, timeAxis } from "../figures.js";
import { plot } from "../../plot.js";

const AXES = {
  overall: ["Overall movement", "Movement (SD)"],
  x: ["Horizontal position", "To the right (SD)"],
  y: ["Vertical position", "Downwards (SD)"],
};
const { pair } = facts;
const form = document.getElementById("view");

function overlaid({ times_s: x, lines }, axis, palette) {
  const methods = Object.keys(METHODS).filter((method) => lines[`${method}_${axis}`]);
  const known = (method) => lines[`${method}_${axis}`][1].filter((value) => value !== null).length;
  // The marker is scaled afresh over what each method saw. The fullest stands for all.
  const fullest = [...methods].sort((a, b) => known(b) - known(a))[0];
  const line = (y, name, style) => ({ x, y, name, mode: "lines", line: style });
  const traces = methods.map((method) => {
    const name = `${METHODS[method]}, r = ${rounded(pair.methods[method][`r_${axis}`])}`;
    return line(lines[`${method}_${axis}`][0], name, { color: palette[method], width: 1.5 });
  });
  traces.push(line(lines[`${fullest}_${axis}`][1], "Marker", { color: palette.ink, width: 1.2, dash: "3px,2px" }));
  const yaxis = { title: { text: AXES[axis][1] }, autorange: axis === "y" ? "reversed" : true };
  return { traces, layout: { xaxis: timeAxis(), yaxis } };
}

async function drawCurves() {
  const curves = await fetchCurves();
  const { up, turn_deg, tilt_deg, roll_deg } = pair.view;
  const view = `view ${up.toUpperCase()} up, turn ${turn_deg}°, tilt ${tilt_deg}°, roll ${roll_deg}°`;
  for (const [axis, [name]] of Object.entries(AXES)) {
    const smoothing = axis === "overall" ? `; bandwidth ${facts.options.bandwidth_s} s` : "";
    const caption = [`${name}: ${pair.region} and marker ${pair.marker}`, `Lag ${facts.lag_s.toFixed(3)} s; ${view}${smoothing}`];
    await show(axis, (palette) => overlaid(curves, axis, palette), caption);
  }
}

let asking = false;

/** One question at a time: a slider moves faster than the site answers. */
async function preview() {
  const fields = () => Object.fromEntries(Object.keys(pair.view).map((name) => [name, form.elements[name].value]));
  for (const label of form.querySelectorAll("[data-angle]")) setText(label, `${Math.round(fields()[label.dataset.angle])}°`);
  if (asking) return;
  asking = true;
  const asked = fields();
  const found = await fetchCurves(new URL(form.action).pathname, asked).finally(() => (asking = false));
  const palette = screenPalette();
  const path = ([x, y], name, line) => ({ x, y, name, line, mode: "lines", hoverinfo: "skip" });
  const traces = [path(found.video, "Video", { color: palette.track }), path(found.marker, "Marker", { color: palette.ink, dash: "3px,2px" })];
  const axis = { showticklabels: false, showgrid: false };
  plot("paths", traces, { xaxis: axis, yaxis: { ...axis, scaleanchor: "x", autorange: "reversed" } });
  setText(form.querySelector("[role=status]"), `In the stretch shown, r is ${rounded(found.r[0])} across and ${rounded(found.r[1])} up and down.`);
  if (JSON.stringify(asked) !== JSON.stringify(fields())) preview();
}

form.addEventListener("input", preview);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", preview);
drawCurves().then(preview);
