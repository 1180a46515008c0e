"""What every kind of socket shares."""

import asyncio
import json
import logging
from collections import Counter
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from channels.auth import get_user
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import QueryDict

from sessions.kinds import known_kind
from sessions.live.capacity import MAX_SOCKETS_A_USER, Pace
from sessions.live.groups import Message, followers_group
from students.models import User
from students.storage import api as storage

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

MAX_WAITING_MESSAGES = 64
MAX_WAITING_BYTES = 16 * 2**20
FLOODED = 4429


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run blocking code in the pool. By default, Channels would queue every socket's behind one thread."""
    storage.look_again()
    return await database_sync_to_async(function, thread_sensitive=False)(*args, **kwargs)


def parse(text: str) -> object:
    try:
        found = json.loads(text)
        # PostgreSQL can store neither a NUL nor half of a surrogate pair.
        return None if b"\\u0000" in json.dumps(found, ensure_ascii=False).encode() else found
    except (ValueError, RecursionError):
        return None


def page_message(text: str | None) -> object:
    """A page sends a bare word, or JSON if there is more to say."""
    return parse(text) if text and text.startswith("{") else text


def _size(message: Message) -> int:
    return len(message.get("bytes") or message.get("text") or "")


class Socket(AsyncWebsocketConsumer):
    """Handles one message at a time, with perhaps one task beside, and cleans up however it ends."""

    _beside: asyncio.Task[None] | None = None
    _open_for: Counter[int] = Counter()
    _user_id: int | None = None
    _waiting_bytes = 0
    _cut_off = False

    async def __call__(self, scope: Message, receive: Callable, send: Callable) -> None:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._pace = Pace()
        taking_in = asyncio.create_task(self._take_in(receive, inbox))
        try:
            await super().__call__(scope, inbox.get, send)
        finally:
            taking_in.cancel()
            if self._user_id is not None:
                self._open_for[self._user_id] -= 1
            if self._beside:
                self._beside.cancel()
            await self.clean_up()

    async def _take_in(self, receive: Callable, inbox: asyncio.Queue[Message]) -> None:
        """Daphne queues without limit, so a sender that does not wait for its answers is cut off."""
        while inbox.qsize() < MAX_WAITING_MESSAGES and self._waiting_bytes < MAX_WAITING_BYTES:
            inbox.put_nowait(message := await receive())
            self._waiting_bytes += _size(message)
        await self.close(FLOODED)
        inbox.put_nowait({"type": "websocket.disconnect", "code": FLOODED})

    @property
    def user_id(self) -> int:
        return self.scope["user"].pk

    async def accept(self, *args: Any, **kwargs: Any) -> None:
        await super().accept(*args, **kwargs)
        self._user_id = self.user_id
        self._open_for[self._user_id] += 1
        # Accepted first: to a page or an agent, a refusal means that it should not try again.
        if self._open_for[self._user_id] > MAX_SOCKETS_A_USER:
            self._cut_off = True
            await self.close(FLOODED)

    async def dispatch(self, message: Message) -> None:
        if message["type"] == "websocket.receive":
            self._waiting_bytes -= _size(message)
            if self._cut_off:
                return
            await self._pace.wait(is_frame="bytes" in message)
        # The inherited one also visits that shared thread for every message, to close database connections.
        await getattr(self, get_handler_name(message))(message)

    async def clean_up(self) -> None:
        raise NotImplementedError

    def run_beside(self, work: Coroutine[None, None, None]) -> None:
        """The socket closes when `work` ends."""

        async def run() -> None:
            try:
                await work
            except Exception:
                log.exception("A socket's heartbeat failed")
            await self.close()

        if not self._cut_off:
            self._beside = asyncio.create_task(run())

    async def tell_self(self, word: str, **fields: object) -> None:
        """For the task beside: as a message, what it asks for never runs in the middle of another."""
        await self.channel_layer.send(self.channel_name, {"type": word, **fields})

    def header(self, name: bytes) -> str:
        return dict(self.scope["headers"]).get(name, b"").decode("latin-1")

    @cached_property
    def kind(self) -> str:
        """Of practice, which a live page gives as `?kind=`."""
        return known_kind(QueryDict(self.scope.get("query_string", b"")).get("kind"))

    async def tell_followers(self, student_id: UUID, values: Message) -> None:
        await self.channel_layer.group_send(followers_group(student_id), {"type": "beat", "values": values})

    def is_from_own_page(self) -> bool:
        # The same port too: another program on this computer may serve pages, and cookies know no ports.
        scheme, _, host = self.header(b"origin").partition("://")
        return host == self.header(b"host") and (scheme == "https" or not settings.SESSION_COOKIE_SECURE)

    async def signed_in_user(self) -> User | None:
        # A fresh look at the session, so that signing out closes the socket.
        user = await get_user({"session": SessionStore(self.scope["session"].session_key)})
        return user if user.is_authenticated else None

    async def say(self, word: str, **fields: object) -> None:
        await self.send(json.dumps({"type": word, **fields}))
