// The rows of a conducting exercise: adding one, and removing one.

const rows = document.getElementById("passages");
const [blank, add] = [document.getElementById("blank-passage"), document.getElementById("add-passage")];

/** The site reads the rows by their numbers. */
function renumber() {
  [...rows.children].forEach((row, place) => {
    row.ariaLabel = `Row ${place + 1}`;
    for (const field of row.querySelectorAll("[name]")) field.name = field.name.replace(/^\w+/, place);
  });
  add.hidden = rows.children.length >= Number(add.dataset.most);
}

add.addEventListener("click", () => {
  const row = blank.content.firstElementChild.cloneNode(true);
  // Most changes are of one thing, so the rest goes on as it was.
  const before = rows.lastElementChild?.querySelectorAll("[name]") ?? [];
  const fields = row.querySelectorAll("[name]");
  before.forEach(({ name, value }, index) => name.endsWith("end_tempo_bpm") || (fields[index].value = value));
  rows.append(row);
  renumber();
  fields[0].focus();
});
rows.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  target.closest(".passage").remove();
  renumber();
  add.focus();
});
renumber();
