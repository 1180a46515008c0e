// The charts of a student's history. The report shows some of the same.

import { clock } from "../dom.js";
import { colour, plain, plot } from "../plot.js";

const { takes, first_day: firstDay, last_day: lastDay } = JSON.parse(document.getElementById("chart-data").textContent);
const scored = takes.filter((take) => take.score !== null);
const DAY_MS = 86_400_000;
const SIDES = ["left", "right"];
const CAMERAS = { depth: "Depth camera", webcam: "Ordinary camera" };
// Each is charted alone: a length and a share of the hand's length have no common scale.
const WRIST_UNITS = { wrist_height_mm: "mm above the keys", wrist_height_pct: "% of hand length" };
const PATTERNS = ["", "/", ".", "x", "\\", "+", "-", "|"];

// Times are the studio's clock times. Treating them as UTC keeps the browser's own zone out of it.
const dayOf = (take) => take.at.slice(0, 10);
const ms = (at) => Date.parse(`${at.replace(" ", "T")}${at.length > 10 ? "Z" : ""}`);
const iso = (timeMs) => new Date(timeMs).toISOString().slice(0, 19).replace("T", " ");
const format = (timeMs, parts) => new Date(timeMs).toLocaleString("en-GB", { timeZone: "UTC", ...parts });
const when = (take) => format(ms(take.at), { dateStyle: "medium", timeStyle: "short" });
const seconds = (some) => some.reduce((sum, take) => sum + take.duration_s, 0);

// Older iPads lack Map.groupBy.
function grouped(some, keyOf) {
  const groups = new Map();
  for (const take of some) {
    const key = keyOf(take);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(take);
  }
  return groups;
}

const days = grouped(takes, dayOf);

function timeAxis() {
  const [fromMs, toMs] = [ms(dayOf(takes[0])) - DAY_MS / 2, ms(dayOf(takes.at(-1))) + 1.5 * DAY_MS];
  const spanDays = (toMs - fromMs) / DAY_MS;
  const tickformat = spanDays > 300 ? "%b %Y" : "%-d %b";
  return { type: "date", range: [iso(fromMs), iso(toMs)], tickformat, nticks: innerWidth < 600 ? 4 : 7, dtick: spanDays < 8 ? DAY_MS : undefined };
}

function points(some, y, second) {
  const color = colour(second ? "ink" : "accent");
  return {
    x: some.map((take) => take.at),
    y: some.map(y),
    customdata: some.map((take) => take.url),
    text: some.map((take) => `${plain(take.exercise)}<br>${when(take)}`),
    hovertemplate: "<b>%{y}</b><br>%{text}<extra></extra>",
    mode: "lines+markers",
    cliponaxis: false,
    line: { color, width: 2, dash: second ? "dash" : "solid" },
    marker: { color, size: some.length > 60 ? 6 : 10, symbol: second ? "diamond" : "circle" },
  };
}

function drawScores() {
  const cameras = grouped(scored, (take) => take.camera);
  const [traces, changes] = [[], []];
  for (const [camera, own] of cameras) {
    const starts = [...own.keys()].filter((index) => own[index].scorer !== own[index - 1]?.scorer);
    // No line joins scores that cannot be compared.
    starts.forEach((start, run) => {
      const trace = points(own.slice(start, starts[run + 1]), (take) => take.score, cameras.size > 1 && camera === "webcam");
      traces.push({ ...trace, name: CAMERAS[camera], legendgroup: camera, showlegend: !run });
      if (run) changes.push(iso((ms(own[start - 1].at) + ms(own[start].at)) / 2));
    });
  }
  const line = { color: colour("soft"), width: 2, dash: "dot" };
  plot("scores", traces, {
    xaxis: timeAxis(),
    yaxis: { range: [0, 104], dtick: 25 },
    showlegend: cameras.size > 1,
    shapes: changes.map((x) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line })),
    annotations: changes.slice(-1).map((x) => ({ x, xanchor: "right", yref: "paper", y: 0, text: "Judging changed", showarrow: false })),
  });
}

function drawPostures() {
  const chips = [...document.querySelectorAll("[data-side][data-label]")];
  const labels = [...new Set(chips.map((chip) => chip.dataset.label))];
  const played = [...grouped(takes.filter((take) => !take.guided), dayOf)];
  const [unit, unitS] = played.some(([, some]) => seconds(some) >= 120) ? ["min", 60] : ["s", 1];
  for (const side of SIDES) {
    const traces = chips.filter((chip) => chip.dataset.side === side).map((holder) => {
      const [{ label }, chip] = [holder.dataset, holder.querySelector(".chip")];
      const name = plain(chip.textContent);
      const shape = PATTERNS[labels.indexOf(label) % PATTERNS.length];
      const color = colour("tone", chip);
      return {
        type: "bar",
        name,
        x: played.map(([day]) => `${day} 12:00`),
        y: played.map(([, some]) => some.reduce((sum, take) => sum + (take.posture_s[side][label] ?? 0), 0) / unitS),
        width: 0.85 * DAY_MS,
        customdata: played.map(([, some]) => some.at(-1).url),
        hovertext: name,
        hovertemplate: `<b>%{hovertext}</b>: %{y:.1f} ${unit}<br>%{x|%-d %b %Y}<extra></extra>`,
        marker: { color, pattern: { shape, bgcolor: color, fgcolor: colour("card"), size: 6, solidity: 0.2 } },
      };
    });
    const yaxis = { ticksuffix: ` ${unit}`, nticks: 5 };
    plot(`postures-${side}`, traces, { barmode: "stack", xaxis: timeAxis(), yaxis, showlegend: true });
  }
}

