"""What is done round every request and socket, before Django or Channels sees it."""

import ipaddress
from collections.abc import Awaitable, Callable
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings

from students.storage import api as storage

Message = dict[str, Any]
Application = Callable[[Message, Callable, Callable], Awaitable[None]]


def behind_proxies(application: Application) -> Application:
    """Believe X-Forwarded-For and -Proto from CAMIT_PROXIES alone. Daphne's option believes anybody."""

    async def guarded(scope: Message, receive: Callable, send: Callable) -> None:
        if scope.get("client") and _is_proxy(scope["client"][0]):
            # Each proxy adds its caller at the end. Whatever stands before the first stranger, they wrote.
            callers = [each for each in _forwarded(scope, b"for") if not _is_proxy(each)]
            if callers and _address(callers[-1]):
                scope = scope | {"client": (callers[-1], 0)}
            if _forwarded(scope, b"proto")[-1:] == ["https"]:
                scope = scope | {"scheme": "https" if scope["type"] == "http" else "wss"}
        await application(scope, receive, send)

    return guarded


def _forwarded(scope: Message, what: bytes) -> list[str]:
    values = [value for name, value in scope["headers"] if name == b"x-forwarded-" + what]
    return b" ".join(values).decode("latin-1").replace(",", " ").split()


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(text: str) -> bool:
    address = _address(text)
    return address is not None and any(address in network for network in settings.PROXIES)


def with_storage(application: Application) -> Application:
    """Give each request and socket its visit to the bucket. No answer leaves before its files are saved."""
    if not settings.MEDIA_IN_BUCKET:
        return application
    from students.storage.visit import Visit

    async def guarded(scope: Message, receive: Callable, send: Callable) -> None:
        async def save_then_send(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] < 400 and visit.mirrors:
                await database_sync_to_async(visit.settle, thread_sensitive=False)()
            await send(message)

        storage.current.set(visit := Visit(is_hurried=scope["type"] == "http"))
        try:
            await application(scope, receive, save_then_send)
        finally:
            visit.close()

    return guarded
