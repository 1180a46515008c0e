"""The pages that watch a paired camera.

Pages and agents may be in different processes, so each knows of the other only by leases that run out.
"""

import time
from typing import NamedTuple

WATCH_EVERY_S = 2.0
WATCH_LASTS_S = 3 * WATCH_EVERY_S
UNWATCHED_TAKE_S = 60
"""A take that has no page, or no pictures from its page, ends after this long."""


class Lease(NamedTuple):
    """A page's wish to see the camera."""

    until_s: float
    student_id: str
    kind: str


class Watchers:
    def __init__(self) -> None:
        self._leases: dict[str, Lease] = {}
        self._watched_at_s = time.monotonic()

    def renew(self, page: str, student_id: str, kind: str) -> None:
        self._leases[page] = Lease(time.monotonic() + WATCH_LASTS_S, student_id, kind)

    def remove(self, page: str) -> None:
        self._leases.pop(page, None)

    def drop_silent(self) -> None:
        now_s = time.monotonic()
        self._leases = {page: lease for page, lease in self._leases.items() if lease.until_s > now_s}
        if self._leases:
            self._watched_at_s = now_s

    @property
    def newest(self) -> Lease | None:
        """The set-up check is for its kind of practice and its student, whose taught view it knows."""
        return next(reversed(self._leases.values()), None)

    @property
    def are_long_gone(self) -> bool:
        return time.monotonic() - self._watched_at_s > UNWATCHED_TAKE_S
