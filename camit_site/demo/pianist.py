"""A simulated pianist to stand in for a camera."""

from dataclasses import replace
from itertools import cycle

from camit_site.demo import conductor
from vision.capture.feed import Feed, played
from vision.simulate.piano.pianist import Passage, perform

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
    """On a conducting page, a simulated conductor takes their place."""
    pianist = played(
        lambda: (shot.frame for shot in perform(_SEED, cycle(_PIECE), camera_turn_deg=0)), simulated=True
    )
    return replace(pianist, by_kind={"conducting": played(conductor.on_camera, simulated=True)})
