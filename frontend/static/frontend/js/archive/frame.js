// What a video's two pages share: which frame is on show, and the way to post what was drawn on it.

import { setText } from "../dom.js";
import { player } from "../takes/replay.js";

const label = document.getElementById("frame");
const colours = label.dataset.colours.split(" ");
// Exactly at a frame's time, rounding may show the frame before.
const INTO_FRAME_S = 0.001;

export { player };
export const [width, height] = [label.dataset.width, label.dataset.height].map(Number);
export const stage = player.root.querySelector(".stage");
export const colourOf = (number) => colours[number % colours.length];
export const goToFrame = (timeS) => player.seek(timeS + INTO_FRAME_S);

/** The reading of the frame on show. Its `time_s` is that frame's own, as the series have it. */
export let shown = { time_s: 0, values: {}, boxes: [] };

player.root.addEventListener("camit:time", ({ detail: { reading, playing } }) => {
  if (!reading) return;
  shown = reading;
  setText(label, `Frame ${reading.frame}, at ${reading.time_s.toFixed(3)} s`);
  if (!playing) remember();
});

// The page is shown afresh when work ends, and should still be at the same frame.
let remembering;
function remember() {
  clearTimeout(remembering);
  const address = new URL(location);
  address.searchParams.set("t", (shown.time_s + INTO_FRAME_S).toFixed(3));
  remembering = setTimeout(() => history.replaceState(null, "", address), 300);
}

/** Gives the reason if the site refuses, and otherwise nothing. */
export async function post(url, body) {
  const answer = await fetch(url, { method: "POST", body }).then((each) => each.json()).catch(() => null);
  const why = answer ? answer.error : "the site does not answer, or you have been signed out";
  return why && `${why[0].toUpperCase()}${why.slice(1)}${why.endsWith(".") ? "" : "."}`;
}
