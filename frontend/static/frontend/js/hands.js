// The card for each hand: its state, and its three measures.

import { setPosture, setSymbol, setText } from "./dom.js";

const POSTURES = JSON.parse(document.getElementById("postures").textContent);
const NOT_JUDGED = {
  moving: () => ({ name: "Moving", symbol: "moving" }),
  off_keys: () => ({ name: "Off the keys", symbol: "resting" }),
  unseen: (side) => ({ name: `I can't see your ${side} hand`, symbol: "unseen" }),
};
const UNKNOWN = { name: "", symbol: "resting" };
const CALM_S = 0.4;

const cards = document.querySelectorAll(".hand");
let measuredAtS = -Infinity;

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
    setSymbol(card.querySelector(".drawing"), `hand-${posture in POSTURES ? posture : "correct"}`);
    if (!measure) continue;
    for (const cell of card.querySelectorAll("[data-value]")) {
      const value = values[`${side}_${cell.dataset.value}`];
      setText(cell, value == null ? "–" : `${Math.round(value)}${cell.dataset.unit}`);
    }
  }
}
