// While a pairing code is shown, waits for the new camera.

import { pause } from "../dom.js";

const known = Number(document.getElementById("pairing").dataset.count);
const CODE_LIFE_S = 600;

for (let waitedS = 0; waitedS < CODE_LIFE_S; waitedS++) {
  await pause(1000);
  const answer = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
  if (answer?.redirected || (answer?.ok && (await answer.json()).count !== known)) break;
}
// Not a reload, which would ask for another code.
location.replace(location.pathname);
