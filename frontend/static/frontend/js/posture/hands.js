// The card for each hand: its state, and its measures.

import { setPosture, setSymbol, setText } from "../dom.js";
import { inWords } from "./hand_measures.js";

const POSTURES = JSON.parse(document.getElementById("postures").textContent);
const NOT_JUDGED = {
  moving: () => ({ name: "Moving", symbol: "moving" }),
  off_keys: () => ({ name: "Off the keys", symbol: "resting" }),
  untaught: () => ({ name: "I can see it", symbol: "camera" }),
  other_view: () => ({ name: "The camera has moved", symbol: "alert" }),
  unseen: (side) => ({ name: `I can't see your ${side} hand`, symbol: "unseen" }),
};
const UNKNOWN = { name: "", symbol: "resting" };
const CALM_S = 0.4;

const cards = document.querySelectorAll(".hand");
let measuredAtS = -Infinity;

export const cameraOf = ({ values }) => ("view" in values ? "webcam" : "depth");

/** Shows a reading, or with none, that nothing is known. While `running`, numbers change slowly enough to read. */
export function showHands(reading, running = true) {
  const values = reading?.values ?? {};
  const measure = !running || !reading || Math.abs(reading.time_s - measuredAtS) >= CALM_S;
  if (measure) measuredAtS = reading?.time_s ?? -Infinity;
  for (const card of cards) {
    const side = card.dataset.side;
    const state = values[`${side}_state`];
    const posture = state === "judged" ? values[`${side}_posture`] : null;
    const { name, symbol } = posture
      ? (POSTURES[posture] ?? { name: posture.replaceAll("_", " "), symbol: "alert" })
      : (NOT_JUDGED[state]?.(side) ?? UNKNOWN);
    setPosture(card, posture);
    setText(card.querySelector(".verdict span"), name);
    setSymbol(card.querySelector(".verdict svg"), symbol);
    setSymbol(card.querySelector(".drawing"), `hand-${POSTURES[posture]?.drawing ?? "correct"}`);
    if (!measure) continue;
    for (const list of reading ? card.querySelectorAll("dl") : []) list.hidden = list.dataset.camera !== cameraOf(reading);
    for (const cell of card.querySelectorAll("[data-value]")) {
      const { value } = cell.dataset;
      setText(cell, inWords(value, values[`${side}_${value}`]));
    }
  }
}
