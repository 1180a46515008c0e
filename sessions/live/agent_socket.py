"""The site's end of an agent's socket. `vision.capture.protocol` lists what the two say."""

import asyncio
import json
import logging
from uuid import UUID

from sessions.kinds import known_kind
from sessions.live.capacity import FULL, Place
from sessions.live.groups import REVOKED, Message, agent_group, pages_group
from sessions.live.paired_camera import PairedCamera
from sessions.live.socket import Socket, in_thread, parse
from sessions.live.streams import Preview, TakeStream
from sessions.live.watchers import Watchers
from sessions.models import Take
from sessions.scoring.analysis import warm_up
from students.models import Device
from students.pairing import device_with
from vision.capture import protocol
from vision.errors import InputError

log = logging.getLogger(__name__)

_LONGEST_PROBLEM = 300
_NOT_UNDERSTOOD = "the site did not understand this agent. Install the same version of CAMIT on both."
_REPLACED = "another agent has connected as this camera."


class AgentSocket(Socket):
    _camera: PairedCamera

    def __init__(self) -> None:
        super().__init__()
        self._greeted = self._dismissed = False
        self._watched_for: str | None = None
        self._camera_problem: str | None = None
        self._stream_problem: str | None = None
        self._watchers, self._place = Watchers(), Place()

    async def connect(self) -> None:
        token = self.header(b"authorization").removeprefix("Bearer ")
        # Browsers always send an Origin, and have no business here.
        if self.header(b"origin") or not (device := await in_thread(device_with, token)):
            self._dismissed = True
            return await self.close()
        self._camera = PairedCamera(device)
        self._own_group, self._pages_group = agent_group(device.pk), pages_group(device.pk)
        await self.accept()

    @property
    def user_id(self) -> int:
        return self._camera.device.owner_id

    async def clean_up(self) -> None:
        self._place.leave()
        if self._greeted:
            self._greeted = False
            try:
                await in_thread(self._camera.leave)
            finally:
                await self.channel_layer.group_discard(self._own_group, self.channel_name)
                await self._tell_pages()

    # From the agent

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._dismissed:
            return
        try:
            await self._obey(bytes_data if text_data is None else parse(text_data))
        except OSError as error:
            # The agent keeps all that was not acknowledged, and brings it when it connects again.
            log.warning("A take cannot be stored for now: %s", error.strerror or error)
            self._dismissed = True
            await self.close()

    async def _obey(self, message: object) -> None:
        greeted, between_takes = self._greeted, self._greeted and not self._camera.is_recording
        match message:
            case bytes(packet) if greeted:
                await self._packet(packet)
            case {"type": "hello", "version": protocol.VERSION, "takes": list(takes), **rest} if not greeted:
                await self._hello(bool(rest.get("simulated")), takes)
            case {"type": "camera", "problem": str() | None as problem} if greeted:
                self._camera_problem = problem and problem[:_LONGEST_PROBLEM]
                await self._tell_pages()
            case {"type": "preview", **rest} if between_takes:
                await self._preview(known_kind(rest.get("kind")))
            case {"type": "open", "take": str(take_id)} if between_takes:
                await self._open(take_id)
            case {"type": "behind", "captured": int(captured)} if greeted:
                if isinstance(self._camera.stream, TakeStream):
                    self._camera.stream.captured = captured
            case {"type": "close", "problem": str() | None as problem} if greeted:
                await self._finish(problem and problem[:_LONGEST_PROBLEM])
            case _:
                await self.dismiss({"reason": _NOT_UNDERSTOOD})

    async def _hello(self, simulated: bool, spooled: list[object]) -> None:
        await in_thread(warm_up)
        news = {"type": "dismiss", "reason": _REPLACED, "by": self.channel_name}
        await self.channel_layer.group_send(self._own_group, news)
        await self.channel_layer.group_add(self._own_group, self.channel_name)
        self._greeted = True
        await in_thread(self._camera.greet, simulated, spooled)
        self.run_beside(self._keep_alive())
        await self._tell_pages()

    async def _preview(self, kind: str) -> None:
        page, self._stream_problem = self._watchers.newest, None
        try:
            await in_thread(self._camera.preview, kind, page.student_id if page else None)
        except InputError as error:
            self._stream_problem = str(error)
        await self._tell_pages()

    async def _open(self, take_id: str) -> None:
        self._camera.stream = self._camera.take = None
        if not (take := await in_thread(self._camera.find, take_id)):
            return await self.say("refused", reason="the site has no such take, or no consent for it")
        if not take.awaits_frames:
            # The site's last word on it was lost. If in doubt, the agent had better keep its copy.
            doubts = take.recording_warnings
            return await (self.say("refused", reason=doubts[0]) if doubts else self.say("saved"))
        was_stopped = take.state != Take.State.RECORDING or take.stopped_after_s is not None
        try:
            count = await in_thread(self._camera.record, take)
        except InputError as error:
            return await self.say("refused", reason=str(error))
        self._place.take(insist=True)
        await self.say("opened", count=count, stop=was_stopped)
        await self._tell_pages()

    async def _packet(self, packet: bytes) -> None:
        stream, shown = self._camera.stream, None
        try:
            if stream and self._place.take():
                shown = await in_thread(self._camera.receive, packet, self._watchers.newest is not None)
        except InputError as error:
            if self._camera.is_recording:
                await self._finish(f"a frame could not be read, as {error}", whole=False)
            else:
                self._camera.stream = None
                self._stream_problem = f"the camera's frames cannot be read: {error}"
                await self._tell_pages()
        if stream and shown:
            view, data = shown
            message = {"type": "view", "kind": stream.kind, "data": data, "has_cue": view.has_cue}
            await self.channel_layer.group_send(self._pages_group, message)
            if view.followed and stream.student:
                await self.tell_followers(stream.student.pk, view.followed)
        await self.say("ack")

    async def _finish(self, problem: str | None, *, whole: bool = True) -> None:
        if self._camera.is_recording:
            await in_thread(self._camera.finish, [f"the take ended early: {problem}"] if problem else [])
            await (self.say("saved") if whole else self.say("refused", reason=problem))
            await self._tell_pages()

    # From the pages, through the channel layer

    async def watch(self, message: Message) -> None:
        self._watchers.renew(message["page"], message["student"], message["kind"])
        await self.review(message)
        await self._tell_pages()

    async def unwatch(self, message: Message) -> None:
        self._watchers.remove(message["page"])
        await self.review(message)
        await self._tell_pages()

    async def review(self, _: Message) -> None:
        self._watchers.drop_silent()
        page, stream = self._watchers.newest, self._camera.stream
        if self._camera.take and self._watchers.are_long_gone:
            await self.say("stop")
        if not (page or self._camera.take):
            self._place.leave()
        page = page if page and self._place.take() else None
        if self._place.may_be_elsewhere:
            return await self.close()
        if (kind := page.kind if page else None) != self._watched_for:
            self._watched_for = kind
            await self.say("watch", on=kind is not None, kind=kind)
        if page and isinstance(stream, Preview) and not stream.is_for(page.student_id):
            await self._preview(stream.kind)

    async def start(self, message: Message) -> None:
        if self._greeted and self._camera.take is None and self._place.take():
            choices = json.loads(message["choices"]) | {"kind": message["kind"]}
            take = await in_thread(self._camera.begin, UUID(message["student"]), choices)
            await self.say("record", take=str(take.pk), kind=take.kind)
            await self._tell_pages()

    async def stop(self, message: Message) -> None:
        take = self._camera.take
        if "take" not in message or (take and str(take.pk) == message["take"]):
            await self.say("stop")

    async def dismiss(self, message: Message) -> None:
        # Through Redis, a socket's own word may come back to it once it has joined the group.
        if message.get("by") == self.channel_name:
            return
        self._dismissed = True
        await self.say("goodbye", reason=message["reason"])
        await self.clean_up()
        await self.close()

    # Of its own accord

    async def _tell_pages(self) -> None:
        take = self._camera.take
        status = {
            "online": self._greeted,
            "simulated": self._camera.device.simulated,
            "problem": FULL if self._place.is_awaited else self._camera_problem or self._stream_problem,
            "full": self._place.is_awaited,
            "take": take and str(take.pk),
            "kind": take.kind if take else self._watched_for,
        }
        await self.channel_layer.group_send(self._pages_group, {"type": "camera", "status": status})

    async def _keep_alive(self) -> None:
        while await in_thread(self._camera.note_seen):
            # Membership of a group lapses after a day.
            await self.channel_layer.group_add(self._own_group, self.channel_name)
            await self.tell_self("review")
            # The channel layer may have lost the word, and a student who is handed over sends none.
            if take := await in_thread(self._camera.take_to_stop):
                await self.tell_self("stop", take=str(take.pk))
            await asyncio.sleep(Device.SEEN_EVERY.total_seconds())
        await self.say("goodbye", reason=REVOKED)
