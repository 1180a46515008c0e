// Every case of a collection's comparisons, by method and region.

import { facts, show } from "../figures.js";

function cases(palette) {
  const traces = facts.medians.map(({ kind, method, part_name, method_name }) => ({
    type: "box",
    name: `${part_name}<br>${method_name}`,
    y: facts.cases.filter((each) => each.kind === kind && each.method === method).map((each) => each.r_overall),
    boxpoints: "all",
    pointpos: 0,
    marker: { color: palette[method], size: 5 },
    line: { width: 1.2 },
  }));
  // Scaled to the cases alone, differences in the fourth decimal would fill the chart.
  const range = [Math.min(0, ...facts.cases.map((each) => each.r_overall)) - 0.03, 1.03];
  return { traces, layout: { showlegend: false, yaxis: { title: { text: "Overall r" }, range } } };
}

const bandwidths = [...new Set(facts.medians.map((row) => row.bandwidth_s))].join(", ");
show("cases", cases, ["Agreement of video with motion capture", `One dot a region of a video; bandwidth ${bandwidths} s`]);
