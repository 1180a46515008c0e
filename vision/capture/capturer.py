"""The thread that turns a feed into packets. It never waits for the network."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing

from vision.analyser import Trimmer
from vision.capture.feed import Feed
from vision.capture.packer import Packer
from vision.capture.protocol import MAX_TAKE_S
from vision.capture.spool import SpooledTake
from vision.errors import CamitError

log = logging.getLogger(__name__)

_RETRY_S = 2.0
_REWIND_S = 0.1

_Order = tuple[SpooledTake | None, str]
"""The take to fill, or none for the set-up check, and the kind of analysis."""


class Capturer:
    """Keeps the camera open only while a page is watching or a take is running.

    A take's packets go to the spool, so none is dropped. Those of the set-up check wait in a queue of two.
    """

    def __init__(self, feed: Feed, new_trimmer: Callable[[str], Trimmer], news: threading.Event) -> None:
        self.feed = feed
        self.previews: deque[tuple[str, Packer, bytes]] = deque(maxlen=2)
        self.dropped = 0
        """Frames of the set-up check that the site was too slow for."""
        self.problem: str | None = None
        self._new_trimmer, self._news = new_trimmer, news
        self._watched_for: str | None = None
        self._recording: tuple[SpooledTake, str] | None = None
        self._orders, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    def watch(self, kind: str | None) -> None:
        """The kind of analysis to trim the set-up check for, or None if no page is watching."""
        self._watched_for = kind
        self._orders.set()

    def record(self, take: SpooledTake, kind: str) -> None:
        self.stop()
        self._recording = take, kind
        self._orders.set()

    def stop(self, problem: str | None = None) -> None:
        if recording := self._recording:
            recording[0].end(problem)

    def close(self) -> None:
        self.stop()
        self._closed.set()
        self.watch(None)
        self._thread.join(_RETRY_S)

    def _wanted(self) -> _Order | None:
        recording, kind = self._recording, self._watched_for
        if recording and not recording[0].ended:
            return recording
        return (None, kind) if kind else None

    def _run(self) -> None:
        while not self._closed.is_set():
            if not (order := self._wanted()):
                self._orders.wait()
                self._orders.clear()
                continue
            try:
                self._capture(order)
            except Exception as error:
                # Whatever went wrong, the page must be told, and what was captured must be delivered.
                if str(error) != self.problem:
                    log.warning("%s", error, exc_info=not isinstance(error, CamitError | OSError))
                self.stop(str(error))
                self.problem = str(error)
                self._news.set()
                self._closed.wait(_RETRY_S)

    def _capture(self, order: _Order) -> None:
        take, kind = order
        packer = Packer(self._new_trimmer(kind))
        with closing(self.feed.by_kind.get(kind, self.feed).frames()) as frames:
            for frame in frames:
                self.problem = None
                if (wanted := self._wanted()) != (take, kind):
                    if wanted is None or self.feed.rewinds:
                        return
                    # A camera stays open across Start and Stop: opening one takes a second or so.
                    take, kind = wanted
                    packer = Packer(self._new_trimmer(kind))
                self._keep(kind, packer, packer.pack(frame), take)
                self._news.set()
        if take:
            take.end()
            self._news.set()
        self._closed.wait(_REWIND_S)

    def _keep(self, kind: str, packer: Packer, packet: bytes, take: SpooledTake | None) -> None:
        if take is None:
            self.dropped += len(self.previews) == self.previews.maxlen
            self.previews.append((kind, packer, packet))
        elif packer.time_s > MAX_TAKE_S:
            take.end(f"a take lasts {MAX_TAKE_S // 3600} hours at most")
        else:
            take.append(packet)
