"""Frame in, beat out."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from vision.conducting.live.cues import Cues
from vision.conducting.live.follower import MEMORY_S, Follower
from vision.conducting.plan import Plan
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.templates import Template, built_in, joined
from vision.conducting.report import report
from vision.conducting.samples import Recorder, Samples
from vision.frame import SIDES, Frame, TableFrame
from vision.results import Cue, Mark, Reading, Report, Value

_STATES = ("unseen", "still", "moving", "conducting")
_CUE_ROWS, _RUN_UP_S = 1200, 1.0
_HANGING_M, _HANGING_S = 0.35, 2.0
"""A hand hangs if it has been this far below its shoulder for this long."""
_RING = np.exp(2j * np.pi * np.arange(16) / 16)


class ConductingAnalyser:
    def __init__(self, taught: Sequence[Template], plan: Plan | None, hand: str | None) -> None:
        self._matcher = Matcher(joined(taught)) if taught else _built_in_matcher()
        self._plan, self._hands = plan, [SIDES.index(hand)] if hand else [0, 1]
        names = sorted({each.name for each in taught})
        self._options = {"hand": hand, "taught": names, "plan": plan and plan.as_json()}
        self._recorder, self._cues = Recorder(), Cues(self._matcher, plan)
        self._followers: dict[int, Follower] = {}
        self._hand, self._beats, self._bar = self._hands[-1], 0, -1
        self._beat_s: float | None = None
        self._raised_s = np.full(2, -math.inf)
        self._outwards: np.ndarray | None = None

    def feed(self, frame: Frame) -> Reading:
        samples, cue = self._recorder.add(frame), None
        if not self._followers:
            self._hands = self._hands if samples.from_camera else [1]
            self._hand = self._hands[-1]
            self._followers = {
                hand: Follower(self._matcher, self._plan, samples.least_height) for hand in self._hands
            }
        # A long block of rows has one reading, and only its end bears on that.
        ago_s = frame.time_s - samples.times_s
        if (early := (ago_s > _RUN_UP_S) & (ago_s < MEMORY_S)).any():
            self._followers[self._hand].recall(samples.times_s[early], samples.palms[early, self._hand])
        for row in np.flatnonzero(ago_s <= _RUN_UP_S).tolist():
            hanging = samples.shoulders[row, :, 1] - samples.palms[row, :, 1] > _HANGING_M
            self._raised_s[~hanging] = samples.times_s[row]
            cue = self._follow(float(samples.times_s[row]), samples.palms[row]) or cue
        values = self._music(frame.time_s) | self._position(frame, samples)
        return Reading(frame.time_s, values, _marks(values, frame.size[1]), cue)

    def finish(self) -> Report:
        return report(self._recorder.latest(), self._hands, self._matcher, self._plan, self._options)

    def _follow(self, time_s: float, palms: np.ndarray) -> Cue | None:
        fell = {hand: follower.add(time_s, palms[hand]) for hand, follower in self._followers.items()}
        self._hand = max(self._hands, key=lambda hand: self._lead(hand, time_s))
        follower = self._followers[self._hand]
        if fell[self._hand] and follower.beats_s[-1] > (self._beat_s or -1) + 0.15:
            self._beats, self._beat_s = self._beats + 1, follower.beats_s[-1]
        if not (known := follower.known) or not known.count or known.bar == self._bar:
            return None
        self._bar = known.bar
        return self._cues.after_bar(known, self._recorder.latest(_CUE_ROWS), self._hand)

    def _lead(self, hand: int, time_s: float) -> tuple[float, float]:
        """A hand that has been conducting keeps the lead through a fermata, and among equals."""
        follower = self._followers[hand]
        state: float = _STATES.index(follower.state(time_s))
        # Its jitter must not take the lead from a hand that is raised to begin.
        if 0 < state < _STATES.index("conducting") and time_s - self._raised_s[hand] > _HANGING_S:
            state /= len(_STATES)
        if hand == self._hand and follower.known and time_s - follower.known.end_s < 4:
            state = max(state, _STATES.index("moving")) + 1
        return state, follower.height * (1.3 if hand == self._hand else 1)

    def _music(self, time_s: float) -> dict[str, Value]:
        follower = self._followers[self._hand]
        state, place = follower.state(time_s), follower.place()
        known = follower.known if state == "conducting" else None
        bar = place[0] if place else 0
        return {
            "state": state,
            "hand": SIDES[self._hand] if self._recorder.from_camera and state != "unseen" else None,
            "beats": self._beats,
            "beat_s": self._beat_s and round(float(self._beat_s), 3),
            "beat": place[1] + 1 if known and place else None,
            "bar": bar + 1 if known and place else None,
            "metre": known.metre if known else None,
            "tempo_bpm": round(60 / float(known.beat_s), 1) if known else None,
            "target_metre": self._plan.section(bar).metre if self._plan else None,
            "target_bpm": round(float(self._plan.tempo_bpm(bar)), 1) if self._plan else None,
        }

    def _position(self, frame: Frame, samples: Samples) -> dict[str, Value]:
        follower, pose = self._followers[self._hand], None if isinstance(frame, TableFrame) else frame.pose
        # The shoulders say which way is outwards, whether the picture is mirrored or from one side.
        across = samples.shoulders[-1, 1] - samples.shoulders[-1, 0]
        if not math.isnan(across[0]):
            across = np.nan_to_num(across) * [1, 0, 1]
            self._outwards = across if self._outwards is None else 0.9 * self._outwards + 0.1 * across
        outwards = np.array([-1.0 if pose else 1.0, 0, 0]) if self._outwards is None else self._outwards
        offset = (samples.palms[-1, self._hand] - follower.floor) / (follower.height or math.nan)
        sideways = offset[0] * outwards[0] + np.nan_to_num(offset[2]) * outwards[2]
        x = sideways / (np.linalg.norm(outwards) + 1e-9) * (1 if self._hand else -1)
        pixels = pose.palms_px[self._hand].tolist() if pose else [math.nan] * 2
        names = {"palm_x_px": 1, "palm_y_px": 1, "pattern_x": 3, "pattern_y": 3}
        return {
            name: round(float(value), digits) if math.isfinite(value) else None
            for (name, digits), value in zip(names.items(), [*pixels, x, offset[1]], strict=True)
        }


@cache
def _built_in_matcher() -> Matcher:
    return Matcher(built_in())


def _marks(values: dict[str, Value], height_px: int) -> list[Mark]:
    x, y = values["palm_x_px"], values["palm_y_px"]
    if not (isinstance(x, float) and isinstance(y, float) and values["hand"]):
        return []
    ring = complex(x, y) + _RING * height_px / 25
    points = np.column_stack([ring.real, ring.imag]).round().astype(int).tolist()
    return [Mark(str(values["hand"]), str(values["state"]), points)]
