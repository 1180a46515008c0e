"""Verdicts that follow a real change at once and do not flicker. Only the past is used."""

import math

import numpy as np

from vision.posture.sight import Floats

_DOUBT = 0.1
"""A rival must lead by more than this chance to gather any evidence."""

_DWELL_S = 0.5
_FORGET_S = 0.5


class SteadyVerdict:
    """Page's cumulative-sum test, run for each rival of the present verdict."""

    def __init__(self, proof_s: float = 0.1, silence: int | None = None) -> None:
        """A change needs `proof_s` of complete certainty, and longer of less.

        The first verdict comes at once, unless there is a label that says nothing, `silence`, to begin with.
        """
        self._proof_s, self._silence = proof_s, silence
        self._verdict = 0
        self._evidence_s = np.zeros(0)
        self._time_s = self._changed_s = -math.inf

    def update(self, time_s: float, chances: Floats) -> int:
        """The index of the label to show."""
        step_s, self._time_s = time_s - self._time_s, time_s
        if step_s > _FORGET_S + self._proof_s:
            self._verdict = int(chances.argmax()) if self._silence is None else self._silence
            self._evidence_s = np.zeros(len(chances))
            return self._verdict
        # The cap keeps one stray frame from deciding, however slow the camera.
        gained_s = (chances - chances[self._verdict] - _DOUBT) * min(step_s, 0.9 * self._proof_s)
        self._evidence_s = np.clip(self._evidence_s + gained_s, 0, 1.5 * self._proof_s)
        if self._evidence_s.max() >= self._proof_s and time_s - self._changed_s >= _DWELL_S:
            self._verdict, self._changed_s = int(self._evidence_s.argmax()), time_s
            self._evidence_s[:] = 0
        return self._verdict
