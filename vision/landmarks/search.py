"""Where and when to look for a hand that is not being followed."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from vision.landmarks.body import Body
from vision.landmarks.crop import UP, Crop, Picture
from vision.landmarks.detector import Detector
from vision.landmarks.hand import HandReader, Sighting, palm_crop
from vision.landmarks.network import Network
from vision.landmarks.weights import PALM_DETECTOR

_LONGEST_PAUSE_S = 0.4
_PALMS_TRIED = 2
_UPS = (UP, -UP, 1, -1)
_TILE_SHARE = 0.45


class Search:
    def __init__(self, folder: Path, reader: HandReader) -> None:
        self.network = Network(folder / PALM_DETECTOR)
        self._detect = Detector(self.network, {8: 2, 16: 6}, 0.4)
        self._reader = reader
        self._rounds, self._tiles = count(), count()
        self._since_s: float | None = None
        self._due_s = -math.inf

    def hurry(self) -> None:
        """Search at every look again, for a while."""
        self._since_s, self._due_s = None, -math.inf

    def new_hands(
        self, time_s: float, rgb: Picture, known: Sequence[Sighting], body: Body | None, near: Crop | None
    ) -> Iterator[Sighting]:
        """Hands other than the `known` ones. `near` is where one was last seen.

        Work is done only as hands are asked for, and the longer the search has been in vain, the more
        often it gives none without looking.
        """
        if time_s < self._due_s:
            return
        self._since_s = time_s if self._since_s is None else self._since_s
        self._due_s = time_s + min((time_s - self._since_s) / 6, _LONGEST_PAUSE_S)
        known = list(known)
        for guess in self._guesses(rgb, known, body, near):
            hand = self._reader.discover(rgb, guess, known)
            if hand and self._reader.confirms(rgb, hand, on_arm=bool(body and body.arm_of(hand) is not None)):
                known.append(hand)
                yield hand

    def _guesses(
        self, rgb: Picture, known: Sequence[Sighting], body: Body | None, near: Crop | None
    ) -> Iterator[Crop]:
        for arm in (0, 1):
            if body and body.shows_wrist(arm) and all(body.arm_of(hand) != arm for hand in known):
                yield body.hand_crop(arm)
        turn = next(self._rounds)
        for window in self._windows(rgb, near, turn):
            palms = [p for p in self._detect(rgb, window) if not any(hand.has_palm(p) for hand in known)]
            yield from map(palm_crop, palms[:_PALMS_TRIED])
        if known and not body:
            # From the side, the detector takes two hands for one. The other lies next to it, much alike.
            crop = known[0].crop
            beside = crop.centre + (0.35j, -0.35j)[turn % 2] * crop.up * crop.side_px
            yield Crop(beside, 1.2 * crop.side_px, crop.up)

    def _windows(self, rgb: Picture, near: Crop | None, turn: int) -> Iterator[Crop]:
        # The detector misses a hand at one turn and finds it at the next, so rounds differ.
        whole = Crop.whole(rgb, _UPS[turn % 4])
        # It also sees only 192 pixels, in which a distant hand is a speck, so each round has a close-up.
        if near and turn % 3 != 2 and 4 * near.side_px < whole.side_px:
            yield Crop(near.centre, (3 + turn % 3) * near.side_px, near.up)
            yield whole
        else:
            yield whole
            yield _tile(whole, next(self._tiles))


def _tile(whole: Crop, index: int) -> Crop:
    """One of six that cover the picture, three along its longer side."""
    side_px = _TILE_SHARE * whole.side_px
    reach = whole.centre - complex(side_px, side_px) / 2
    along, across = (0, -1, 1)[index % 3], (1, -1)[index % 2]
    x, y = (along, across) if reach.real >= reach.imag else (across, along)
    return Crop(whole.centre + complex(x * reach.real, y * reach.imag), side_px, _UPS[index // 6 % 4])
