"""Daphne, with limits on what requests and answers hold in memory, and an error that can be shown."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import daphne.http_protocol
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop
from django.conf import settings
from twisted.internet.endpoints import quoteStringArgument
from twisted.python.failure import Failure

from camit_site.asgi import application
from camit_site.server import certificate
from vision.errors import CamitError

_TOO_LARGE = b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
_MAX_UNREAD_BYTES = 8 * 2**20
"""For one socket. A page's window keeps it far below this, unless the page answers what it has not read."""


class _BoundedRequest(daphne.http_protocol.WebRequest):
    """Daphne takes in a whole body, of any size and from anybody, before Django can refuse it."""

    _received_bytes = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received_bytes += len(data)
        self._check(self._received_bytes)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if not self._refused:
            super().requestReceived(command, path, version)

    def handle_exception(self, exception: BaseException) -> None:
        """Daphne would begin a second answer, fail, and never again clear away a finished request."""
        if not self._response_started:
            super().handle_exception(exception)
        elif self.channel:
            self.channel.transport.abortConnection()

    def _check(self, size: int) -> None:
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self._refused:
            self._refused = True
            self.channel.transport.write(_TOO_LARGE)
            self.channel.loseConnection()


class _Pace:
    """Twisted tells a request's producer when the client falls behind, and when it has caught up."""

    def __init__(self) -> None:
        self.room = asyncio.Event()
        self.room.set()
        self.pauseProducing = self.room.clear
        self.resumeProducing = self.stopProducing = self.room.set


class _Daphne(Server):
    failure: Failure | None = None

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Make a long answer wait for its reader. Daphne would hold all of a slow download in memory."""
        if message["type"] == "http.response.body" and not protocol.finished and protocol.channel:
            if message.get("more_body"):
                if not protocol.producer:
                    protocol.registerProducer(_Pace(), streaming=True)
                await protocol.producer.room.wait()
            elif protocol.producer:
                protocol.unregisterProducer()
        elif message["type"] == "websocket.send":
            # A socket that is closing has yet to tell its consumer, whose next message would raise.
            if protocol.state != protocol.STATE_OPEN:
                return
            # Twisted has no public measure of what waits to be written.
            wire = getattr(protocol.transport, "transport", protocol.transport)
            if len(wire.dataBuffer) + wire._tempDataLen > _MAX_UNREAD_BYTES:
                return protocol.dropConnection(abort=True)
        await super().handle_reply(protocol, message)

    def listen_error(self, failure: Failure) -> None:
        self.failure = failure
        self.stop()


def run_web(host: str, port: int, https_port: int | None, on_listening: Callable[[list[int]], None]) -> None:
    """Serve until SIGINT or SIGTERM. `on_listening` gets the port, and then that of HTTPS if there is one."""
    endpoints = build_endpoint_description_strings(host=host, port=port)
    if https_port is not None and settings.OWN_CERTIFICATE:
        pem = quoteStringArgument(str(settings.OWN_CERTIFICATE.with_name(certificate.SITE)))
        endpoints.append(f"ssl:{https_port}:interface={quoteStringArgument(host)}:privateKey={pem}")
    # Daphne's factory names this class itself, and has no option for another.
    daphne.http_protocol.WebRequest = _BoundedRequest
    server: _Daphne = _Daphne(
        application,
        endpoints,
        ready_callable=lambda: on_listening([bound for _, bound in server.listening_addresses]),
        # Soon enough that an agent whose cable was pulled frees its take before it is back.
        ping_interval=5,
        ping_timeout=15,
        request_buffer_size=256 * 1024,
    )
    # With the default of four more than the cores, a few calls that wait for a lock would hold up every take.
    twisted_loop.set_default_executor(ThreadPoolExecutor(2 * settings.LIVE_PLACES + 16))
    # A frame lets go of the interpreter at each kernel. By default, a page would then keep it for 5 ms.
    sys.setswitchinterval(0.0005)
    server.run()
    if server.failure:
        raise CamitError(f"{server.failure.getErrorMessage()} Choose another with --host or --port.")
