"""The step that runs first on every path: keep the hands exactly, and the rest only roughly."""

from dataclasses import replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import Detail, Frame
from vision.posture.segment.forest import FOREARM, LEFT, RIGHT, Forest
from vision.posture.segment.regions import HIGHEST_MM, LOWEST_MM
from vision.posture.segment.relief import VOID_MM, Floats, Pixels, Relief
from vision.posture.segment.sightings import Sighting, find_sightings
from vision.posture.segment.survey import Survey, survey

_GRID_MM = 13
_STEP_M = 0.002
_FLOOR_MM = LOWEST_MM - 130
"""Below this no feature can tell a reading from a hole."""

_SOONEST_S, _LATEST_S, _EMPTY_S = 0.25, 8.0, 0.5
"""Surveys follow one another at the first, slowing to the second while hands stay, or the third with none."""


class PostureTrimmer:
    """Follows the playing surface through a recording, and trims each frame to the hands on it."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._survey: Survey | None = None
        self._surveyed_s = -np.inf
        self._wait_s = 0.0
        self._had_hands = False

    def __call__(self, frame: Frame) -> Frame:
        if frame.detail is not None:
            return frame
        relief, keep, margin_px = self._look(frame)
        if self._doubtful(frame.time_s, relief, len(keep) > 0):
            before = self._survey
            self._survey_again(frame, relief)
            if self._survey is not before:
                relief, keep, margin_px = self._look(frame)
        self._had_hands = len(keep) > 0
        return trimmed(frame, relief, keep, margin_px)

    def _look(self, frame: Frame) -> tuple[Relief | None, Pixels, int]:
        if self._survey is None:
            return None, np.zeros((0, 2), np.int32), 0
        relief = Relief.of(frame, self._survey.surface)
        return relief, *worth_keeping(relief, self._forest)

    def _doubtful(self, time_s: float, relief: Relief | None, hands: bool) -> bool:
        if hands != self._had_hands or (relief is not None and self._moved(relief)):
            return True
        return time_s - self._surveyed_s >= (self._wait_s if hands else _EMPTY_S)

    def _moved(self, relief: Relief) -> bool:
        """Whether the camera was knocked: most of what lay on the surface has left it."""
        assert self._survey is not None
        columns, rows = self._survey.marks.T
        heights = relief.height_mm[rows, columns]
        heights = heights[heights > VOID_MM]
        return np.count_nonzero(np.abs(heights) <= 5) < 0.4 * len(heights) or len(heights) < 0.2 * len(rows)

    def _survey_again(self, frame: Frame, relief: Relief | None) -> None:
        old, new = self._survey, survey(frame, self._forest)
        stands = old is not None and relief is not None and old.hands_mm2 > 0 and not self._moved(relief)
        self._surveyed_s = frame.time_s
        self._wait_s = min(2 * self._wait_s, _LATEST_S) if stands else _SOONEST_S
        # A surface that was found with hands on it is not given up for one found with far less.
        if not (stands and old and (new is None or new.hands_mm2 < 0.4 * old.hands_mm2)):
            self._survey = new


def worth_keeping(relief: Relief, forest: Forest) -> tuple[Pixels, int]:
    """Grid points on or near hands and wrists, and the margin in pixels that joins them up."""
    stride = max(round(_GRID_MM / relief.mm_per_px), 1)
    pixels = relief.grid(stride, LOWEST_MM, HIGHEST_MM)
    votes = forest.vote(relief, pixels, trees=3)
    limb = votes[:, LEFT] + votes[:, RIGHT] + votes[:, FOREARM] > 0.25
    pixels, votes = pixels[limb], votes[limb]
    return pixels[_near(relief.places_mm(pixels), find_sightings(relief, pixels, votes, stride))], stride


def _near(places_mm: Floats, sightings: list[Sighting]) -> NDArray[np.bool_]:
    near = np.zeros(len(places_mm), bool)
    for sighting in sightings:
        palm_mm = np.hypot(*(sighting.knuckles_mm - sighting.wrist_mm))
        near |= np.hypot(*(places_mm[:, :2] - sighting.knuckles_mm).T) < 1.6 * max(palm_mm, 65)
    return near


def trimmed(frame: Frame, relief: Relief | None, keep: Pixels, margin_px: int) -> Frame:
    """The frame with exact depth within `margin_px` of `keep`, and one rounded value a block elsewhere."""
    camera = frame.camera
    block = max(round(camera.width / 160), 1)
    step = max(round(_STEP_M / camera.depth_unit_m), 1)
    heights = relief.height_mm if relief else np.zeros(frame.depth.shape, np.int16)
    depth, exact = _trim(frame.depth, heights, keep, margin_px, block, step)
    return replace(
        frame, depth=depth, detail=Detail(block, step, exact), surface=relief.surface if relief else None
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _trim(
    depth: NDArray[np.uint16], heights: NDArray[np.int16], keep: Pixels, margin: int, block: int, step: int
) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
    height, width = depth.shape
    exact = np.zeros((-(-height // block), -(-width // block)), np.bool_)
    for k in range(len(keep)):
        u, v = keep[k, 0], keep[k, 1]
        for j in range(max(v - margin + 1, 0) // block, min(v + margin - 1, height - 1) // block + 1):
            for i in range(max(u - margin + 1, 0) // block, min(u + margin - 1, width - 1) // block + 1):
                exact[j, i] = True
    out = np.empty_like(depth)
    line = np.empty(exact.shape[1] * block, np.uint16)
    most, per_step = 65535 // step, np.float32(1 / step)
    for j in range(exact.shape[0]):
        middle = min(j * block + block // 2, height - 1)
        for i in range(exact.shape[1]):
            u = min(i * block + block // 2, width - 1)
            value = (
                min(int(depth[middle, u] * per_step + 0.5), most) * step
                if heights[middle, u] > _FLOOR_MM
                else 0
            )
            for k in range(block):
                line[np.uint32(i * block + k)] = value
        top, bottom = j * block, min((j + 1) * block, height)
        for v in range(top, bottom):
            row = out[v]
            for u in range(width):
                row[u] = line[u]
        for i in range(exact.shape[1]):
            if exact[j, i]:
                for v in range(top, bottom):
                    for u in range(i * block, min((i + 1) * block, width)):
                        out[v, u] = depth[v, u] if heights[v, u] > _FLOOR_MM else 0
    return out, exact
