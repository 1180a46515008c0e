// The drawings on the page of patterns.

import { Pattern } from "./pattern.js";

for (const root of document.querySelectorAll("[data-ideal]")) new Pattern(root).setIdeal(JSON.parse(root.dataset.ideal));
