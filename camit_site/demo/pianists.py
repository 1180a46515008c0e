"""The demo's piano students, their takes, and what its camera shows on a piano page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from vision.frame import DepthFrame
from vision.simulate.piano.pianist import Passage, perform

FIVE_FINGERS, MINUET = "Five-finger pattern", "Minuet in G"
_TAKE_S, _FPS = 10, 15


@dataclass(frozen=True)
class Pianist:
    name: str
    seed: int
    fault: str
    hands: tuple[str, ...]
    exercises: tuple[str, ...]
    """Those assigned, which the takes go through in turn."""
    takes: dict[int, float]
    """By how many days ago, the share of the take that is played with the fault. The newest is first."""
    comment: str = ""
    """The teacher's, on the newest take."""

    def practice(self, takes_ago: int, fault_share: float) -> Iterator[DepthFrame]:
        start_s, end_s = fault_stretch_s(fault_share)
        left, right = (self.fault if hand in self.hands else "correct" for hand in ("left", "right"))
        piece = [
            Passage(start_s, "correct", "correct"),
            Passage(end_s - start_s, left, right),
            Passage(_TAKE_S - end_s, "correct", "correct"),
        ]
        return (shot.frame for shot in perform(self.seed, piece, _FPS, take=takes_ago))


def fault_stretch_s(fault_share: float) -> tuple[float, float]:
    start_s = 0.6 * _TAKE_S * (1 - fault_share)
    return start_s, start_s + _TAKE_S * fault_share


PIANISTS = (
    Pianist(
        "Amara",
        2,
        "low_wrists",
        ("left",),
        (FIVE_FINGERS, MINUET),
        {1: 0.2, 2: 0.4, 3: 0.65, 9: 0.6, 14: 0.75, 19: 0.9},
        "Much better! Just here your left wrist still dips. Think of a string lifting it.",
    ),
    Pianist(
        "Ben",
        10,
        "flat_hands",
        ("left", "right"),
        (FIVE_FINGERS,),
        {8: 0.45, 11: 0.5, 15: 0.7, 20: 0.6, 24: 0.75},
    ),
    Pianist("Chloe", 1, "flat_hands", ("right",), (MINUET,), {1: 0, 2: 0.15, 5: 0.35, 10: 0.3, 16: 0.5}),
    Pianist(
        "Dev", 23, "low_wrists", ("left", "right"), (FIVE_FINGERS,), {2: 0.6, 4: 0.45, 12: 0.3, 17: 0.25}
    ),
)

_LIVE_SEED = 18
# Every state of the live page turns up within a minute, and the first cue within ten seconds.
_LIVE_PIECE = (
    Passage(4, "correct", "correct"),
    Passage(6, "low_wrists", "correct"),
    Passage(9, "correct", "correct"),
    Passage(6, "correct", "flat_hands"),
    Passage(9, "correct", "correct"),
    Passage(4, None, "correct"),
    Passage(8, "correct", "correct"),
)


def on_camera() -> Iterator[DepthFrame]:
    return (shot.frame for shot in perform(_LIVE_SEED, cycle(_LIVE_PIECE), camera_turn_deg=0))
