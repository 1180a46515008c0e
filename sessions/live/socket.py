"""What the three kinds of socket share."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.auth import get_user
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.contrib.sessions.backends.db import SessionStore
from django.http import QueryDict

from sessions.kinds import known_kind
from students.models import User

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Message = dict[str, Any]

WATCH_EVERY_S = 2.0
WATCH_LASTS_S = 3 * WATCH_EVERY_S
"""Pages and agents may be in different processes, so each knows of the other only by such leases."""
UNWATCHED_TAKE_S = 60
"""A take that has no page, or no pictures from its page, ends after this long."""
MAX_WAITING_MESSAGES = 64
FLOODED = 4429
REVOKED = "this camera was removed from the site. Pair it again to use it."


def agent_group(device_id: UUID) -> str:
    return f"agent.{device_id}"


def pages_group(device_id: UUID) -> str:
    return f"pages.{device_id}"


def followers_group(student_id: UUID) -> str:
    return f"followers.{student_id}"


def dismiss_agent(device_id: UUID) -> None:
    """Hang up on a revoked agent now, rather than at its next heartbeat."""
    async_to_sync(get_channel_layer().group_send)(
        agent_group(device_id), {"type": "dismiss", "reason": REVOKED}
    )


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run blocking code in the pool. By default, Channels would queue every socket's behind one thread."""
    return await database_sync_to_async(function, thread_sensitive=False)(*args, **kwargs)


def parse(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def page_message(text: str | None) -> object:
    """A page sends a bare word, or JSON if there is more to say."""
    return parse(text) if text and text.startswith("{") else text


class Socket(AsyncWebsocketConsumer):
    """Handles one message at a time, with perhaps one task beside, and cleans up however it ends."""

    _beside: asyncio.Task[None] | None = None

    async def __call__(self, scope: Message, receive: Callable, send: Callable) -> None:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        taking_in = asyncio.create_task(self._take_in(receive, inbox))
        try:
            await super().__call__(scope, inbox.get, send)
        finally:
            taking_in.cancel()
            if self._beside:
                self._beside.cancel()
            await self.clean_up()

    async def _take_in(self, receive: Callable, inbox: asyncio.Queue[Message]) -> None:
        """Daphne queues without limit, so a sender that does not wait for its answers is cut off."""
        while inbox.qsize() < MAX_WAITING_MESSAGES:
            inbox.put_nowait(await receive())
        await self.close(FLOODED)
        inbox.put_nowait({"type": "websocket.disconnect", "code": FLOODED})

    async def dispatch(self, message: Message) -> None:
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

        self._beside = asyncio.create_task(run())

    def header(self, name: bytes) -> str:
        return dict(self.scope["headers"]).get(name, b"").decode("latin-1")

    @property
    def kind(self) -> str:
        """Of practice, which a live page gives as `?kind=`."""
        return known_kind(QueryDict(self.scope.get("query_string", b"")).get("kind"))

    async def tell_followers(self, student_id: UUID, values: Message) -> None:
        await self.channel_layer.group_send(followers_group(student_id), {"type": "beat", "values": values})

    def is_from_own_page(self) -> bool:
        # The same port too: another program on this computer may serve pages, and cookies know no ports.
        return urlsplit(self.header(b"origin")).netloc == self.header(b"host")

    async def signed_in_user(self) -> User | None:
        # A fresh look at the session, so that signing out closes the socket.
        user = await get_user({"session": SessionStore(self.scope["session"].session_key)})
        return user if user.is_authenticated else None

    async def say(self, word: str, **fields: object) -> None:
        await self.send(json.dumps({"type": word, **fields}))
