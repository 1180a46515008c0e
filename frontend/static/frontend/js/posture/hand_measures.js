// A hand's measures in words that a child can read.

// A finger is about a tenth as wide as a hand is long.
const FINGER_PCT = 10;
const BENDS = [[20, "straight"], [45, "gentle"], [100, "round"], [Infinity, "curled"]];

function fingers(percent) {
  const halves = Math.round((2 * Math.abs(percent)) / FINGER_PCT);
  if (!halves) return "level";
  const number = `${Math.floor(halves / 2) || ""}${halves % 2 ? "½" : ""}`;
  return `${number}\u00a0${halves > 2 ? "fingers" : "finger"} ${percent > 0 ? "high" : "low"}`;
}

/** `name` is a column of the series without its side, and so ends in its unit. */
export function inWords(name, value) {
  if (value == null) return "–";
  if (name.endsWith("_pct")) return fingers(value);
  if (name.endsWith("_mm")) return `${Math.round(value)}\u00a0mm`;
  const degrees = `${Math.round(value)}°`;
  return name === "finger_bend_deg" ? `${BENDS.find(([below]) => value < below)[1]}, ${degrees}` : degrees;
}
