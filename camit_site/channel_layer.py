"""The channel layer on Redis. Publish and subscribe costs least for a frame, and Redis keeps no picture."""

import logging
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError

log = logging.getLogger(__name__)


class RedisLayer(RedisPubSubChannelLayer):
    """While Redis is away, messages are lost and takes go on: sockets repeat all that matters."""

    _away = False

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        if own := self._get_layer().channels.get(channel):
            own.put_nowait(self.serialize(message))
        else:
            await self._try("send", channel, message)

    async def group_add(self, group: str, channel: str) -> None:
        await self._try("group_add", group, channel)

    async def group_discard(self, group: str, channel: str) -> None:
        await self._try("group_discard", group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await self._try("group_send", group, message)

    async def _try(self, method: str, *args: object) -> None:
        try:
            await getattr(self._get_layer(), method)(*args)
            self._away = False
        except RedisError as error:
            if not self._away:
                log.warning("Live pages get no pictures until Redis is back: %s", error)
            self._away = True
