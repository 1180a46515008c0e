"""A player's two hands through a recording."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frame import SIDES
from vision.landmarks.body import Body, BodyTracker
from vision.landmarks.crop import Crop, Picture
from vision.landmarks.hand import HandReader, Sighting
from vision.landmarks.search import Search
from vision.landmarks.track import Track, by_side, stranger
from vision.landmarks.weights import ensure_weights

_BODY_EVERY_S = 0.45
_REMEMBER_S = 0.5
_MAX_SURPRISE = 0.3
# Work is counted in runs of the small hand model, not by the clock, so a recording always gives one answer.
_WORK_PER_LOOK = 4.0
_MAX_WORK_SAVED = 60.0


@dataclass(frozen=True)
class Hands:
    """What one picture shows of the player's hands. Both dicts have "left" and "right"; None is not seen."""

    landmarks: dict[str, NDArray[np.float32] | None]
    """Shape (21, 3), in MediaPipe's order: x, y, and depth behind the wrist, all in pixels."""
    elbows: dict[str, NDArray[np.float32] | None]
    """Shape (2,): x and y in pixels, measured within the last half second."""

    def __getitem__(self, side: str) -> NDArray[np.float32] | None:
        return self.landmarks[side]


class HandTracker:
    """One for each recording, fed pictures in order of time. Making one fetches the weights if need be.

    A mirrored left hand is a right hand in every pixel, so the caller must say if pictures are `mirrored`.
    """

    def __init__(self, *, mirrored: bool = False) -> None:
        folder = ensure_weights()
        self._reader = HandReader(folder)
        self._search = Search(folder, self._reader)
        self._bodies = BodyTracker()
        self._sides = SIDES[::-1] if mirrored else SIDES
        self._tracks: list[Track] = []
        self._last_crop: Crop | None = None
        self._body: Body | None = None
        self._body_s = self._look_s = -math.inf
        self._allowance = _MAX_WORK_SAVED / 2

    @property
    def work(self) -> float:
        """The cost of finding and following hands so far, in runs of the small hand model."""
        small, large = self._reader.networks
        return small.runs + 2 * large.runs + 2.4 * self._search.network.runs

    def track(self, time_s: float, rgb: Picture) -> Hands:
        """The hands in an RGB picture of shape (height, width, 3)."""
        self._allowance = min(self._allowance + _WORK_PER_LOOK, self.work + _MAX_WORK_SAVED)
        if body_due := time_s - self._body_s >= _BODY_EVERY_S:
            self._body, self._body_s = self._bodies.track(time_s, rgb), time_s
        seen = self._follow(time_s, rgb)
        if len(seen) == 2:
            self._search.hurry()
        elif self.work < self._allowance:
            self._find(time_s, rgb, seen)
        # Tracks that are lost are kept a moment, in case their hands were only blurred or covered.
        lost = [track for track in self._tracks if track not in seen and time_s - track.seen_s < _REMEMBER_S]
        lost = lost[: 2 - len(seen)]
        for track, hand in seen.items():
            if body_due or track.seen_s != self._look_s:
                track.join(self._body, hand)
            track.move(time_s, rgb, hand, lost)
        if extra := stranger(list(seen)):
            del seen[extra]
        self._tracks, self._look_s = [*seen, *lost], time_s
        if seen:
            self._last_crop = self._tracks[0].crop
        hands = Hands(dict.fromkeys(SIDES), dict.fromkeys(SIDES))
        for side, named in zip(self._sides, by_side(list(seen), lost), strict=True):
            if named:
                hands.landmarks[side], hands.elbows[side] = named.hand.landmarks, named.elbow
        return hands

    def _follow(self, time_s: float, rgb: Picture) -> dict[Track, Sighting]:
        seen = {}
        for track in self._tracks:
            thorough = track.seen_s == self._look_s and self.work < self._allowance
            if hand := self._reader.follow(rgb, track.expected(rgb), thorough=thorough):
                seen[track] = hand
        if len(seen) == 2 and Sighting.is_same_hand(*seen.values()):
            # One hand has covered the other, and both crops have settled on it.
            del seen[max(seen, key=lambda track: track.surprise(seen[track]))]
        return seen

    def _find(self, time_s: float, rgb: Picture, seen: dict[Track, Sighting]) -> None:
        for hand in self._search.new_hands(time_s, rgb, list(seen.values()), self._body, self._last_crop):
            lost = [t for t in self._tracks if t not in seen and t.surprise(hand) <= _MAX_SURPRISE]
            seen[lost[0] if lost else Track(hand, time_s, hand.crop)] = hand
            if len(seen) == 2:
                return
            self._search.hurry()
