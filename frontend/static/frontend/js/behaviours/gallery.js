// The gallery: one clip plays at a time, and a click on a timeline opens that moment.

import { setSymbol } from "../dom.js";
import { TableClip, VideoClip } from "./clips.js";

const STILLS_AT_ONCE = 3;

const figures = document.querySelectorAll(".clip:is([data-video], [data-traces])");
const clips = new Map([...figures].map((each) => [each, each.dataset.traces ? new TableClip(each) : new VideoClip(each)]));
const queues = Array.from({ length: STILLS_AT_ONCE }, () => Promise.resolve());
let playing = null;

function setPlaying(figure, on) {
  const button = figure.querySelector("button");
  clips.get(figure)[on ? "play" : "stop"]();
  button.ariaPressed = String(on);
  setSymbol(button.querySelector("svg"), on ? "pause" : "play");
}

function showStills(entries, observer) {
  for (const { target } of entries.filter((each) => each.isIntersecting)) {
    observer.unobserve(target);
    queues.push(queues.shift().then(() => clips.get(target).show()));
  }
}

const nearing = new IntersectionObserver(showStills, { rootMargin: "300px" });
for (const figure of figures) {
  nearing.observe(figure);
  figure.querySelector("button").addEventListener("click", () => {
    if (playing) setPlaying(playing, false);
    playing = playing === figure ? null : figure;
    if (playing) setPlaying(playing, true);
  });
}

for (const picture of document.querySelectorAll(".strip > svg")) {
  picture.addEventListener("pointerdown", ({ clientX }) => {
    const [link, box, seconds] = [picture.closest("a"), picture.getBoundingClientRect(), picture.firstChild.viewBox.baseVal];
    const url = new URL(link.href);
    url.searchParams.set("t", (seconds.x + ((clientX - box.x) / box.width) * seconds.width).toFixed(2));
    link.href = url;
  });
}
