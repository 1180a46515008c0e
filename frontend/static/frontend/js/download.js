// Downloads that the site has to make first.

import { pause, setText } from "./dom.js";

const box = document.getElementById("downloads");
const [status, bar, cancel] = ["[role=status]", "progress", "#cancel-film"].map((each) => box.querySelector(each));
const makers = box.querySelectorAll("form[data-file]");
let busy = false;

function show(text, share) {
  setText(status, text);
  bar.hidden = share === undefined;
  bar.value = share ?? 0;
}

async function ask(url, options) {
  const answer = await fetch(url, options);
  if (!answer.ok || answer.redirected) throw new Error(answer.statusText);
  return answer;
}

const post = (url) => ask(url, { method: "POST", body: new FormData(makers[0]) });

async function makeAndSave(make) {
  const what = make.dataset.what ?? "video";
  let work = await (await post(make.action)).json();
  cancel.hidden = false;
  while (work.active) {
    show(`Making the ${what}… You can leave this page, and fetch it later.`, work.progress);
    await pause(400);
    work = await (await ask(make.action)).json();
  }
  cancel.hidden = true;
  if (!work.ready) return show(work.error ? `The ${what} could not be made: ${work.error}.` : "Cancelled.");
  Object.assign(document.createElement("a"), { href: make.dataset.file, download: make.dataset.name }).click();
  show(`Downloading ${make.dataset.name}`);
}

async function oneAtATime(event, work) {
  event.preventDefault();
  if (busy) return;
  busy = true;
  await work().catch(() => show("The site did not answer. Try again."));
  busy = false;
  cancel.hidden = true;
}

for (const make of makers) make.addEventListener("submit", (event) => oneAtATime(event, () => makeAndSave(make)));
cancel.addEventListener("click", () => post(cancel.dataset.action).catch(() => {}));
