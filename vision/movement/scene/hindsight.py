"""An archive's faults with hindsight, as spans."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from vision.measure.arrays import Flags, true_runs
from vision.movement.scene.events import LEAST_JUMP, Event
from vision.results import Span

_JUMP_NEIGHBOURS = 3
_FROZEN_CHANGE = 1e-4


@dataclass
class Timeline:
    """What `Scene` made of each frame."""

    times_s: NDArray[np.float64]
    events: NDArray[np.int64]
    changes: NDArray[np.float64]
    changed_shares: NDArray[np.float64]
    local: Flags

    @property
    def step_s(self) -> float:
        """The usual time between frames; NaN for a single frame."""
        return float(np.median(np.diff(self.times_s))) if len(self.times_s) > 1 else np.nan

    def runs(self, flags: Flags, bridge_s: float = 0) -> list[tuple[int, int]]:
        """The first frame of each run and the one after its last. Runs less than `bridge_s` apart are one."""
        starts, stops = true_runs(flags).T
        apart = self.times_s[starts[1:]] - self.times_s[stops[:-1]] >= bridge_s
        starts, stops = np.r_[starts[:1], starts[1:][apart]], np.r_[stops[:-1][apart], stops[-1:]]
        return list(zip(starts.tolist(), stops.tolist(), strict=True))

    def spans(self, flags: Flags, track: str, label: str, bridge_s: float = 0) -> list[Span]:
        edges_s = np.append(self.times_s, self.times_s[-1] + np.nan_to_num(self.step_s))
        return [
            Span(float(edges_s[a]), float(edges_s[b]), track, label) for a, b in self.runs(flags, bridge_s)
        ]

    def stops(self) -> list[tuple[int, int]]:
        """The runs that were taken for repeats, but were only a lull."""
        repeats, stops = self.events == Event.REPEAT, []
        for start, stop in self.runs(repeats):
            if stop < len(repeats):
                during, after = self.changes[start:stop].max(), self.changes[stop]
                alone = repeats[max(start - 30, 0) : stop + 30].sum() == stop - start
                stayed_still = stop > start + 1 and after <= 2 * during
                if stayed_still or (alone and during > 0.02 * min(self.changes[start - 1], after)):
                    stops.append((start, stop))
        return stops

    def missed_repeats(self) -> list[int]:
        """Those that came before there was a past to judge by. They count only among other repeats."""
        changes = np.pad(self.changes, 1, constant_values=np.inf)
        changes[1] = np.inf
        dips = (self.changes < 0.15 * np.minimum(changes[:-2], changes[2:])) & (self.events == Event.NONE)
        return np.flatnonzero(dips & maximum_filter1d(self.events == Event.REPEAT, 31)).tolist()

    def jumps(self) -> list[int]:
        """Cuts within one view, which show only as one frame that changes far more than those round it."""
        shown = np.flatnonzero(self.events != Event.REPEAT)
        changes = self.changes[shown]
        around = np.pad(changes, _JUMP_NEIGHBOURS)
        most = maximum_filter1d(around, _JUMP_NEIGHBOURS)
        before, after = most[1 : len(changes) + 1], most[_JUMP_NEIGHBOURS + 2 :][: len(changes)]
        # Something that appears in a scene where nothing else ever moves is an event, not a cut.
        sudden = (changes > 4 * np.maximum(before, after)) & (np.maximum(before, after) > 0.003 * changes)
        sudden &= (self.changed_shares[shown] > LEAST_JUMP) & (self.events[shown] == Event.NONE)
        sudden &= ~self.local[shown]
        sudden[:_JUMP_NEIGHBOURS] = False
        return shown[sudden].tolist()

    def frozen_before(self, index: int) -> int:
        """The first of the frames up to `index` that did not change at all."""
        while index > 1 and self.changes[index - 1] < _FROZEN_CHANGE:
            index -= 1
        return index

    def uneven(self) -> Flags:
        """Frames that last more than a quarter longer or shorter than most."""
        steps_s = np.diff(self.times_s)
        return np.append(abs(steps_s - self.step_s) > self.step_s / 4, False)

    def camera_spans(self, middles: NDArray, zooms: NDArray[np.float64], width: int) -> list[Span]:
        """`middles` is where the middle of the picture is in the shot's first frame."""
        fresh = np.isin(self.events, (Event.FIRST, Event.CUT))
        seconds = np.diff(self.times_s, prepend=self.times_s[0] - 1)
        spans = []
        for label, steps in (
            ("pan", np.diff(middles, prepend=middles[0]) * zooms / width),
            ("zoom", np.diff(np.log(zooms), prepend=0).astype(complex)),
        ):
            steps[fresh] = 0
            # In widths, or in factors of e, a second.
            speeds = abs(uniform_filter1d(steps, 5)) / uniform_filter1d(seconds, 5)
            flags = (speeds > 0.005) & (steps != 0) | (self.events == Event.BLUR) & (label == "pan")
            for start, stop in self.runs(flags, 0.5):
                if abs(steps[start:stop].cumsum()).max() > 0.012 or Event.BLUR in self.events[start:stop]:
                    start_s, end_s = self.times_s[[max(start - 1, 0), stop - 1]].tolist()
                    spans.append(Span(start_s, end_s, "camera", label))
        return spans
