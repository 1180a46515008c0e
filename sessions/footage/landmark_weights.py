"""The landmark models' weights, fetched aside on first need so that no request and no worker waits."""

import math
import threading
import time

from vision.errors import CamitError
from vision.landmarks.weights import ensure_weights, weights_ready

_RETRY_S = 30.0
_QUICK_ANSWER_S = 0.5


class _Fetch:
    def __init__(self) -> None:
        self.problem: str | None = None
        self._lock = threading.Lock()
        self._thread = threading.Thread()
        self._ended_s = -math.inf

    def urge(self) -> None:
        with self._lock:
            if not self._thread.is_alive() and time.monotonic() - self._ended_s > _RETRY_S:
                self._thread = threading.Thread(target=self._run, name="hand-models", daemon=True)
                self._thread.start()
                self._thread.join(_QUICK_ANSWER_S)

    def _run(self) -> None:
        try:
            ensure_weights()
            self.problem = None
        except CamitError as error:
            self.problem, self._ended_s = str(error), time.monotonic()


_fetch = _Fetch()


def at_hand() -> bool:
    """False while they are on their way. CamitError, which says how to mend it, if the last try failed."""
    if not weights_ready():
        _fetch.urge()
    if weights_ready():
        return True
    if _fetch.problem:
        raise CamitError(_fetch.problem)
    return False
