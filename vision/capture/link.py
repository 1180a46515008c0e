"""One connection from an agent to its site."""

import json
import threading
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from itertools import islice
from typing import Any

from websockets import ConnectionClosed
from websockets.sync.client import ClientConnection

from vision.capture.capturer import Capturer
from vision.capture.packer import Packer
from vision.capture.protocol import VERSION, WINDOW_PACKETS
from vision.capture.spool import Spool, SpooledTake
from vision.errors import CamitError, InputError
from vision.io.packets.recording import read_packets


class Link:
    """Obeys the site, and sends it the oldest undelivered take or else the set-up check.

    A running take is sent from the spool like any other, so catching up after an outage is no special case.
    """

    def __init__(
        self, socket: ClientConnection, capturer: Capturer, spool: Spool, news: threading.Event
    ) -> None:
        self._socket, self._capturer, self._spool, self._news = socket, capturer, spool, news
        self._inbox: deque[str | bytes | None] = deque()
        self._unanswered = 0
        self._told_problem: str | None = None
        self._open: SpooledTake | Packer | None = None
        self._unsent: Generator[bytes, None, None] | None = None
        self._sent = self._told_count = 0

    def serve(self, leaving: threading.Event) -> None:
        """Return when the connection ends, or `leaving` is set."""
        threading.Thread(target=self._listen, name="listen", daemon=True).start()
        takes = [take.id for take in self._spool.takes]
        try:
            self._say("hello", version=VERSION, simulated=self._capturer.feed.simulated, takes=takes)
            while not leaving.is_set():
                # A failed send needs no answer: the site's last words, and then the end, are in the inbox.
                with suppress(ConnectionClosed):
                    self._send_what_is_due()
                # Not for ever: on Windows a wait without a limit is deaf to Ctrl+C.
                self._news.wait(1)
                self._news.clear()
                while self._inbox:
                    if (message := self._inbox.popleft()) is None:
                        return
                    self._obey(json.loads(message))
        finally:
            self._stop_reading()
            self._capturer.watch(None)

    def _listen(self) -> None:
        with suppress(ConnectionClosed):
            for message in self._socket:
                self._inbox.append(message)
                self._news.set()
        self._inbox.append(None)
        self._news.set()

    def _say(self, word: str, **fields: object) -> None:
        self._socket.send(json.dumps({"type": word, **fields}))

    def _obey(self, message: dict[str, Any]) -> None:
        match message, self._open:
            case {"type": "ack"}, _:
                self._unanswered -= 1
            case {"type": "watch", "kind": kind}, _:
                self._capturer.watch(kind)
            case {"type": "record", "take": take_id, "kind": kind}, _:
                self._capturer.record(self._spool.begin(take_id), kind)
            case {"type": "stop"}, _:
                self._capturer.stop()
            case {"type": "opened", "count": count, "stop": stop}, SpooledTake() as take:
                if stop:
                    take.end()
                self._unsent, self._sent, self._told_count = self._packets(take, count), count, 0
            case {"type": "saved"}, SpooledTake() as take:
                self._spool.delivered(take)
                self._open = None
            case {"type": "refused", "reason": reason}, SpooledTake() as take:
                take.end()
                self._stop_reading()
                self._spool.refused(take, reason)
                self._open = None
            case {"type": "goodbye", "reason": reason}, _:
                raise CamitError(reason)

    def _send_what_is_due(self) -> None:
        if (problem := self._capturer.problem) != self._told_problem:
            self._told_problem = problem
            self._say("camera", problem=problem)
        if self._spool.takes:
            self._capturer.previews.clear()
            self._send_take(self._spool.takes[0])
        else:
            self._send_previews()

    def _send_previews(self) -> None:
        while self._capturer.previews and self._unanswered < WINDOW_PACKETS:
            kind, packer, packet = self._capturer.previews.popleft()
            if packer is not self._open:
                self._open = packer
                self._say("preview", kind=kind)
            self._send(packet)

    def _send_take(self, take: SpooledTake) -> None:
        if take is not self._open:
            self._open = take
            self._say("open", take=take.id)
        if self._unsent is None:
            return
        # In this order: once a take has ended its count is final.
        ended, count = take.ended, take.count
        while self._sent < count and self._unanswered < WINDOW_PACKETS:
            if count - self._sent > 1 and count != self._told_count:
                self._told_count = count
                self._say("behind", captured=count)
            self._send(next(self._unsent))
            self._sent += 1
        if ended and self._sent >= count:
            self._stop_reading()
            self._say("close", problem=take.problem)

    def _packets(self, take: SpooledTake, skip: int) -> Generator[bytes, None, None]:
        try:
            yield from islice(read_packets(take.path), skip, None)
        except InputError as error:
            raise CamitError(f"{take.path} is damaged: {error}") from error

    def _send(self, packet: bytes) -> None:
        self._unanswered += 1
        self._socket.send(packet)

    def _stop_reading(self) -> None:
        # Windows will not move or delete a file that is open.
        if self._unsent is not None:
            self._unsent.close()
            self._unsent = None
