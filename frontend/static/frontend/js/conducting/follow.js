// An ensemble player's view: the conductor's beat and tempo, and nothing else.

import { pulse, showBeat } from "./beat.js";
import { setText } from "../dom.js";
import { LiveSocket } from "../live/socket.js";

// The site repeats itself every second. An old beat left on the screen would mislead.
const STALE_MS = 2500;

const news = document.getElementById("news");
let stale;

function wait(words) {
  showBeat({});
  setText(news, words);
  news.classList.add("alone");
}

new LiveSocket({
  onMessage(values) {
    showBeat(values, values.metre ? Number(values.metre.match(/^([2-9]|1[0-2])\/\d+$/)?.[1] ?? 0) : 0);
    pulse(values);
    setText(news, values.metre ? "" : "Waiting for the beat");
    news.classList.remove("alone");
    clearTimeout(stale);
    stale = setTimeout(() => wait("Waiting for the conductor"), STALE_MS);
  },
  onLost: () => wait("I've lost touch with the site. Trying again."),
  onOpen: () => wait("Waiting for the conductor"),
});

// A player's hands are busy. The browser lets go of this whenever the page is hidden.
const keepAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", keepAwake);
keepAwake();
