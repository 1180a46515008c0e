// The one thing that the live page says at a time: the most pressing of these.

const TROUBLES = {
  asking: ["May I use the camera?", "If the browser asks, choose Allow."],
  refused: ["I'm not allowed to use the camera", "Allow it with the symbol beside this page's address, then press Try again."],
  missing: ["I can't find a camera", "Plug one in, or upload a video from a phone."],
  busy: ["The camera would not start", "Close any other program that uses it, then press Try again."],
  unplugged: ["The camera was unplugged", "Plug it in again."],
  insecure: ["The browser keeps its camera from this address", "It needs an https:// address, or the site's own computer. You can still upload a video."],
};

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** Gives [headline, detail, posture label]. `seeing` is whether pictures are arriving; `advice` is the kind's own. */
export function message({ status, seeing, kind, cue, advice, wished, inBrowser, cutShort }) {
  if (status === undefined) return ["Looking for the camera…", ""];
  if (status === null) {
    const fate = inBrowser ? (cutShort ? "Your take is kept up to here." : "") : "A take that has started is still being recorded.";
    return ["I've lost touch with the site", `Trying again. ${fate}`];
  }
  const { online, problem, simulated, take, trouble, fetching } = status;
  if (trouble) return TROUBLES[trouble];
  if (take?.stopping || take?.ended) return ["Working out your score…", ""];
  if (status.disk_full) {
    const kept = take && !inBrowser ? " The camera keeps your take until there is room." : "";
    return ["The site's disk is full", `Please tell your teacher.${kept}`];
  }
  if (!online && take) return ["I've lost touch with the camera", "Keep playing. It saves your take and sends it when it is back."];
  if (!online && simulated) return ["The simulation is warming up…", "The very first time, this takes about a minute."];
  if (!online) return ["The camera isn't connected", "It needs “camit agent” to be running on the computer that it is plugged into."];
  if (status.full) return ["The site is full just now", "Others are playing. I'll start by myself when there is room."];
  if (problem) return ["I can't see anything", sentence(problem)];
  if (fetching) return ["Getting ready to see hands…", "The site is fetching its hand models. This happens only once."];
  if (!seeing && status.kind && status.kind !== kind) return ["The camera is busy", "Another page is using it for something else. Close that page."];
  if (!seeing) return [take ? "Catching up with the camera…" : "Waking the camera…", ""];
  if (wished) return wished;
  if (cue) return [cue.text, "", cue.label];
  if (advice) return advice;
  return take ? [`${take.student} is playing`, ""] : ["Ready when you are", "Nothing is recorded until you press Start."];
}
