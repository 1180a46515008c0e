// Downloads. The site sends a large file only in parts (see views/media.py), which are joined here.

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

async function save(url, name) {
  const parts = [];
  for (let have = 0, size = 1, version; have < size; have += parts.at(-1).size) {
    const answer = await ask(url, { headers: { Range: `bytes=${have}-` } });
    if ((version ??= answer.headers.get("ETag")) !== answer.headers.get("ETag")) throw new Error("It has changed.");
    size = Number(answer.headers.get("Content-Range").split("/")[1]);
    show("Downloading…", have / size);
    parts.push(await answer.blob());
  }
  const href = URL.createObjectURL(new Blob(parts, { type: parts[0].type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  show(`Saved as ${name}`);
}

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
  if (work.ready) await save(make.dataset.file, make.dataset.name);
  else show(work.error ? `The ${what} could not be made: ${work.error}.` : "Cancelled.");
}

async function oneAtATime(event, work) {
  event.preventDefault();
  if (busy) return;
  busy = true;
  await work().catch(() => show("The download was cut off. Try again."));
  busy = false;
  if (cancel) cancel.hidden = true;
}

for (const make of makers) make.addEventListener("submit", (event) => oneAtATime(event, () => makeAndSave(make)));
cancel?.addEventListener("click", () => post(cancel.dataset.action).catch(() => {}));
for (const link of box.querySelectorAll("a[download]")) {
  link.addEventListener("click", (event) => oneAtATime(event, () => save(link.href, link.download)));
}
