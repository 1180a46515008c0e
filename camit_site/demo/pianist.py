"""A simulated pianist to stand in for a camera."""

from itertools import cycle

from vision.capture.feed import Feed, played
from vision.simulate.pianist import Passage, perform

_SEED = 18
# Every state of the live page turns up within a minute, and the first cue within ten seconds.
_PIECE = (
    Passage(4, "correct", "correct"),
    Passage(6, "low_wrists", "correct"),
    Passage(9, "correct", "correct"),
    Passage(6, "correct", "flat_hands"),
    Passage(9, "correct", "correct"),
    Passage(4, None, "correct"),
    Passage(8, "correct", "correct"),
)


def simulated_pianist() -> Feed:
    return played(
        lambda: (shot.frame for shot in perform(_SEED, cycle(_PIECE), camera_turn_deg=0)), simulated=True
    )
