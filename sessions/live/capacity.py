"""How much one web process takes on. These limits guard its own cores and memory, so it counts by itself."""

import asyncio
import time

from django.conf import settings

FULL = "the site is watching as many cameras as it can. This one starts by itself when another stops."
BROWSER_PLACES = 2
"""The site finds the hands for a browser's camera. An agent does that itself, and takes one place."""
MAX_SOCKETS_A_USER = 50
MAX_MESSAGES_A_SECOND = 240

_PLACE_FPS = 30
_BURST_S = 2.0
_TRY_ELSEWHERE_AFTER_S = 15


class Place:
    """A camera's share of the process. It is taken for the set-up check, so that Start is never too late."""

    taken = 0

    def __init__(self, size: int = 1) -> None:
        self._size = min(size, settings.LIVE_PLACES)
        self._held = False
        self._refused_at_s: float | None = None

    def take(self, *, insist: bool = False) -> bool:
        """`insist` is for a take that began earlier: it is never turned away."""
        if not self._held and (insist or Place.taken + self._size <= settings.LIVE_PLACES):
            self._held = True
            Place.taken += self._size
        self._refused_at_s = None if self._held else self._refused_at_s or time.monotonic()
        return self._held

    def leave(self) -> None:
        Place.taken -= self._size * self._held
        self._held, self._refused_at_s = False, None

    @property
    def is_awaited(self) -> bool:
        return self._refused_at_s is not None

    @property
    def may_be_elsewhere(self) -> bool:
        """Whether to hang up, so that the camera connects again, perhaps to a process with room."""
        waited_s = time.monotonic() - (self._refused_at_s or time.monotonic())
        return bool(settings.REDIS_URL) and waited_s > _TRY_ELSEWHERE_AFTER_S


class Pace:
    """Holds back a socket's messages. A camera that is catching up may use the places that are free."""

    def __init__(self) -> None:
        self._due_s = 0.0

    async def wait(self, is_frame: bool) -> None:
        fps = _PLACE_FPS * (2 + max(0, settings.LIVE_PLACES - Place.taken))
        now_s = time.monotonic()
        rate = min(fps, MAX_MESSAGES_A_SECOND) if is_frame else MAX_MESSAGES_A_SECOND
        self._due_s = max(self._due_s, now_s - _BURST_S) + 1 / rate
        if self._due_s > now_s:
            await asyncio.sleep(self._due_s - now_s)