function drawCalendar() {
  const weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
  const mondayMs = ms(firstDay) - ((new Date(ms(firstDay)).getUTCDay() + 6) % 7) * DAY_MS;
  const weeksMs = Array.from({ length: Math.floor((ms(lastDay) - mondayMs) / (7 * DAY_MS)) + 1 }, (_, week) => mondayMs + 7 * week * DAY_MS);
  const cells = (value) => weekdays.map((_, weekday) => weeksMs.map((weekMs) => {
    const dayMs = weekMs + weekday * DAY_MS;
    const inPeriod = ms(firstDay) <= dayMs && dayMs <= ms(lastDay);
    return inPeriod ? value(days.get(iso(dayMs).slice(0, 10)) ?? [], dayMs) : null;
  }));
  const mostS = Math.max(1, ...[...days.values()].map(seconds));
  const gap = weeksMs.length > 30 ? 1 : 3;
  const trace = {
    type: "heatmap",
    x: weeksMs.map(iso),
    y: weekdays,
    // Even the shortest practice must stand out from none.
    z: cells((some) => (some.length ? 0.35 + (0.65 * seconds(some)) / mostS : 0)),
    text: cells((some, dayMs) => `<b>${some.length ? `${clock(seconds(some))} played` : "No practice"}</b><br>${format(dayMs, { dateStyle: "medium" })}`),
    customdata: cells((some) => some.at(-1)?.url ?? null),
    hovertemplate: "%{text}<extra></extra>",
    hoverongaps: false,
    colorscale: [[0, colour("well")], [1, colour("accent")]],
    zmin: 0,
    zmax: 1,
    showscale: false,
    xgap: gap,
    ygap: gap,
  };
  const every = Math.ceil(weeksMs.length / 4);
  const marked = weeksMs.filter((_, week) => week % every === 0);
  const ticktext = marked.map((weekMs) => format(weekMs, weeksMs.length > 53 ? { month: "short", year: "numeric" } : { day: "numeric", month: "short" }));
  plot("calendar", [trace], {
    xaxis: { type: "category", tickvals: marked.map(iso), ticktext, ticks: "", showline: false },
    yaxis: { autorange: "reversed", showgrid: false, ticks: "", showline: false, dtick: 1 },
  });
}

function drawWrists() {
  for (const [measure, unit] of Object.entries(WRIST_UNITS)) {
    const traces = SIDES.map((side) => {
      const measured = takes.filter((take) => take.measures[side]?.[measure] !== undefined);
      const name = side === "left" ? "Left hand" : "Right hand";
      return { ...points(measured, (take) => take.measures[side][measure], side === "right"), name };
    });
    const yaxis = { title: { text: unit, font: { size: 13 } }, nticks: 5 };
    plot(measure, traces.filter(({ x }) => x.length), { xaxis: timeAxis(), yaxis, showlegend: true });
  }
}

/** A chart with a `data-unit` shows the measure that is its id. */
function drawMeasures() {
  for (const { id, dataset } of document.querySelectorAll(".chart[data-unit]")) {
    const measured = takes.filter((take) => take.measures[id] != null);
    const yaxis = { title: { text: dataset.unit, font: { size: 13 } }, nticks: 5, rangemode: "tozero", zeroline: true, zerolinecolor: colour("edge") };
    plot(id, measured.length ? [points(measured, (take) => take.measures[id])] : [], { xaxis: timeAxis(), yaxis });
  }
}

function drawExercises() {
  const alike = scored.filter((take) => take.scorer === scored.at(-1).scorer);
  const names = [...new Set(alike.map((take) => take.exercise))];
  const trace = {
    ...points(alike, (take) => names.indexOf(take.exercise)),
    x: alike.map((take) => take.score),
    mode: "markers",
    opacity: 0.7,
    hovertemplate: "<b>%{x}</b><br>%{text}<extra></extra>",
  };
  const ticktext = names.map((name) => plain(name.length > 20 ? `${name.slice(0, 19)}…` : name));
  plot("by-exercise", [trace], {
    xaxis: { range: [0, 104], dtick: 25, title: { text: "Score", font: { size: 13 } } },
    yaxis: { range: [names.length - 0.5, -0.5], tickvals: [...names.keys()], ticktext },
  });
}

function wrist(measures = {}) {
  const measure = Object.keys(WRIST_UNITS).find((name) => name in measures);
  return measure ? `${measures[measure]} ${WRIST_UNITS[measure]}` : "–";
}

function cell({ measures }, { wrist: side, measure, unit }) {
  if (side) return wrist(measures[side]);
  return measures[measure] == null ? "–" : `${measures[measure]}${unit}`;
}

function fillTable(body) {
  const columns = [...body.parentElement.querySelectorAll("[data-wrist], [data-measure]")];
  for (const take of [...takes].reverse()) {
    const row = body.insertRow();
    row.insertCell().append(Object.assign(document.createElement("a"), { href: take.url, textContent: when(take) }));
    const values = [take.exercise, clock(take.duration_s), take.score ?? "–", ...columns.map(({ dataset }) => cell(take, dataset))];
    for (const value of values) row.insertCell().textContent = value;
  }
}

function draw() {
  for (const each of [drawScores, drawPostures, drawWrists, drawMeasures, drawCalendar, drawExercises]) each();
  // Showing a wrist chart narrows its neighbours.
  for (const chart of document.querySelectorAll(".pair .js-plotly-plot")) Plotly.Plots.resize(chart);
}

const table = document.querySelector("#every-take tbody");
if (table) fillTable(table);
draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
