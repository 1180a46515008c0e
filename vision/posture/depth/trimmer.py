"""The step that runs first on every path: follow the playing surface, and trim each frame to the hands."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.frame import DepthFrame, Surface
from vision.posture.depth.eyes import Eyes
from vision.posture.depth.segment.relief import VOID_MM, Relief
from vision.posture.depth.segment.survey import Survey, surveys
from vision.posture.depth.setup_check import check_setup
from vision.posture.depth.trim import trim_all, trim_to

_SOONEST_S, _LATEST_S = 0.2, 8.0
"""While hands are in view, the wait between surveys doubles from the first to the second."""

_EMPTY_S = 0.6
_SWEEP_S = 0.19
_QUICKEST_MM_S = 700.0
_SURE = 4.0
"""The log-odds of a hand at which no other surface need be tried."""


class DepthTrimmer:
    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._survey: Survey | None = None
        self._proven = False
        """Whether a hand has been recognised on the surface."""
        self._disputed = False
        self._sighted = False
        self._last: DepthFrame | None = None
        self._surveyed_s = self._swept_s = -math.inf
        self._wait_s = _SOONEST_S

    def __call__(self, frame: DepthFrame) -> DepthFrame:
        if self._survey and not _holds(self._survey, relief := Relief.of(frame, self._survey.surface)):
            self._survey, self._proven, self._surveyed_s = None, False, -math.inf
        trimmed = self._follow(relief) if self._survey else trim_all(frame)
        if frame.time_s - self._surveyed_s < self._due_s(_has_hands(trimmed)):
            return trimmed
        trimmed = self._survey_again(frame) or trimmed
        self._surveyed_s, self._sighted = frame.time_s, _has_hands(trimmed)
        self._last = trimmed
        return trimmed

    def _follow(self, relief: Relief) -> DepthFrame:
        """Hands are looked for near where they just were, and every so often everywhere."""
        time_s, last, within = relief.frame.time_s, self._last, None
        if last and last.detail and last.camera == relief.frame.camera and time_s - self._swept_s < _SWEEP_S:
            reach_mm = _QUICKEST_MM_S * (time_s - last.time_s)
            size = 2 * math.ceil(max(reach_mm, 1) / relief.mm_per_px / last.detail.block_px) + 1
            near = cv2.dilate(last.detail.exact.view(np.uint8), np.ones((size, size), np.uint8))
            within = replace(last.detail, exact=near.view(bool))
        else:
            self._swept_s = time_s
        self._last = trim_to(relief, self._eyes.forest, within)
        return self._last

    def _due_s(self, sighted: bool) -> float:
        if sighted != self._sighted:
            return _SOONEST_S / 2
        return self._wait_s if sighted and self._proven else _EMPTY_S

    def _survey_again(self, frame: DepthFrame) -> DepthFrame | None:
        """The frame trimmed anew, if the survey changed the surface."""
        handness, survey, trimmed = self._best_survey(frame)
        if self._proven and self._survey:
            if survey is None or handness <= 0:
                self._wait_s = min(2 * self._wait_s, _EMPTY_S * 2)
                return None
            # One odd frame, such as a hand resting on the lid, does not move a proven surface.
            agrees = _holds(self._survey, Relief.of(frame, survey.surface))
            self._wait_s = min(2 * self._wait_s, _LATEST_S) if agrees else _SOONEST_S
            self._disputed = not agrees and not self._disputed
            if self._disputed:
                return None
            if agrees:
                survey = replace(survey, surface=_turned_a_little(self._survey.surface, survey.surface))
                trimmed = trim_to(Relief.of(frame, survey.surface), self._eyes.forest)
        else:
            self._wait_s, self._disputed = _SOONEST_S, False
        self._survey, self._proven = survey, handness > 0
        return trimmed

    def _best_survey(self, frame: DepthFrame) -> tuple[float, Survey | None, DepthFrame]:
        """The surface with the surest hands on it; with none, one that the camera is well placed for."""
        best: tuple[float, Survey | None, DepthFrame] = (-math.inf, None, trim_all(frame))
        for survey in surveys(frame, self._eyes.forest):
            trimmed = trim_to(Relief.of(frame, survey.surface), self._eyes.forest)
            hands = self._eyes.recognise(Relief.of(trimmed, survey.surface))
            handness = sum(max(hand.handness, 0) for hand in hands)
            if not _well_placed(survey.surface):
                handness = handness / 4 - 1
            if handness > best[0]:
                best = (handness, survey, trimmed)
            if handness >= _SURE:
                break
        return best


def _turned_a_little(old: Surface, new: Surface) -> Surface:
    """At a table a survey takes the player's side from the arms, which swing while the player stays put."""
    if np.dot(old.forward, new.forward) < 0.3:
        return new
    forward = 0.8 * np.array(old.forward) + 0.2 * np.array(new.forward)
    forward -= np.dot(forward, new.up) * np.array(new.up)
    return replace(new, forward=tuple((forward / np.linalg.norm(forward)).tolist()))


def _well_placed(surface: Surface) -> bool:
    return check_setup(surface)["setup"] == "ok"


def _has_hands(trimmed: DepthFrame) -> bool:
    return trimmed.detail is not None and bool(trimmed.detail.exact.any())


def _holds(survey: Survey, relief: Relief) -> bool:
    """Whether much of what lay on the surveyed surface is at height 0 here; if not, the camera moved."""
    columns, rows = survey.marks.T
    heights_mm = relief.height_mm.take(rows * relief.frame.camera.width + columns, mode="clip")
    seen = np.count_nonzero(heights_mm > VOID_MM)
    return bool(np.count_nonzero(np.abs(heights_mm) <= 5) >= 0.4 * seen and seen >= 0.2 * len(rows))
