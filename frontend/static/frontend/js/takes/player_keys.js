// The keyboard. The list that the page shows is the only one: each `kbd` names its key and its action.

/** `act` gets the name of the action. */
export function listenToKeys(act) {
  const actions = new Map([...document.querySelectorAll("kbd[data-does]")].map(({ dataset }) => [dataset.key, dataset.does]));
  const [list, enabled] = ["keys", "keys-on"].map((id) => document.getElementById(id));
  enabled.checked = localStorage.getItem("camit-keys") !== "off";
  enabled.addEventListener("change", () => localStorage.setItem("camit-keys", enabled.checked ? "on" : "off"));

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const action = actions.get(key.length === 1 ? key.toLowerCase() : key);
    const command = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!action || !enabled.checked || command || event.defaultPrevented) return;
    if (target.closest("textarea, select, [popover], input:not([type=range])")) return;
    if (key === " " && target.closest("button, summary")) return;
    event.preventDefault();
    if (action !== "keys") act(action);
    else if (list.toggleAttribute("open")) list.scrollIntoView({ block: "nearest" });
  });
}
