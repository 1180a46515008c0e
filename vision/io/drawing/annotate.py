"""Outlines and words, drawn into a picture for a video that is watched away from the site."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]
WHITE = (255, 255, 255)
GROUND = (24, 29, 40)
"""Behind every picture that we draw."""

_LEAST_WIDTH_PX = 640
_ROW_PX = 36
_TEXT_PX = 19
_TURNS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}
_FONT = cv2.FontFace("sans")


@dataclass(frozen=True)
class Notes:
    """What goes over one frame."""

    size: tuple[int, int]
    """Of the frame in whose pixels the outlines are."""
    turn: int
    """Quarter turns clockwise."""
    outlines: Sequence[tuple[list[list[int]], Colour]]
    captions: Sequence[tuple[str, Colour]]
    """Side by side under the picture."""
    footer: str


def annotated_size(width: int, height: int, turn: int) -> tuple[int, int]:
    across, down = (height, width) if turn % 2 else (width, height)
    return max(across, _LEAST_WIDTH_PX), down + 2 * _ROW_PX


def annotate(rgb: NDArray[np.uint8], notes: Notes, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The picture with its notes, fitted into `size`, as the turn may change on the way. Draws on `rgb`."""
    scale = np.divide(rgb.shape[1::-1], np.maximum(notes.size, 1))
    for points, colour in notes.outlines:
        line = [np.rint(np.multiply(points, scale)).astype(np.int32)]
        # A dark edge under the colour keeps the line clear on white keys.
        cv2.polylines(rgb, line, True, GROUND, 4, cv2.LINE_AA)
        cv2.polylines(rgb, line, True, colour, 2, cv2.LINE_AA)
    turned: NDArray = cv2.rotate(rgb, _TURNS[notes.turn % 4]) if notes.turn % 4 else rgb
    width, height = size[0], size[1] - 2 * _ROW_PX
    if (fit := min(width / turned.shape[1], height / turned.shape[0])) < 1:
        turned = cv2.resize(turned, (int(turned.shape[1] * fit), int(turned.shape[0] * fit)))
    sheet = np.empty((size[1], width, 3), np.uint8)
    cv2.rectangle(sheet, (0, 0), size, GROUND, cv2.FILLED)
    left, top = (width - turned.shape[1]) // 2, (height - turned.shape[0]) // 2
    sheet[top : top + turned.shape[0], left : left + turned.shape[1]] = turned
    for index, (text, colour) in enumerate(notes.captions):
        room_px = width // len(notes.captions)
        _write(sheet, text, colour, index * room_px, height, room_px)
    _write(sheet, notes.footer, (201, 206, 222), 0, height + _ROW_PX, width)
    return sheet


def name_tag(rgb: NDArray[np.uint8], text: str, colour: Colour, corner: tuple[float, float]) -> None:
    """Write a name above a box's top left corner, which is in shares of the picture's width and height."""
    size_px = max(rgb.shape[1] // 55, 11)
    width_px = cv2.getTextSize((0, 0), text, (0, 0), _FONT, size_px, 500)[2] + 6
    left, bottom = round(corner[0] * rgb.shape[1]), max(round(corner[1] * rgb.shape[0]), size_px + 6)
    cv2.rectangle(rgb, (left, bottom - size_px - 6), (left + width_px, bottom), colour, cv2.FILLED)
    cv2.putText(rgb, text, (left + 3, bottom - 5), GROUND, _FONT, size_px, 500)


def _write(sheet: NDArray, text: str, colour: Colour, left: int, top: int, room_px: int) -> None:
    """Smaller if need be, as a line that wrapped would run into the next."""
    margin_px, text = 12, " ".join(text.split())
    if not text:
        return
    wanted_px = cv2.getTextSize((0, 0), text, (0, 0), _FONT, _TEXT_PX, 500)[2]
    size_px = max(min(_TEXT_PX, _TEXT_PX * (room_px - 2 * margin_px) // max(wanted_px, 1)), 6)
    cv2.putText(sheet, text, (left + margin_px, top + 25), colour, _FONT, size_px, 500)
