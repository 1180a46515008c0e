// Conducting's panel in the player: the trail over the pattern, and the beat.

import { showBeat, showTarget } from "./beat.js";
import { Pattern } from "./pattern.js";
import { player } from "../takes/replay.js";

const TRAIL_S = 8;

const ideals = new Map(Object.entries(JSON.parse(document.getElementById("ideals").textContent)));
const pattern = new Pattern(document.getElementById("pattern"));
const { metre: prevailing, hand } = document.getElementById("pattern").dataset;
let asked = 0;

player.root.addEventListener("camit:time", async ({ detail: { reading } }) => {
  const [mine, values] = [++asked, reading?.values ?? {}];
  showBeat(values, ideals.get(values.metre)?.beats.length);
  showTarget(values.tempo_bpm, values.target_bpm);
  pattern.setIdeal(ideals.get(values.metre ?? prevailing) ?? null, hand);
  const readings = reading ? await player.readings.between(reading.time_s - TRAIL_S, reading.time_s) : [];
  if (mine === asked) pattern.show(readings);
});
