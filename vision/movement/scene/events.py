"""What happened to the picture as a whole, from each frame to the next."""

from collections import deque
from enum import IntEnum

import cv2
import numpy as np

from vision.movement.picture import Grey, Picture, tones_apart
from vision.movement.scene.blocks import PLAIN, REPLACED, STILL, change, compare_blocks
from vision.movement.scene.camera import CameraWatch, View
from vision.movement.scene.dissolves import DISSOLVE_FRAMES, EndedDissolves, is_dissolving

MOST_REPEATS = 4
"""In a row. More are a still scene."""
LEAST_JUMP = 0.03
"""Of the picture's pixels."""

_LEAST_CHANGE = 0.004
_LONGEST_CADENCE = 25
_LEFT_ALONE, _LEFT_STILL = 0.12, 0.08
"""Shares of the picture that an object leaves: unchanged, and with its detail in place. A logo is less."""
_NEW_TONES = 0.25


class Event(IntEnum):
    NONE = 0
    FIRST = 1
    CUT = 2
    LIGHT = 3
    """A flash, or a lamp switched."""
    BLUR = 4
    """The camera moves too fast to be followed."""
    REPEAT = 5
    DISSOLVE = 6
    """Or a fade."""


class Scene:
    """Judges from the past alone. `hindsight.py` has a second look."""

    def __init__(self, time_s: float, picture: Picture) -> None:
        self.event = Event.FIRST
        self.change = self.changed_share = 0.0
        """From the last frame that was not a repeat: see `blocks.change`."""
        self.local = False
        """Whether the change leapt in only a part of the picture. A jump in time moves everybody."""
        self.step = View()
        """The camera's movement since that frame."""
        self.camera = CameraWatch(time_s, picture)
        self.dissolves_s: list[tuple[float, float]] = []
        """For each `Event.DISSOLVE`, about when it began and ends. That is known only late."""
        self._ended = EndedDissolves(time_s)
        self.profile = np.zeros(sum(picture.thumbnail.shape), np.float32)
        self._last_profile = self.profile.copy()
        self._shown = deque([picture.thumbnail], DISSOLVE_FRAMES)
        self._changes = deque([0.0], 2)
        self._usual_change = self._resting_change = 0.0
        self._seen = 0
        self._repeats = 0
        """A bit for each recent frame, the latest lowest."""

    def see(self, time_s: float, picture: Picture) -> None:
        self.change, self.changed_share = change(self._shown[-1], picture.thumbnail, self.profile)
        repeated = self._is_repeat()
        self._repeats = (self._repeats << 1 | repeated) % 4**_LONGEST_CADENCE
        if repeated:
            self.event, self.step = Event.REPEAT, View()
            return
        leapt = self.change > 2 * self._changes[-1]
        self.local = (leapt and self.changed_share > LEAST_JUMP) and (
            self._carried_on(picture.thumbnail.shape[1]) >= 0.6
            or _appeared(self._shown[-1], picture.thumbnail)
        )
        self._last_profile[:] = self.profile
        before, was_followed = self.camera.view, self.camera.moving
        was_moving = was_followed or self.event == Event.BLUR
        known = self.camera.follow(time_s, picture, self.change > 1.5 * max(self._changes) + 0.02)
        self.step, self.event = self.camera.view.since(before), Event.NONE
        if not known and self.changed_share > 0.15:
            self.event = self._upheaval(picture, was_moving)
        if self.event == Event.NONE and was_followed and not known:
            self.event = Event.BLUR
        if self.event == Event.NONE and not 0.9 < self.camera.gain < 1.1:
            self.event = Event.LIGHT
        if self.event in (Event.NONE, Event.LIGHT) and not self.camera.moving and self._dissolves(picture):
            self.event = Event.DISSOLVE
            self.dissolves_s.append((time_s, time_s))
        if self.event != Event.CUT and (began_s := self._ended.began_s(time_s, picture)) is not None:
            # Its first and last fifth or so do not show.
            self.event, margin_s = Event.DISSOLVE, (time_s - began_s) / 3
            self.dissolves_s.append((began_s - margin_s, time_s + margin_s))
        if self.event == Event.CUT:
            self._ended = EndedDissolves(time_s)
            self.camera, self.step = CameraWatch(time_s, picture), View()
        elif self.event != Event.LIGHT:
            self._usual_change += 0.2 * (self.change - self._usual_change)
            self._changes.append(self.change)
            if not self.camera.moving:
                self._resting_change += 0.2 * (self.change - self._resting_change)
        self._shown.append(picture.thumbnail)

    def _carried_on(self, width: int) -> float:
        """The share of the last frame's movement that did not leap, by columns or by rows.

        Squares favour the performers over the grain.
        """
        weights = self._last_profile**2
        usual = weights * (self.profile < 1.4 * self._last_profile)
        return max(float(usual[axis].sum() / (weights[axis].sum() + 1)) for axis in np.s_[:width, width:])

    def _is_repeat(self) -> bool:
        """A copy that was compressed again is not exact, so a repeat is a sudden lack of change."""
        # One frame's change may be a jump, or the compression starting afresh.
        last, repeats = min(self._changes), self._repeats
        if self.change > 0.4 * last or not last or ~repeats % 2**MOST_REPEATS == 0:
            return False
        # Where a movement turns round it slows first.
        sudden = self.change < 0.1 * last and last > max(0.5 * self._usual_change, _LEAST_CHANGE)
        # The end of a pan is as sudden, but the performers go on moving.
        if sudden and (
            not self.camera.moving or self.change < max(0.25 * self._resting_change, 0.003 * last)
        ):
            return True
        # A change of frame rate repeats frames in a steady cadence, even when little is moving.
        return any(repeats >> (n - 1) & repeats >> (2 * n - 1) & 1 for n in range(2, _LONGEST_CADENCE + 1))

    def _upheaval(self, picture: Picture, was_moving: bool) -> Event:
        """What it means that much has changed, and that no movement of the camera explains it."""
        if not was_moving and self.change <= 3 * self._usual_change:
            return Event.NONE
        # Either picture may be blank, so the one with more detail is the judge.
        pair = self._shown[-1], picture.thumbnail
        counts = min(compare_blocks(*pair).counts, compare_blocks(*pair[::-1]).counts, key=lambda n: n[PLAIN])
        replaced = counts[REPLACED] >= 0.6 * (counts.sum() - counts[PLAIN])
        widely = self.changed_share > 0.5 or counts[REPLACED] > 0.15 * counts.sum()
        if not (replaced and widely) or _appeared(*pair):
            return Event.NONE
        # A jolt of the camera replaces the detail too, but leaves light and dark about where they were.
        if was_moving:
            unlike = cv2.matchTemplate(*pair, cv2.TM_CCOEFF_NORMED)[0, 0] < 0.6
            return Event.CUT if unlike and self.change > 2 * self._usual_change else Event.BLUR
        return Event.CUT

    def _dissolves(self, picture: Picture) -> bool:
        self._seen += 1
        if self.change < 0.2 or len(self._shown) < DISSOLVE_FRAMES or self._seen % (DISSOLVE_FRAMES // 2):
            return False
        return is_dissolving(self._shown[0], self._shown[DISSOLVE_FRAMES // 2], picture.thumbnail)


def _appeared(old: Grey, new: Grey) -> bool:
    """Whether something came or went in one part of an unchanged view, such as a caption or a passer-by.

    A cut leaves no such rest. A jump in time does, but it only moves what was there, so the tones stay.
    """
    changed = np.nonzero(cv2.absdiff(old, new) > 8)
    if not len(changed[0]):
        return False
    # Without the few changes that the performers make elsewhere.
    part = tuple(slice(*np.quantile(axis, [0.04, 0.96]).astype(int) + np.array([0, 1])) for axis in changed)
    if (
        old[part].size > 0.92**2 * (1 - _LEFT_ALONE) * old.size
        or tones_apart(old[part], new[part]) < _NEW_TONES
    ):
        return False
    counts = compare_blocks(old, new).counts
    return bool(counts[STILL] > _LEFT_STILL * counts.sum())
