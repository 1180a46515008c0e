// Choosing the stretch to teach a pattern from, by watching the take.

const video = document.querySelector("video");

for (const button of document.querySelectorAll("[data-sets]")) {
  button.addEventListener("click", () => (button.form.elements[button.dataset.sets].value = video.currentTime.toFixed(1)));
}
