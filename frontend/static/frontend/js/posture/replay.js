// Posture's panel in the player: a card for each hand.

import { showHands } from "./hands.js";
import { player } from "../takes/replay.js";

player.root.addEventListener("camit:time", ({ detail }) => showHands(detail.reading, detail.playing));
