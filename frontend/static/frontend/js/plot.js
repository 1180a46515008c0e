// Plotly in the site's own colours, with nothing that could send a chart elsewhere.

const CONFIG = { showSendToCloud: false, displayModeBar: false, displaylogo: false, showTips: false, responsive: true };

/** A CSS variable's colour as it applies inside `where`. Plotly cannot read light-dark(). */
export function colour(name, where = document.body) {
  const probe = where.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}

/** Plotly reads some HTML in names, links included. */
export const plain = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Draws in the element with this id, if the page has one. A point's `customdata` is where a click on it leads. */
export async function plot(id, traces, { xaxis, yaxis, ...layout }) {
  const chart = document.getElementById(id);
  if (!chart || !traces.length) return;
  chart.closest("section").hidden = false;
  const drawnBefore = Boolean(chart.data);
  const axis = { automargin: true, fixedrange: true, zeroline: false, gridcolor: colour("line"), linecolor: colour("line") };
  const font = { family: getComputedStyle(document.body).fontFamily, size: 13, color: colour("soft") };
  await Plotly.react(chart, traces, {
    font,
    margin: { t: 8, r: 8, b: 8, l: 8, pad: 4 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    hovermode: "closest",
    hoverlabel: { bgcolor: colour("card"), bordercolor: colour("edge"), font: { ...font, color: colour("ink") } },
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom" },
    xaxis: { ...axis, showgrid: false, ...xaxis },
    yaxis: { ...axis, ...yaxis },
    ...layout,
  }, CONFIG);
  if (drawnBefore) return;
  chart.on("plotly_click", ({ points: [{ customdata }] }) => customdata && location.assign(customdata));
  chart.on("plotly_hover", ({ points: [{ customdata }] }) => chart.classList.toggle("over-take", Boolean(customdata)));
  chart.on("plotly_unhover", () => chart.classList.remove("over-take"));
}
