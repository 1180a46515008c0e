// Behaviours' panel in the player: what is happening now, going to the next of a kind, and marking a moment.

import { setText } from "../dom.js";
import { boxPerformer } from "./performer.js";
import { TablePlayer } from "./table_player.js";

// Exactly at a span's start, rounding may show the frame before.
const INTO_SPAN_S = 0.01;

const root = document.getElementById("player");
const player = root.dataset.traces ? new TablePlayer(root) : (await import("../takes/replay.js")).player;
const spans = [...root.querySelectorAll("#found > *")].map(({ title, dataset }) => ({
  ...dataset,
  title,
  startS: Number(dataset.startS),
  endS: Number(dataset.endS),
}));

function showNow() {
  const now = document.getElementById("now");
  const timeS = player.timeS + INTO_SPAN_S / 2;
  const span = spans.find(({ startS, endS }) => startS <= timeS && timeS < endS);
  now.hidden = !spans.length;
  now.dataset.colour = span?.colour ?? "grey";
  setText(now.querySelector("strong"), span?.title ?? "–");
}
root.addEventListener("camit:time", showNow);
showNow();
root.addEventListener("camit:time", ({ detail }) => {
  boxPerformer(root.querySelector(".stage canvas"), detail.reading, root.closest(".behaviours").dataset.region);
});

for (const button of root.querySelectorAll("[data-next]")) {
  const own = spans.filter(({ behaviour }) => behaviour === button.dataset.next).sort((a, b) => a.startS - b.startS);
  button.addEventListener("click", () => {
    player.seek((own.find(({ startS }) => startS > player.timeS) ?? own[0]).startS + INTO_SPAN_S);
    player.play();
  });
}

const form = document.getElementById("mark");
if (form) {
  const { start_s: start, end_s: end, name } = form.elements;
  const chosen = Object.assign(document.createElement("span"), { className: "chosen", hidden: true });
  document.getElementById("marked").append(chosen);
  const showChosen = () => {
    end.setCustomValidity(end.valueAsNumber <= start.valueAsNumber ? "It must end after it starts." : "");
    chosen.hidden = !start.value;
    player.tracks.place(chosen, start.valueAsNumber, Math.max(end.valueAsNumber || 0, start.valueAsNumber));
  };
  form.addEventListener("input", showChosen);
  const asked = new URLSearchParams(location.search);
  if (asked.has("until")) {
    [start.value, end.value] = ["t", "until"].map((edge) => Number(asked.get(edge)).toFixed(2));
    showChosen();
  }
  for (const button of form.querySelectorAll("[data-sets]")) {
    button.addEventListener("click", () => {
      const edge = form.elements[button.dataset.sets];
      edge.value = player.timeS.toFixed(2);
      showChosen();
      if (edge !== end) return;
      player.pause();
      if (!name.value) name.focus();
    });
  }
}
