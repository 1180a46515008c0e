"""Simulated conductors: where both palms and shoulders go, and when the beats truly fall.

The hand is thrown from one beat's place to the next, as a person's is, in a manner drawn afresh for each
seed. Nothing here knows the analysis's templates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vision.frame import ColourFrame, Pose, TableFrame
from vision.results import Span

Floats = NDArray[np.float64]

STROKES = ("thrown", "round", "clipped", "straight")
"""A ball's bounce; a legato wave; a staccato flick that waits at the top; a beginner's lines."""
DISTRACTORS = ("still", "page_turn", "cue", "scratch", "wave", "stir", "talk")
PICTURE_PX = (640, 480)

_DISTANCE_M, _FOCAL_PX, _SHOULDER_M = 2.0, 600.0, 0.19
_AT_REST_M = np.array([0.24, -0.45, 0.1])
_OUTWARDS = {
    "2/4": (0, 0.45),
    "3/4": (0, 0.9, 0.4),
    "4/4": (0, -0.7, 0.9, 0.4),
    "5/4": (0, -0.7, 0.5, 1, 0.4),
    "6/8": (0, -0.4, -0.8, 0.6, 1, 0.4),
    "7/8": (0, -0.35, -0.7, -1, 0.6, 1, 0.4),
}
"""How far from the body's middle each beat falls: the last but one goes out, and those before it across."""


@dataclass(frozen=True)
class Passage:
    bars: int
    metre: str
    tempo_bpm: float
    end_tempo_bpm: float | None = None
    fermata_s: float = 0.0
    """The hand waits this long on the passage's last beat."""


@dataclass(frozen=True)
class Style:
    stroke: str = "thrown"
    height_m: float = 0.35
    width: float = 0.7
    """Like the next five, a share of the height."""
    rebound: float = 0.35
    climb: float = 0.15
    """How much higher than the first beat the last one falls."""
    lean: float = 0.0
    reach: float = 0.1
    scatter: float = 0.02
    wait: float = 0.2
    """The share of a beat that a straight stroke spends at its corner."""
    unsteady_s: float = 0.008
    left_handed: bool = False
    mirrors: bool = False
    sway_m: float = 0.005
    noise_m: float = 0.003

    @classmethod
    def of(cls, seed: int) -> "Style":
        """Some conductor."""
        random = np.random.default_rng([seed, 1])
        low = (0.15, 0.4, 0.2, 0, -0.2, 0, 0.01, 0, 0.004)
        high = (0.55, 1.0, 0.6, 0.3, 0.2, 0.3, 0.04, 0.5, 0.015)
        drawn = cls(str(random.choice(STROKES)), *random.uniform(low, high).tolist())
        return replace(drawn, left_handed=bool(random.random() < 0.2), noise_m=random.uniform(0.001, 0.005))


@dataclass(frozen=True)
class Performance:
    times_s: Floats
    palms_m: Floats
    """Shape (frames, 2, 3), left first, in the axes of `Pose`, from a camera level with the shoulders."""
    shoulders_m: Floats
    beats: list[Span]
    bars: list[Span]
    hand: int
    """Which of the two conducts."""

    def table(self, depth: bool = True) -> TableFrame:
        """The conducting palm's path."""
        names = ("x", "y", "z")[: 2 + depth]
        return TableFrame(names, self.times_s, self.palms_m[:, self.hand, : len(names)])

    def frames(self) -> Iterator[ColourFrame]:
        """As if trimmed, without pictures."""
        pixels = self.palms_m[..., :2] / self.palms_m[..., 2:] * [_FOCAL_PX, -_FOCAL_PX]
        parts = (self.palms_m, self.shoulders_m, pixels + np.array(PICTURE_PX) / 2)
        for time_s, *pose in zip(self.times_s.tolist(), *(p.astype(np.float32) for p in parts), strict=True):
            yield ColourFrame(time_s, PICTURE_PX, trimmed=True, pose=Pose(*pose))

    def seen_from(self, yaw_deg: float = 0, pitch_deg: float = 0) -> "Performance":
        """With the camera moved round the conductor, and above or below."""
        yaw, pitch = np.radians([yaw_deg, pitch_deg])
        round_ = np.array([[np.cos(yaw), 0, np.sin(yaw)], [0, 1, 0], [-np.sin(yaw), 0, np.cos(yaw)]])
        over = np.array([[1, 0, 0], [0, np.cos(pitch), np.sin(pitch)], [0, -np.sin(pitch), np.cos(pitch)]])
        chest = np.array([0, 0, _DISTANCE_M])
        palms_m, shoulders_m = (
            (p - chest) @ (over @ round_).T + chest for p in (self.palms_m, self.shoulders_m)
        )
        return replace(self, palms_m=palms_m, shoulders_m=shoulders_m)

    def only(self, kept: NDArray | slice) -> "Performance":
        """With some frames lost."""
        return replace(
            self, times_s=self.times_s[kept], palms_m=self.palms_m[kept], shoulders_m=self.shoulders_m[kept]
        )


