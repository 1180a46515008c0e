"""What happened to the picture as a whole, from each frame to the next."""

from enum import IntEnum

import numpy as np

from vision.movement.blocks import PLAIN, REPLACED, change, compare_blocks
from vision.movement.camera import CameraWatch, View
from vision.movement.picture import Picture

MOST_REPEATS = 4
"""In a row. More are a still scene."""

_LEAST_CHANGE = 0.004
_LONGEST_CADENCE = 25


class Event(IntEnum):
    NONE = 0
    FIRST = 1
    CUT = 2
    LIGHT = 3
    """A flash, or a lamp switched."""
    BLUR = 4
    """The camera moves too fast to be followed."""
    REPEAT = 5


class Scene:
    """Judges from the past alone. `faults.py` has a second look, with hindsight."""

    def __init__(self, time_s: float, picture: Picture) -> None:
        self.event = Event.FIRST
        self.change = self.changed_share = 0.0
        """From the last frame that was not a repeat: see `blocks.change`."""
        self.step = View()
        """The camera's movement since that frame."""
        self.camera = CameraWatch(time_s, picture)
        self.by_row, self.by_column = (np.zeros(side, np.float32) for side in picture.thumbnail.shape)
        self._last = picture
        self._last_change = self._usual_change = 0.0
        self._repeats = 0
        """A bit for each recent frame, the latest lowest."""

    def see(self, time_s: float, picture: Picture) -> None:
        self.change, self.changed_share = change(
            self._last.thumbnail, picture.thumbnail, self.by_column, self.by_row
        )
        repeated = self._is_repeat()
        self._repeats = (self._repeats << 1 | repeated) % 4**_LONGEST_CADENCE
        if repeated:
            self.event, self.step = Event.REPEAT, View()
            return
        before, was_moving = self.camera.view, self.camera.moving or self.event == Event.BLUR
        known = self.camera.follow(time_s, picture)
        self.step, self.event = self.camera.view.since(before), Event.NONE
        if not known and self.changed_share > 0.15:
            self.event = self._upheaval(picture, was_moving)
        if self.event == Event.NONE and not 0.9 < self.camera.gain < 1.1:
            self.event = Event.LIGHT
        if self.event == Event.CUT:
            self.camera, self.step = CameraWatch(time_s, picture), View()
        else:
            self._usual_change += 0.2 * (self.change - self._usual_change)
        self._last, self._last_change = picture, 0 if self.event == Event.CUT else self.change

    def _is_repeat(self) -> bool:
        """A copy that was compressed again is not exact, so a repeat is a sudden lack of change."""
        last, repeats = self._last_change, self._repeats
        if self.change > 0.4 * last or not last or ~repeats % 2**MOST_REPEATS == 0:
            return False
        # Where a movement turns round it slows first.
        if self.change < 0.1 * last and last > max(0.6 * self._usual_change, _LEAST_CHANGE):
            return True
        # A change of frame rate repeats frames in a steady cadence, even when little is moving.
        return any(repeats >> (n - 1) & repeats >> (2 * n - 1) & 1 for n in range(2, _LONGEST_CADENCE + 1))

    def _upheaval(self, picture: Picture, was_moving: bool) -> Event:
        """What it means that much has changed, and that no movement of the camera explains it."""
        # Either picture may be blank, so the one with more detail is the judge.
        pair = self._last.thumbnail, picture.thumbnail
        counts = min(compare_blocks(*pair).counts, compare_blocks(*pair[::-1]).counts, key=lambda n: n[PLAIN])
        replaced = counts[REPLACED] >= 0.6 * (counts.sum() - counts[PLAIN])
        widely = self.changed_share > 0.5 or counts[REPLACED] > 0.15 * counts.sum()
        if replaced and widely and self.change > (2 if was_moving else 3) * self._usual_change:
            return Event.CUT
        return Event.BLUR if was_moving and replaced and widely else Event.NONE
