// Browsers offer the clipboard only over HTTPS or on this computer. Elsewhere a click selects the text.

const button = document.getElementById("copy");
button.hidden = !navigator.clipboard;
button.addEventListener("click", async () => {
  const copying = navigator.clipboard.writeText(document.querySelector("pre").textContent);
  document.getElementById("copied").textContent = await copying.then(
    () => "Copied.",
    () => "The browser would not copy it. Select it and copy it yourself.",
  );
});
