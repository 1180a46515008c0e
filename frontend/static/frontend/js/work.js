// Follows the background work that a page waits for, until there is something new to show.

import { pause, refresh } from "./dom.js";

// Showing the new behaviours would wipe a name that is half typed.
function isNaming() {
  const input = document.querySelector('.naming:focus-within input[name="name"]');
  return input && input.value !== input.defaultValue;
}

async function follow({ progress: url, stage }, bar) {
  for (;;) {
    await pause(400);
    if (isNaming()) continue;
    const answer = await fetch(url).catch(() => null);
    if (!answer || answer.status >= 500) continue;
    const now = answer.ok && !answer.redirected ? await answer.json() : {};
    if (now.stage !== stage) return refresh();
    if (bar && now.progress !== null) bar.value = now.progress;
  }
}

const work = document.querySelector("#work[data-progress]");
if (work) follow(work.dataset, work.querySelector("progress"));
