"""A take's beats and bars as tables, and its prevailing metre and tempo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from vision.conducting.patterns import OTHER
from vision.conducting.recognition.beats import Stretch
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.templates import MOST_BEATS
from vision.measure.arrays import Floats, Indices

_HELD, _LONGEST_HOLD_S = 1.6, 6.0
"""A beat that lasts this many times as long as its neighbours is a fermata; a longer wait ends the bar."""
_HABIT, _SAME_TEMPO = 1.4, 0.08


@dataclass(frozen=True)
class Timeline:
    """Each array has a row for each beat."""

    times_s: Floats
    lasts_s: Floats
    """Until the next beat; NaN for a fermata and for the last of a stretch."""
    ends_s: Floats
    numbers: Indices
    counts: Indices
    """The beats in its bar."""
    metres: NDArray[np.str_]
    confidences: Floats
    stretches: Indices

    @classmethod
    def of(cls, stretches: Sequence[Stretch], matcher: Matcher) -> "Timeline":
        """Of at least one stretch."""
        names, parts = np.array([each.name for each in matcher.templates]), []
        for index, stretch in enumerate(stretches):
            times_s, known = stretch.times_s, stretch.numbers > 0
            gaps_s = np.diff(times_s)
            usual_s = median_filter(gaps_s, 5, mode="mirror")
            # A beat that is long in every bar is a habit, and counts towards the tempo.
            rows, apart = np.arange(len(gaps_s)), matcher.beats[stretch.views[:-1]] * known[:-1]
            around_s = np.append(gaps_s, np.full(MOST_BEATS, np.inf))
            habit_s = np.minimum(around_s[rows - apart], around_s[rows + apart])
            held = (gaps_s > _HELD * usual_s) & ((gaps_s > _HABIT * habit_s) | (apart == 0))
            lasts_s = np.append(np.where(held, np.nan, gaps_s), np.nan)
            ends_s = times_s + np.append(np.where(gaps_s > _LONGEST_HOLD_S, usual_s, gaps_s), usual_s[-1])
            if index + 1 < len(stretches):
                ends_s[-1] = np.clip(stretches[index + 1].times_s[0], times_s[-1], ends_s[-1])
            counts, metres = (
                matcher.beats[stretch.views] * known,
                np.where(known, names[stretch.views], OTHER),
            )
            sure = (1 - stretch.costs).clip(0, 1)
            parts.append(
                (times_s, lasts_s, ends_s, stretch.numbers, counts, metres, sure, np.full(len(sure), index))
            )
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def bars(self) -> tuple[Indices, Indices]:
        """The first and last rows of each whole bar."""
        firsts = np.flatnonzero(self.numbers == 1)
        lasts = firsts + self.counts[firsts] - 1
        firsts, lasts = firsts[lasts < len(self.numbers)], lasts[lasts < len(self.numbers)]
        whole = (self.stretches[firsts] == self.stretches[lasts]) & (
            self.numbers[lasts] == self.counts[firsts]
        )
        return firsts[whole], lasts[whole]

    def tempi_bpm(self, firsts: Indices, lasts: Indices) -> Floats:
        """The paper's beats over duration, from each first row to its last. Fermatas are left out."""
        sums = np.vstack(
            [[0, 0], np.cumsum(np.c_[~np.isnan(self.lasts_s), np.nan_to_num(self.lasts_s)], axis=0)]
        )
        beats, seconds = (sums[lasts + 1] - sums[firsts]).T
        return 60 * beats / np.where(seconds > 0, seconds, np.nan)

    def local_bpm(self) -> Floats:
        """At each beat, over a bar's worth of beats round it."""
        rows, counts = np.arange(len(self.times_s)), np.where(self.counts, self.counts, 4)
        first, end = (np.searchsorted(self.stretches, self.stretches, side) for side in ("left", "right"))
        firsts = np.maximum(np.minimum(rows - counts // 2, end - 1 - counts), first)
        return self.tempi_bpm(firsts, np.minimum(firsts + counts, end) - 1)

    def metre(self) -> str:
        """The one that lasts longest. A steady beat in no pattern counts for half."""
        names, places = np.unique(self.metres, return_inverse=True)
        seconds = np.bincount(places, np.nan_to_num(self.lasts_s) * self.confidences)
        return str(names[np.argmax(seconds * np.where(names == OTHER, 0.5, 1))])

    def tempo_bpm(self) -> float:
        """The one that lasts longest, fitted to all the beats that keep to it."""
        known = np.flatnonzero(~np.isnan(self.lasts_s))
        logs, seconds = np.log(self.local_bpm()[known]), self.lasts_s[known]
        order = np.argsort(logs)
        totals = np.append(0, np.cumsum(seconds[order]))
        lows, highs = np.searchsorted(logs[order], [logs - _SAME_TEMPO, logs + _SAME_TEMPO])
        most = np.argmax(totals[highs] - totals[lows])
        middle = np.median(logs[order][lows[most] : highs[most]])
        spread = np.median(abs(logs[order][lows[most] : highs[most]] - middle))
        rows = known[abs(logs - middle) <= max(5 * spread, _SAME_TEMPO / 2)]
        # These weights make the mean of successive gaps the slope of the best line through their beats.
        starts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
        lengths = np.repeat(*[np.diff(starts, append=len(rows))] * 2)
        place = np.arange(len(rows)) - np.repeat(starts, np.diff(starts, append=len(rows))) + 1
        weights = place * (lengths + 1 - place) / (lengths + 2)
        return 60 / float(np.average(self.lasts_s[rows], weights=weights))
