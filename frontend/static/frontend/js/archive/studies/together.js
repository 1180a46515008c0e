// One pair's coordination, on charts that share the video's time.

import { Boxes } from "../boxes.js";
import { height, player, shown, stage, width } from "../frame.js";
import { facts, fetchCurves, show, timeAxis } from "../figures.js";
import { plain } from "../../plot.js";

const { pair, options } = facts;
// Fixed, so that a moment is at the same place on every chart, and the playhead can be put there.
const MARGIN = { l: 58, r: 54, t: 10, b: 44, autoexpand: false };
const BAR = { thickness: 8, outlinewidth: 0, x: 1, xpad: 6, ypad: 0 };
const RED_FOR_ALIKE = [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]];
const PERIODS = { type: "log", title: { text: "Period (s)" }, tickvals: [0.25, 0.5, 1, 2, 4, 8] };

const timed = (yaxis, more) => ({ xaxis: timeAxis(), yaxis, margin: MARGIN, showlegend: false, ...more });
const heatmap = (x, y, z, more) => ({ type: "heatmap", x, y, z, hoverongaps: false, colorbar: BAR, name: "", ...more });

function alike(curves, palette) {
  const signed = options.measure !== "speed";
  const limits = pair.window_chance_r === null ? [] : [pair.window_chance_r, ...(signed ? [-pair.window_chance_r] : [])];
  const shapes = limits.map((y) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color: palette.ink, width: 1, dash: "dash" } }));
  const trace = { x: curves.centres_s, y: curves.r, name: "", mode: "lines+markers", marker: { size: 3 }, line: { color: palette.track } };
  const range = [signed ? -1.03 : Math.min(0, ...curves.r), 1.03];
  return { traces: [trace], layout: timed({ title: { text: "r at the best lag" }, range }, { shapes }) };
}

function lead({ centres_s, lags_s, grams, lag_s }, palette) {
  const dots = { x: centres_s, y: lag_s, name: "", mode: "markers", marker: { color: "#000", size: 5, line: { color: "#fff", width: 1 } } };
  const side = (name, y) => ({
    text: `${plain(name)} first`, xref: "paper", yref: "paper", x: 0, y, showarrow: false, bgcolor: "#fff", font: { color: "#000" },
  });
  const annotations = [side(pair.first, 1), side(pair.second, 0)];
  return {
    traces: [heatmap(centres_s, lags_s, grams, { zmin: -1, zmax: 1, colorscale: RED_FOR_ALIKE }), dots],
    layout: timed({ title: { text: "Lag (s)" }, range: [lags_s[0], lags_s.at(-1)], showgrid: false }, { annotations, plot_bgcolor: palette.blank }),
  };
}

function coherence({ map_s, periods_s, map }, palette) {
  const traces = [heatmap(map_s, periods_s, map, { zmin: 0, zmax: 1, colorscale: "Viridis" })];
  return { traces, layout: timed({ ...PERIODS, showgrid: false }, { plot_bgcolor: palette.blank }) };
}

function spectrum({ periods_s: x, coherence, chance_coherence }, palette) {
  const traces = [
    { x, y: coherence, name: "As performed", mode: "lines", line: { color: palette.track } },
    { x, y: chance_coherence, name: "By chance", mode: "lines", line: { color: palette.ink, width: 1, dash: "dash" } },
  ];
  return { traces, layout: { xaxis: PERIODS, yaxis: { title: { text: "Mean coherence" }, range: [0, 1.03] } } };
}

function followVideo(charts) {
  const [lengthS, sidesPx] = [facts.end_s - facts.start_s, MARGIN.l + MARGIN.r];
  function place() {
    const share = (player.timeS - facts.start_s) / lengthS;
    for (const { nextElementSibling: playhead } of charts) {
      playhead.hidden = !(share >= 0 && share <= 1);
      const left = `calc(${MARGIN.l}px + (100% - ${sidesPx}px) * ${share})`;
      Object.assign(playhead.style, { left, top: `${MARGIN.t}px`, bottom: `${MARGIN.b}px` });
    }
  }
  for (const chart of charts) {
    chart.classList.add("timed");
    // Plotly's own click is only for points, and a gap has none.
    chart.addEventListener("pointerdown", ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      const share = (clientX - left - MARGIN.l) / (width - sidesPx);
      if (share >= 0 && share <= 1) player.seek(facts.start_s + share * lengthS);
    }, { capture: true });
  }
  player.root.addEventListener("camit:time", place);
  place();
}

const boxes = new Boxes(stage, width, height, false);
player.root.addEventListener("camit:time", () => {
  const sides = [pair.first, pair.second].flatMap((name, side) => {
    // The place where it was measured, unless it was measured by following it.
    const own = shown.boxes.find(([number, label]) => number === facts.numbers[side] && (label === "track") === (options.method === "track"));
    const [, , x, y, w, h] = own ?? [];
    return own ? [{ key: name, name, colour: facts.colours[side], box: { x, y, w, h } }] : [];
  });
  boxes.show(sides);
});

const curves = await fetchCurves();
const windows = `${facts.compared}; windows of ${options.window_s} s, lags to ${options.max_lag_s} s`;
const wavelet = `${facts.compared}; Morlet wavelet`;
for (const [figure, name, settings] of [
  [lead, "Windowed cross-correlation (r)", windows],
  [alike, "Peak cross-correlation", windows],
  [coherence, "Squared wavelet coherence", wavelet],
  [spectrum, "Squared wavelet coherence by period", wavelet],
]) {
  await show(figure.name, (palette) => figure(curves, palette), [`${name}: ${pair.first} and ${pair.second}`, settings]);
}
followVideo(["lead", "alike", "coherence"].map((id) => document.getElementById(id)));
