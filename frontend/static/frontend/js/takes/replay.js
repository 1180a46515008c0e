// The player of a take's page. Other modules of the page import it from here.

import { clock, setText } from "../dom.js";
import { Player } from "./player.js";
import { followWithCharts } from "./player_charts.js";
import { listenToKeys } from "./player_keys.js";

export const player = new Player(document.getElementById("player"));

const form = document.getElementById("comment");
for (const pin of player.timeline.querySelectorAll("[data-pin-s]")) player.tracks.place(pin, pin.dataset.pinS);
if (form) {
  // The moment must not run on while the teacher types.
  form.elements.text.addEventListener("focus", () => player.pause());
  form.addEventListener("submit", () => (form.elements.time_s.value = player.timeS.toFixed(3)));
  player.root.addEventListener("camit:time", () => setText(form.querySelector("time"), clock(player.timeS)));
}

document.addEventListener("click", ({ target }) => {
  const moment = target.closest("[data-jump-s]")?.dataset;
  if (moment) player.show(Number(moment.jumpS), "still" in moment);
});

followWithCharts(player);
listenToKeys((action) => (action === "comment" ? form.elements.text.focus() : player.actions[action]()));
const startS = Number(new URLSearchParams(location.search).get("t"));
if (startS > 0) player.seek(startS);
