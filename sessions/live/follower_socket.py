"""The site's end of the socket of a player who follows a conductor's beat."""

import asyncio
from uuid import UUID

from sessions.conducting.models import Ensemble
from sessions.live.groups import Message, followers_group
from sessions.live.socket import Socket, in_thread
from sessions.live.watchers import WATCH_EVERY_S


class FollowerSocket(Socket):
    """Its group carries only the values that a kind lists as followed, so it has no picture to leak."""

    _conductor_id: UUID | None = None

    async def connect(self) -> None:
        self._conductor_id = await self._followed() if self.is_from_own_page() else None
        if self._conductor_id is None:
            return await self.close()
        await self.channel_layer.group_add(followers_group(self._conductor_id), self.channel_name)
        await self.accept()
        self.run_beside(self._keep_following(self._conductor_id))

    async def clean_up(self) -> None:
        if conductor_id := self._conductor_id:
            self._conductor_id = None
            await self.channel_layer.group_discard(followers_group(conductor_id), self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.close()

    async def beat(self, message: Message) -> None:
        if self._conductor_id:
            await self.say("beat", **message["values"])

    async def _followed(self) -> UUID | None:
        if not (user := await self.signed_in_user()):
            return None
        ensembles = Ensemble.objects.visible_to(user).filter(
            pk=self.scope["url_route"]["kwargs"]["ensemble_id"]
        )
        return await in_thread(ensembles.values_list("conductor", flat=True).first)

    async def _keep_following(self, conductor_id: UUID) -> None:
        while await self._followed():
            # Membership of a group lapses after a day.
            await self.channel_layer.group_add(followers_group(conductor_id), self.channel_name)
            await asyncio.sleep(WATCH_EVERY_S)
        await self.clean_up()
