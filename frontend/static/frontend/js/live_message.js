// The one thing that the live page says at a time: the most pressing of these.

const SETUP = {
  no_surface: ["I can't find the keys", "Point the camera down at the middle of the keyboard."],
  too_far: ["The camera is too far away", "Bring it to between 40 and 100 cm above the keys."],
  too_close: ["The camera is too close", "Raise it to between 40 and 100 cm above the keys."],
  too_tilted: ["The camera is too tilted", "Point it more nearly straight down."],
  too_dark: ["It's too dark for me", "Turn on a light, so that it falls on your hands."],
  too_small: ["Your hands look very small", "Bring the camera closer."],
  cut_off: ["Part of a hand is out of the picture", "Turn the camera, or move it back a little."],
  other_view: ["The camera has moved", "Put it back where it was when I learnt your hands."],
  no_hands: ["I can't see your hands", "Put them on the keys, with the camera looking at them."],
};

const TROUBLES = {
  asking: ["May I use the camera?", "If the browser asks, choose Allow."],
  refused: ["I'm not allowed to use the camera", "Allow it with the symbol beside this page's address, then press Try again."],
  missing: ["I can't find a camera", "Plug one in, or upload a video from a phone."],
  busy: ["The camera would not start", "Close any other program that uses it, then press Try again."],
  unplugged: ["The camera was unplugged", "Plug it in again."],
  insecure: ["The browser keeps its camera from this address", "It needs an https:// address, or the site's own computer. You can still upload a video."],
};

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** Gives [headline, detail, posture label]. `seeing` is whether pictures are arriving. */
export function message({ status, seeing, setup, cue, student, wished, untaught, inBrowser, cutShort }) {
  if (status === undefined) return ["Looking for the camera…", ""];
  if (status === null) {
    const fate = inBrowser ? (cutShort ? "Your take is kept up to here." : "") : "A take that has started is still being recorded.";
    return ["I've lost touch with the site", `Trying again. ${fate}`];
  }
  const { online, problem, simulated, take, trouble, fetching } = status;
  if (trouble) return TROUBLES[trouble];
  if (take?.stopping || take?.ended) return ["Working out your score…", ""];
  if (!online && take) return ["I've lost touch with the camera", "Keep playing. It saves your take and sends it when it is back."];
  if (!online && simulated) return ["The simulated pianist is warming up…", "The very first time, this takes about a minute."];
  if (!online) return ["The camera isn't connected", "On the computer with the camera, run: camit agent"];
  if (problem) return ["I can't see anything", sentence(problem)];
  if (fetching) return ["Getting ready to see hands…", "The site is fetching its hand models. This happens only once."];
  if (!seeing) return [take ? "Catching up with the camera…" : "Waking the camera…", ""];
  if (wished) return wished;
  if (cue) return [cue.text, "", cue.label];
  if (setup in SETUP) return SETUP[setup];
  if (!take && setup === "not_from_side") return ["Ready when you are", "I could see more from beside the keyboard."];
  if (!take) return ["Ready when you are", "Nothing is recorded until you press Start."];
  if (untaught && take.student === student) return ["I'm measuring. Keep playing!", "There is no score until I have learnt your hands."];
  return take.student === student ? ["I'm watching. Keep playing!", ""] : [`${take.student} is playing`, ""];
}