def perform(
    seed: int, passages: Sequence[Passage], style: Style | None = None, fps: float = 30, idle_s: float = 1.0
) -> Performance:
    """The hand waits `idle_s`, gives the downbeat from above, and stays where the last bar leaves it."""
    style, random = style or Style.of(seed), np.random.default_rng([seed, 2])
    habits = {metre: _places(metre, style, random) for metre in _OUTWARDS}
    rows, names = [], []
    for passage in passages:
        bar = habits[passage.metre]
        count = passage.bars * len(bar)
        tempi = np.linspace(passage.tempo_bpm, passage.end_tempo_bpm or passage.tempo_bpm, count)
        waits_s = np.append(np.zeros(count - 1), passage.fermata_s)
        rows.append(np.column_stack([np.tile(bar, (passage.bars, 1)), 60 / tempi, waits_s]))
        names += [(passage.metre, beat % len(bar) + 1) for beat in range(count)]
    # The upbeat before the first bar and the downbeat after the last shape the strokes, and are not reached.
    table = np.vstack([rows[0][len(habits[passages[0].metre]) - 1] * [1, 1, 1, 1, 0], *rows, rows[-1][0]])
    places = table[:, :3] + random.normal(0, style.scatter, (len(table), 3)) * (table[:, :3] != 0).any(axis=0)
    lasts_s, waits_s = table[:, 3], table[:, 4]
    lead = 0 if style.stroke == "straight" else 0.5
    beats_s = idle_s - lead * lasts_s[0] + np.append(0, np.cumsum(lasts_s + waits_s)[:-1])
    beats_s += random.normal(0, style.unsteady_s, len(beats_s)) * np.minimum(lasts_s / 0.5, 1)
    times_s = np.arange(0, beats_s[-1] + 0.3, 1 / fps)
    knots_s = np.column_stack([beats_s, beats_s + waits_s + 1e-9]).ravel()
    phase = np.interp(times_s, knots_s, np.repeat(np.arange(len(table)), 2))
    out, up = _strokes(np.clip(phase, lead, len(table) - 2 + lead), places, style)
    drift = 0.04 * _wander(random, times_s, 0.08)
    shape = np.column_stack([out + style.lean * up, up, style.reach * (1 - up - out**2)]) + drift
    hand_m = [0.18, -0.3, 0.35] + style.height_m * shape
    beats = [Span(t, t, "beat", str(n)) for t, (_, n) in zip(beats_s[1:-1].tolist(), names, strict=True)]
    firsts = [index for index, (_, n) in enumerate(names) if n == 1]
    edges_s = [*beats_s[1:][firsts].tolist(), float(beats_s[-1])]
    bars = [Span(a, b, "bar", names[i][0]) for a, b, i in zip(edges_s, edges_s[1:], firsts, strict=False)]
    return _embodied(times_s, hand_m, style, random, beats, bars)


def distract(seed: int, kind: str, duration_s: float = 8.0, fps: float = 30) -> Performance:
    """One of `DISTRACTORS`: what else a conductor's hand does."""
    style, random = Style.of(seed), np.random.default_rng([seed, 3])
    times_s = np.arange(0, duration_s, 1 / fps)
    turn = 2 * np.pi * random.uniform(0.6, 2) * (times_s + 0.05 * _wander(random, times_s, 0.3)[:, 0])
    size_m, ready_m = random.uniform(0.08, 0.2), np.array([0.2, -0.2, 0.3])
    visits: dict[str, list] = {
        "still": [ready_m],
        "page_turn": [[0.25, -0.4, 0.45], [0.05, -0.25, 0.45], [-0.2, -0.4, 0.45], ready_m],
        "cue": [[0.2, 0.1, 0.25], [0.35, -0.05, 0.6], [0.35, -0.05, 0.6], ready_m],
        "scratch": [[0.08, 0.25, 0.05], [0.1, 0.22, 0.05], [0.08, 0.25, 0.05], _AT_REST_M],
    }
    if kind in visits:
        stops = [ready_m]
        arrivals_s = [0.0]
        while arrivals_s[-1] < duration_s:
            stops += [stops[-1], *(visits[kind] + random.normal(0, 0.03 * (kind != "still"), (1, 3)))]
            steps_s = [random.uniform(0.5, 4), *random.uniform(0.35, 0.8, len(visits[kind]))]
            arrivals_s += (arrivals_s[-1] + np.cumsum(steps_s)).tolist()
        phase = np.interp(times_s, arrivals_s, np.arange(len(stops)))
        eased = np.floor(phase) + _ease(phase % 1)
        hand_m = np.column_stack([np.interp(eased, np.arange(len(stops)), c) for c in np.transpose(stops)])
    elif kind == "talk":
        hand_m = ready_m + size_m * _wander(random, times_s, random.uniform(0.5, 1.5))
    else:
        up = np.cos(turn) * random.uniform(0.6, 1.2) if kind == "stir" else 0.1 * np.cos(2 * turn)
        hand_m = ready_m + size_m * np.column_stack([np.sin(turn), up, 0 * turn])
    return _embodied(times_s, hand_m + 0.004 * _wander(random, times_s, 0.4), style, random, [], [])


