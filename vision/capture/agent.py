"""The agent: a feed of frames, kept connected to a site."""

import logging
import threading
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from websockets import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from vision.analyser import Trimmer
from vision.capture.capturer import Capturer
from vision.capture.feed import Feed
from vision.capture.link import Link
from vision.capture.pairing import Pairing
from vision.capture.spool import Spool
from vision.errors import CamitError

log = logging.getLogger(__name__)

RECONNECT_S = 1.0
MAX_ALONE_S = 10 * 60
"""How long a take goes on without the site. Nobody can press Stop meanwhile."""


class Agent:
    def __init__(
        self, pairing: Pairing, feed: Feed, new_trimmer: Callable[[str], Trimmer], spool: Path
    ) -> None:
        """`new_trimmer` is given the kind of analysis that the site asks for."""
        self._pairing, self._spool = pairing, Spool(spool)
        self._news, self._leaving = threading.Event(), threading.Event()
        self._capturer = Capturer(feed, new_trimmer, self._news)
        self._alone_since_s = time.monotonic()

    def run(self) -> None:
        """Serve the site until `leave` is called. CamitError if the site will have no more of this agent."""
        try:
            explained = False
            while not self._leaving.is_set():
                try:
                    self._visit()
                    explained = False
                except (OSError, WebSocketException) as error:
                    if (
                        isinstance(error, InvalidStatus)
                        and error.response.status_code == HTTPStatus.FORBIDDEN
                    ):
                        raise CamitError("the site no longer knows this camera. Pair it again.") from error
                    if not explained:
                        log.warning(
                            "Cannot reach %s (%s). Trying again until it answers.", self._pairing.site, error
                        )
                    explained = True
                if time.monotonic() - self._alone_since_s > MAX_ALONE_S:
                    self._capturer.stop(f"the site was out of reach for {MAX_ALONE_S // 60} minutes")
                self._leaving.wait(RECONNECT_S)
        finally:
            self._capturer.close()

    def leave(self) -> None:
        self._leaving.set()
        self._news.set()

    def _visit(self) -> None:
        with connect(
            self._pairing.socket_url,
            additional_headers={"Authorization": f"Bearer {self._pairing.token}"},
            ssl=self._pairing.tls,
            compression=None,
            proxy=None,
            ping_interval=5,
            ping_timeout=10,
            close_timeout=1,
        ) as socket:
            log.info("Connected to %s. Takes start and stop from its Play page.", self._pairing.site)
            try:
                Link(socket, self._capturer, self._spool, self._news).serve(self._leaving)
            finally:
                self._alone_since_s = time.monotonic()
                log.info(
                    "Disconnected. Frames dropped so far, all outside takes: %d.", self._capturer.dropped
                )
