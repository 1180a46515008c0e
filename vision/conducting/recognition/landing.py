"""When the hand lands on a beat, to a fraction of a frame."""

import numpy as np
from numba import njit

from vision.measure.arrays import Floats

DOWN = np.array([0.0, -1.0, 0.0])


def landings(points: Floats, directions: Floats, windows: Floats) -> tuple[Floats, Floats, Floats]:
    """For each beat: the step at which the hand turns, how far it came, and how far it goes back.

    The turn is the hand's furthest reach in the beat's direction. A row of `windows` holds four steps: the
    turn is sought between the inner two, and the strokes to and from it between the outer two.
    """
    found = np.empty((3, len(windows)))
    steps = np.sort(np.clip(np.rint(windows), 0, len(points) - 1), axis=1).astype(np.int64, order="C")
    _land(points, np.array(directions, order="C"), steps, found)
    return found[0], found[1], found[2]


@njit(cache=True, nogil=True)
def _land(points: Floats, directions: Floats, windows: np.ndarray, found: Floats) -> None:
    for beat in range(len(windows)):
        start, low, high, end = windows[beat, 0], windows[beat, 1], windows[beat, 2], windows[beat, 3]
        away, before, after = np.zeros(end - start + 1), np.empty(end - start + 1), np.empty(end - start + 1)
        for step in range(len(away)):
            for axis in range(3):
                away[step] -= points[start + step, axis] * directions[beat, axis]
            before[step] = max(away[step], before[step - 1]) if step else away[step]
        turn, best = low - start, -1.0
        for step in range(len(away) - 1, -1, -1):
            after[step] = max(away[step], after[step + 1]) if step < end - start else away[step]
            came, goes = before[step] - away[step], after[step] - away[step]
            # The most prominent dip, not the lowest, as beats may climb. The last beat has no rebound.
            prominence = (came + 1e-3 * goes) * (goes + 0.03 * came)
            dips = away[step] <= min(away[max(step - 1, 0)], away[min(step + 1, end - start)])
            if low <= start + step <= high and dips and prominence > best:
                turn, best = step, prominence
        came, goes = (before[turn] - away[turn]) * (best >= 0), (after[turn] - away[turn]) * (best >= 0)
        near, far = _crossing(away, turn, -1, 0.1 * came), _crossing(away, turn, -1, 0.3 * came)
        # A hand that creeps the last of the way has arrived already.
        near = min(near, far + 2 * (far - _crossing(away, turn, -1, 0.5 * came)))
        # Half way between coming and going, unless the hand waits there: then the beat is its arrival.
        middle = (_crossing(away, turn, -1, 0.1 * came) + _crossing(away, turn, 1, 0.1 * goes)) / 2
        found[0, beat] = start + min(middle, near + 1.4 * (near - far))
        found[1, beat], found[2, beat] = came, goes


@njit(cache=True, nogil=True, inline="always")
def _crossing(away: Floats, turn: int, way: int, by: float) -> float:
    """Where the hand is first `by` away from the turn, going that way in time."""
    level, step = away[turn] + by, turn
    while by > 0 and 0 <= step + way < len(away):
        if away[step + way] >= level > away[step]:
            return step + way * (level - away[step]) / (away[step + way] - away[step])
        step += way
    return float(turn)
