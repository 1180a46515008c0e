// A collection's page: sends files one after another, and keeps the list of videos up to date meanwhile.

import { pause, setText } from "../dom.js";
import { send } from "../sending.js";

const LOOK_MS = 1500;

const [input, sending, shelf, template] = ["files", "sending", "shelf", "one-upload"].map((id) => document.getElementById(id));
let queue = Promise.resolve();
let unsent = 0;

/** Changes only what differs, so that posters do not flicker and the focus stays where it is. */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const alike = old.cloneNode().isEqualNode(fresh.cloneNode()) && old.childNodes.length === fresh.childNodes.length;
  if (alike && old.hasChildNodes()) [...old.childNodes].forEach((child, index) => update(child, fresh.childNodes[index]));
  else if (old === shelf) old.replaceChildren(...fresh.cloneNode(true).childNodes);
  else old.replaceWith(fresh.cloneNode(true));
}

async function look() {
  const html = await fetch(location.href).then((answer) => answer.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("shelf");
  if (fresh) update(shelf, fresh);
}

function add(file, isAlone) {
  const row = sending.appendChild(template.content.firstElementChild.cloneNode(true));
  const [bar, note, button] = ["progress", "p", "button"].map((each) => row.querySelector(each));
  const cancelling = new AbortController();
  const remove = () => (row.remove(), (sending.hidden = !sending.children.length));
  const tell = (words, share) => (setText(note, words), (bar.value = share ?? bar.value));
  setText(row.querySelector("strong"), file.name);
  button.addEventListener("click", () => (cancelling.abort(), remove()));
  sending.hidden = false;
  unsent++;
  queue = queue.then(async () => {
    const page = await send(file, input.dataset.upload, {}, { signal: cancelling.signal, tell }).catch((failure) => {
      for (const each of [bar, row.querySelector("strong")]) each.remove();
      Object.assign(note, { role: "alert", className: "errorlist", textContent: failure.message.includes(file.name) ? failure.message : `${file.name}: ${failure.message}` });
      setText(button, "Close");
    });
    unsent--;
    if (page && isAlone && !unsent) return location.assign(page);
    await look();
    if (page) remove();
  });
}

input.addEventListener("change", () => {
  for (const file of input.files) add(file, input.files.length === 1 && !sending.children.length);
  input.value = "";
});
// Files that have not begun would be forgotten without a word.
addEventListener("beforeunload", (event) => unsent > 1 && event.preventDefault());

for (;;) {
  await pause(LOOK_MS);
  if (shelf.querySelector("[data-busy]") && !document.hidden) await look();
}
