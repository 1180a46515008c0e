"""The site's end of the socket of a live page that uses a paired camera."""

import asyncio
import math
import time
from contextlib import suppress

from sessions.footage import space
from sessions.live.groups import Message, agent_group, pages_group
from sessions.live.socket import Socket, in_thread, page_message
from sessions.live.takes import describe_take, note_stop
from sessions.live.watchers import WATCH_EVERY_S, WATCH_LASTS_S
from sessions.models import Take, TakeQuerySet
from sessions.runs import lifecycle
from students.models import Device, Student, User

WINDOW_VIEWS = 6
"""A page that is further behind than this misses pictures, though never a cue."""
_OFFLINE = {"online": False, "problem": None, "take": None, "kind": None}


class PageSocket(Socket):
    def __init__(self) -> None:
        super().__init__()
        self._admitted = False
        self._camera: Message = _OFFLINE
        self._heard_at_s = -math.inf
        self._take_id: str | None = None
        self._unanswered = 0
        self._changed = asyncio.Event()

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self._student_id, self._device_id = route["student_id"], route["device_id"]
        if not (self.is_from_own_page() and await self._may_watch()):
            return await self.close()
        self._admitted = True
        await self.accept()
        self.run_beside(self._keep_watching())

    async def clean_up(self) -> None:
        if self._admitted:
            self._admitted = False
            await self.channel_layer.group_discard(pages_group(self._device_id), self.channel_name)
            await self._tell_agent("unwatch", page=self.channel_name)

    async def _may_watch(self) -> bool:
        user = await self.signed_in_user()
        return user is not None and await in_thread(self._may_see_both, user)

    def _may_see_both(self, user: User) -> bool:
        device = Device.objects.visible_to(user).filter(pk=self._device_id).first()
        self._simulated = device is not None and device.simulated
        return device is not None and Student.objects.recordable_by(user).filter(pk=self._student_id).exists()

    # From the page

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        match page_message(text_data) if self._admitted else None:
            case "ack":
                self._unanswered = max(0, self._unanswered - 1)
            case {"type": "start"} if (await in_thread(space.disk)).is_full:
                self._changed.set()
            case {"type": "start"} if await self._may_watch():
                # As text, which any channel layer can carry, whatever the page has put in it.
                await self._tell_agent("start", student=str(self._student_id), choices=text_data)
            case "stop":
                await in_thread(note_stop, self._recording())
                await self._tell_agent("stop")
                self._changed.set()
            case _:
                await self.close()

    # From the agent's socket, through the channel layer

    async def view(self, message: Message) -> None:
        # Another page may have set the camera to another kind of practice.
        if (
            self._admitted
            and message["kind"] == self.kind
            and (self._unanswered < WINDOW_VIEWS or message["has_cue"])
        ):
            self._unanswered += 1
            await self.send(bytes_data=message["data"])

    async def camera(self, message: Message) -> None:
        self._heard_at_s = time.monotonic()
        if message["status"] != self._camera:
            self._camera = message["status"]
            self._take_id = self._camera["take"] or self._take_id
            self._changed.set()

    # Of its own accord

    async def _keep_watching(self) -> None:
        while await self._may_watch():
            await self.channel_layer.group_add(pages_group(self._device_id), self.channel_name)
            await self._tell_agent("watch", page=self.channel_name, student=str(self._student_id))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), WATCH_EVERY_S)
            self._changed.clear()
            if time.monotonic() - self._heard_at_s > WATCH_LASTS_S:
                self._camera = _OFFLINE
            take = await in_thread(self._follow_take)
            own = {"simulated": self._simulated, "disk_full": (await in_thread(space.disk)).is_full}
            await self.say("status", **own | self._camera | {"take": take})
        await self.clean_up()

    def _follow_take(self) -> Message | None:
        """The camera's running take, or the one that has just ended."""
        followed = self._take_id and self._takes().filter(pk=self._take_id).first()
        if not (take := followed or self._recording().first()):
            return None
        self._take_id = str(take.pk)
        stopping = take.stopped_after_s is not None
        if stopping and not self._camera["online"]:
            lifecycle.analyse_what_arrived(take)
        return describe_take(take) | {"stopping": stopping, "ended": take.state != Take.State.RECORDING}

    def _recording(self) -> TakeQuerySet:
        return self._takes().filter(device=self._device_id, state=Take.State.RECORDING)

    def _takes(self) -> TakeQuerySet:
        return Take.objects.visible_to(self.scope["user"]).select_related("student").defer("summary")

    async def _tell_agent(self, word: str, **fields: object) -> None:
        message = {"type": word, "kind": self.kind, **fields}
        await self.channel_layer.group_send(agent_group(self._device_id), message)
