// The stretch that the sheet shows, as a figure for a paper: a row for each region, the sound and the motiongrams.

import { save } from "./figures.js";
import { plain } from "../plot.js";
import { pointsOf } from "./lane.js";

const ROW_PX = 84;
// Okabe and Ito's, which stay apart for readers who are colour-blind.
const COLOURS = { "": "#000", x: "#0072b2", y: "#e69f00" };

let loading;
/** Plotly is large, and few visits need it. */
const loadPlotly = (src) => (loading ??= new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src, onload }))));

function curves(drawn, view) {
  return Object.entries(drawn.lines).map(([name, line]) => {
    const points = pointsOf(drawn.times_s, line, view);
    const known = points.filter(Boolean).map(([, value]) => value).sort((a, b) => a - b);
    const middle = name ? known[known.length >> 1] : 0;
    const [x, y] = [points.map((point) => point && point[0]), points.map((point) => point && point[1] - middle)];
    return { x, y, name, mode: "lines", line: { color: COLOURS[name], width: 1 } };
  });
}

/** Dark on white, as paper has it. */
function inverted(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0);
  Object.assign(pen, { globalCompositeOperation: "difference", fillStyle: "#fff" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** Each row has a `name`, and either `curves` with the `spans` to shade, or an `image` and the `sidePx` that runs down it. */
export async function saveFigure(rows, view, caption, format, plotlyUrl) {
  await loadPlotly(plotlyUrl);
  const xaxis = { title: { text: "Time in the video (s)" }, range: [view.startS, view.endS], anchor: `y${rows.length}` };
  const layout = { xaxis, height: 120 + ROW_PX * rows.length, images: [], shapes: [] };
  layout.legend = { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" };
  const traces = rows.flatMap((row, index) => {
    const [suffix, top] = [index ? index + 1 : "", 1 - index / rows.length];
    const [yref, domain] = [`y${suffix}`, [top - 0.86 / rows.length, top]];
    const title = { text: `${plain(row.name)}<br>(${row.unit})`, font: { size: 10 } };
    const isPosition = row.curves && "y" in row.curves.lines;
    const scale = row.image ? { range: [row.sidePx, 0] } : isPosition ? { autorange: "reversed" } : { rangemode: "tozero" };
    layout[`yaxis${suffix}`] = { title, domain, nticks: 4, showline: true, ticks: "outside", showgrid: false, zeroline: false, ...scale };
    for (const [x0, x1] of row.spans ?? []) {
      layout.shapes.push({ type: "rect", yref: "paper", x0, x1, y0: domain[0], y1: top, fillcolor: "#ddd", line: { width: 1, color: "#ddd" }, layer: "below" });
    }
    if (row.image) {
      const place = { x: view.startS, y: 0, sizex: view.endS - view.startS, sizey: row.sidePx, sizing: "stretch", layer: "below" };
      layout.images.push({ source: inverted(row.image), xref: "x", yref, ...place });
    }
    const drawn = row.curves ? curves(row.curves, view) : [{ x: [], y: [] }];
    return drawn.map((trace) => ({ ...trace, yaxis: yref, showlegend: !index && Boolean(trace.name) }));
  });
  await save("movement", { traces, layout }, caption, format);
}
