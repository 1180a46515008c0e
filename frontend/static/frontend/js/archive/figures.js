// The figures of a study: drawn in the site's colours, and saved in a journal's.
//
// A figure is a function from a palette to its `traces` and `layout`, so that both come from the same code.

import { colour, plain, plot } from "../plot.js";

export const facts = JSON.parse(document.getElementById("chart-data").textContent);
export const METHODS = { difference: "Frame differencing", flow: "Optical flow", track: "Tracking" };
export const rounded = (value) => value?.toFixed(2) ?? "unknown";

// Okabe and Ito's, which stay apart for readers who are colour-blind.
const PRINT = { ink: "#000", blank: "#ccc", difference: "#009e73", flow: "#d55e00", track: "#0072b2" };
const SCREEN = { ink: "ink", blank: "edge", difference: "green", flow: "orange", track: "blue" };
// A page's width of 170 mm; a PNG then has 600 dots an inch.
const PAPER = { width: 643, height: 330, scale: 6.25 };

export const screenPalette = () => Object.fromEntries(Object.entries(SCREEN).map(([use, name]) => [use, colour(name)]));

/** The curves of the pair and the stretch that the page shows. */
export async function fetchCurves(url = document.getElementById("pair").dataset.curves, more = {}) {
  const asked = new URLSearchParams({ pair: facts.place, from_s: facts.start_s, to_s: facts.end_s, ...more });
  return (await fetch(`${url}?${asked}`)).json();
}

export const timeAxis = () => ({ title: { text: "Time in the video (s)" }, range: [facts.start_s, facts.end_s] });

/** Draws it in the element with this id, if there is one. A saved copy has the lines of `caption` on top. */
export async function show(id, figure, caption) {
  const box = document.getElementById(`${id}-figure`);
  if (!box) return;
  function draw() {
    const { traces, layout } = figure(screenPalette());
    return plot(id, traces, layout);
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  for (const button of box.querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => save(id, figure(PRINT), caption, button.dataset.format));
  }
  await draw();
}

export function save(id, { traces, layout: { xaxis, yaxis, margin, ...rest } }, [heading, settings], format) {
  const axis = { automargin: true, showline: true, linecolor: "#000", ticks: "outside", showgrid: false, zeroline: false };
  const layout = {
    font: { family: "Arial, Helvetica, sans-serif", size: 11, color: "#000" },
    title: {
      text: plain(heading + (facts.simulated ? " (simulated)" : "")),
      subtitle: { text: plain(settings), font: { size: 10 } },
      font: { size: 12 },
      x: 0.01,
      y: 1 - 16 / (rest.height ?? PAPER.height),
    },
    margin: { t: 84, r: 12, b: 44, l: 56 },
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom" },
    xaxis: { ...axis, ...xaxis, automargin: true },
    yaxis: { ...axis, ...yaxis, automargin: true },
    ...rest,
  };
  const filename = [facts.file_stem, facts.place === undefined ? "" : facts.place + 1, id].filter(Boolean).join("-");
  return Plotly.downloadImage({ data: traces, layout }, { ...PAPER, height: rest.height ?? PAPER.height, scale: format === "png" ? PAPER.scale : 1, format, filename });
}
