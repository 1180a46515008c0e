// The one thing that the live page says at a time: the most pressing of these.

const SETUP = {
  no_surface: ["I can't find the keys", "Point the camera down at the middle of the keyboard."],
  too_far: ["The camera is too far away", "Bring it to between 40 and 100 cm above the keys."],
  too_close: ["The camera is too close", "Raise it to between 40 and 100 cm above the keys."],
  too_tilted: ["The camera is too tilted", "Point it more nearly straight down."],
};

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** Gives [headline, detail, posture label]. `seeing` is whether pictures are arriving. */
export function message({ status, seeing, setup, cue, student, wished }) {
  if (status === undefined) return ["Looking for the camera…", ""];
  if (status === null) return ["I've lost touch with the site", "Trying again. A take that has started is still being recorded."];
  const { online, problem, simulated, take } = status;
  if (take?.stopping) return ["Working out your score…", ""];
  if (!online && take) return ["I've lost touch with the camera", "Keep playing. It saves your take and sends it when it is back."];
  if (!online && simulated) return ["The simulated pianist is warming up…", "The very first time, this takes about a minute."];
  if (!online) return ["The camera isn't connected", "On the computer with the camera, run: camit agent"];
  if (problem) return ["I can't see anything", sentence(problem)];
  if (!seeing) return [take ? "Catching up with the camera…" : "Waking the camera…", ""];
  if (wished) return wished;
  if (cue) return [cue.text, "", cue.label];
  if (setup in SETUP) return SETUP[setup];
  if (!take) return ["Ready when you are", "Nothing is recorded until you press Start."];
  return take.student === student ? ["I'm watching. Keep playing!", ""] : [`${take.student} is playing`, ""];
}
