// The drawings on the page of patterns.

import { Pattern } from "./pattern.js";

for (const root of document.querySelectorAll("[data-ideal]")) new Pattern(root, 0.13).setIdeal(JSON.parse(root.dataset.ideal));
