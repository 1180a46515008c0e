// Small changes to the page that leave it alone when nothing differs, so that screen readers stay quiet.

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setPosture(element, label) {
  if (!label) delete element.dataset.posture;
  else if (element.dataset.posture !== label) element.dataset.posture = label;
}

export function setSymbol(svg, name) {
  const use = svg.querySelector("use");
  const href = use.getAttribute("href").replace(/#.*/, `#${name}`);
  if (href !== use.getAttribute("href")) use.setAttribute("href", href);
}

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const LEAVING_MS = 10000;
let leftAtMs = -Infinity;
addEventListener("beforeunload", () => (leftAtMs = performance.now()));

/** Shows the page afresh, but not while somebody is following a link: that would cancel their click. */
export async function refresh() {
  // A download also announces itself as leaving, and then the page stays.
  while (performance.now() - leftAtMs < LEAVING_MS) await pause(LEAVING_MS / 10);
  location.reload();
}