def _places(metre: str, style: Style, random: np.random.Generator) -> Floats:
    """For each beat: how far out, how high, and how high the hand flies after it."""
    out = np.array(_OUTWARDS[metre], float)
    count = len(out)
    out *= style.width * random.uniform(0.7, 1.3, count)
    up = style.climb * np.linspace(0, 1, count) ** random.uniform(1, 3)
    if style.stroke == "straight":
        up[-1], out[-1] = 1, random.uniform(-0.1, 0.15)
        return np.column_stack([out, up, np.zeros(count)])
    # A longer way across is thrown higher, and the upbeat goes to the top.
    flights = style.rebound * random.uniform(0.75, 1.15, count) * (0.8 + 0.3 * abs(np.roll(out, -1) - out))
    flights = np.minimum(flights + np.maximum(up, np.roll(up, -1)), 0.85)
    flights[-1] = 1
    if count == 2:
        out[1] *= random.uniform(0.3, 1.3)
    return np.column_stack([out, up, flights])


def _strokes(phase: Floats, places: Floats, style: Style) -> tuple[Floats, Floats]:
    beat, part = phase.astype(int), phase % 1
    (out0, up0, top), (out1, up1, _) = places[beat].T, places[beat + 1].T
    if style.stroke == "straight":
        gone = _ease(np.clip((part - style.wait) / (1 - style.wait), 0, 1))
        return out0 + (out1 - out0) * gone, up0 + (up1 - up0) * gone
    if style.stroke == "clipped":
        part = np.interp(part, [0, 0.25, 0.72, 1], [0, 0.47, 0.53, 1])
    rise, fall = (np.sqrt(np.maximum(top - up, 0.01)) for up in (up0, up1))
    # Under gravity the higher side of a throw takes longer.
    crest = (rise / (rise + fall) + 0.5) / 2
    from_top = np.where(part < crest, 1 - part / crest, (part - crest) / (1 - crest))
    drop = np.sin(from_top * np.pi / 2) ** 2 if style.stroke == "round" else from_top**2
    up = np.where(part < crest, up0 + rise**2 * (1 - drop), up1 + fall**2 * (1 - drop))
    # The downstroke is upright, so the upbeat does its travelling early. A bounce carries on outwards.
    gone = np.where(top > 0.92, _ease(np.minimum(part * 1.5, 1)), (part + _ease(part)) / 2)
    swing = np.where(top > 0.92, 0, style.rebound * 0.6 * np.where(out0**2 < 0.01, out1, out0))
    return out0 + (out1 - out0) * gone + swing * np.sin(np.pi * part) ** 2, up


def _embodied(
    times_s: Floats, hand_m: Floats, style: Style, random: np.random.Generator, beats: list, bars: list
) -> Performance:
    """`hand_m` is outwards, up and forwards from between the shoulders."""
    other_m = hand_m * [1, 0.9, 1] if style.mirrors else _AT_REST_M + 0.01 * _wander(random, times_s, 0.3)
    left_m, right_m = (hand_m, other_m) if style.left_handed else (other_m, hand_m)
    # The conductor faces the lens, so their right is the picture's left.
    palms_m = np.stack([left_m * [1, 1, -1], right_m * [-1, 1, -1]], axis=1)
    chest_m = np.outer(style.sway_m * np.sin(times_s * random.uniform(1.5, 3)), [1, 0, 0])
    chest_m = (chest_m + np.array([0, 0, _DISTANCE_M]))[:, None]
    shoulders_m = np.array([[_SHOULDER_M, 0, 0], [-_SHOULDER_M, 0, 0]])
    noise_m = random.normal(0, style.noise_m, (2, *palms_m.shape))
    palms_m, shoulders_m = chest_m + palms_m + noise_m[0], chest_m + shoulders_m + noise_m[1]
    return Performance(times_s, palms_m, shoulders_m, beats, bars, int(not style.left_handed))


def _ease(part: Floats) -> Floats:
    """An arm's reach, which is as smooth as it can be."""
    return part**3 * (10 - 15 * part + 6 * part**2)


def _wander(random: np.random.Generator, times_s: Floats, below_hz: float) -> Floats:
    """Smooth and aimless, of about unit size: shape (times, 3)."""
    rates, starts = random.uniform(0.05, 1, (2, 3, 12)) * 2 * np.pi
    return np.sin(times_s[:, None, None] * rates * below_hz + starts).sum(axis=2) / np.sqrt(6)
