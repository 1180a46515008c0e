"""The site's end of an agent's socket."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from sessions.footage import space
from sessions.kinds import DEFAULT_KIND, known_kind
from sessions.live.capacity import FULL, Place
from sessions.live.socket import (
    REVOKED,
    UNWATCHED_TAKE_S,
    WATCH_LASTS_S,
    Message,
    Socket,
    agent_group,
    in_thread,
    pages_group,
    parse,
)
from sessions.live.starting import begin_take
from sessions.live.streams import Preview, Stream, TakeStream
from sessions.models import Take
from sessions.runs import lifecycle
from sessions.scoring.analysis import warm_up
from students.models import Device, Student
from students.pairing import device_with
from vision.capture import protocol
from vision.errors import InputError

log = logging.getLogger(__name__)

_LONGEST_PROBLEM = 300
_NOT_UNDERSTOOD = "the site did not understand this agent. Install the same version of CAMIT on both."
_REPLACED = "another agent has connected as this camera."


class _Lease(NamedTuple):
    """A page's wish to see the camera."""

    until_s: float
    student_id: str | None
    kind: str


class AgentSocket(Socket):
    device: Device

    def __init__(self) -> None:
        super().__init__()
        self._greeted = self._dismissed = False
        self._watched_for: str | None = None
        self._stream: Stream | None = None
        self._take: Take | None = None
        self._camera_problem: str | None = None
        self._stream_problem: str | None = None
        self._leases: dict[str, _Lease] = {}
        self._place = Place()
        self._watched_at_s = time.monotonic()

    async def connect(self) -> None:
        token = self.header(b"authorization").removeprefix("Bearer ")
        # Browsers always send an Origin, and have no business here.
        if self.header(b"origin") or not (device := await in_thread(device_with, token)):
            self._dismissed = True
            return await self.close()
        self.device = device
        await self.accept()

    @property
    def user_id(self) -> int:
        return self.device.owner_id

    async def clean_up(self) -> None:
        self._place.leave()
        if isinstance(self._stream, TakeStream):
            await in_thread(self._stream.leave)
        self._stream = None
        if self._greeted:
            self._greeted = False
            await self.channel_layer.group_discard(agent_group(self.device.pk), self.channel_name)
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
        greeted, between_takes = self._greeted, self._greeted and not isinstance(self._stream, TakeStream)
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
                if isinstance(self._stream, TakeStream):
                    self._stream.captured = captured
            case {"type": "close", "problem": str() | None as problem} if greeted:
                await self._finish(problem and problem[:_LONGEST_PROBLEM])
            case _:
                await self.dismiss({"reason": _NOT_UNDERSTOOD})

    async def _hello(self, simulated: bool, spooled: list[object]) -> None:
        await in_thread(warm_up, [DEFAULT_KIND])
        group = agent_group(self.device.pk)
        news = {"type": "dismiss", "reason": _REPLACED, "by": self.channel_name}
        await self.channel_layer.group_send(group, news)
        await self.channel_layer.group_add(group, self.channel_name)
        self._greeted = True
        await in_thread(self._settle, simulated, spooled)
        self.run_beside(self._keep_alive())
        await self._tell_pages()

    def _settle(self, simulated: bool, spooled: list[object]) -> None:
        self.device.simulated = simulated
        Device.objects.filter(pk=self.device.pk).update(simulated=simulated)
        for take in self.device.takes.filter(awaits_frames=True):
            if str(take.pk) not in spooled:
                take.set(awaits_frames=False)
                lifecycle.analyse_what_arrived(take)

    async def _preview(self, kind: str) -> None:
        try:
            self._stream, self._stream_problem = await in_thread(self._new_preview, kind), None
        except InputError as error:
            self._stream, self._stream_problem = None, str(error)
        await self._tell_pages()

    def _new_preview(self, kind: str) -> Preview:
        warm_up([kind])
        page = self._newest_page
        student_id = page.student_id if page else None
        return Preview(kind, Student.objects.filter(pk=student_id).first() if student_id else None)

    @property
    def _newest_page(self) -> _Lease | None:
        """The set-up check is for its kind of practice and its student, whose taught view it knows."""
        return next(reversed(self._leases.values()), None)

    async def _open(self, take_id: str) -> None:
        self._stream = self._take = None
        take = await in_thread(self._own_take, take_id)
        if take is None:
            return await self.say("refused", reason="the site has no such take, or no consent for it")
        if not take.awaits_frames:
            # The site's last word on it was lost. If in doubt, the agent had better keep its copy.
            doubts = take.recording_warnings
            return await (self.say("refused", reason=doubts[0]) if doubts else self.say("saved"))
        await in_thread(space.require_room)
        was_stopped = take.state != Take.State.RECORDING or take.stopped_after_s is not None
        try:
            stream = await in_thread(TakeStream, take)
        except InputError as error:
            return await self.say("refused", reason=str(error))
        self._stream, self._take = stream, take
        self._place.take(insist=True)
        await in_thread(lifecycle.resume_recording, take)
        await self.say("opened", count=stream.count, stop=was_stopped)
        await self._tell_pages()

    def _own_take(self, take_id: str) -> Take | None:
        # By owner rather than by device, so that pairing a camera anew does not strand its takes.
        owner = self.device.owner
        with suppress(ValueError):
            recordable = Take.objects.filter(student__in=Student.objects.recordable_by(owner))
            return recordable.filter(pk=UUID(take_id), made_by=owner).first()
        return None

    async def _packet(self, packet: bytes) -> None:
        view = None
        try:
            if self._stream and self._place.take():
                view = await in_thread(self._stream.receive, packet, bool(self._leases))
        except InputError as error:
            if isinstance(self._stream, TakeStream):
                await self._finish(f"a frame could not be read, as {error}", whole=False)
            else:
                self._stream, self._stream_problem = None, f"the camera's frames cannot be read: {error}"
                await self._tell_pages()
        if view and (stream := self._stream):
            message = {"type": "view", "kind": stream.kind, "data": view.data, "has_cue": view.has_cue}
            await self.channel_layer.group_send(pages_group(self.device.pk), message)
            if view.followed and stream.student:
                await self.tell_followers(stream.student.pk, view.followed)
        await self.say("ack")

    async def _finish(self, problem: str | None, *, whole: bool = True) -> None:
        if isinstance(self._stream, TakeStream):
            await in_thread(self._stream.finish, [f"the take ended early: {problem}"] if problem else [])
            self._stream = self._take = None
            await (self.say("saved") if whole else self.say("refused", reason=problem))
            await self._tell_pages()

    # From the pages, through the channel layer

    async def watch(self, message: Message) -> None:
        until_s = time.monotonic() + (WATCH_LASTS_S if message["on"] else 0)
        self._leases[message["page"]] = _Lease(until_s, message.get("student"), message["kind"])
        await self.review(message)
        await self._tell_pages()

    async def review(self, _: Message) -> None:
        now_s = time.monotonic()
        self._leases = {page: lease for page, lease in self._leases.items() if lease.until_s > now_s}
        if self._leases:
            self._watched_at_s = now_s
        elif self._take and now_s - self._watched_at_s > UNWATCHED_TAKE_S:
            await self.say("stop")
        if not (self._leases or self._take):
            self._place.leave()
        page, stream = self._newest_page if self._leases and self._place.take() else None, self._stream
        if self._place.may_be_elsewhere:
            return await self.close()
        if (kind := page.kind if page else None) != self._watched_for:
            self._watched_for = kind
            await self.say("watch", on=kind is not None, kind=kind)
        if (
            page
            and isinstance(stream, Preview)
            and page.student_id != (stream.student and str(stream.student.pk))
        ):
            await self._preview(stream.kind)

    async def start(self, message: Message) -> None:
        if self._greeted and self._take is None and self._place.take():
            self._take = await in_thread(
                begin_take,
                UUID(message["student"]),
                message,
                made_by_id=self.device.owner_id,
                device=self.device,
                simulated=self.device.simulated,
                awaits_frames=True,
            )
            await self.say("record", take=str(self._take.pk), kind=self._take.kind)
            await self._tell_pages()

    async def stop(self, _: Message) -> None:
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
        status = {
            "online": self._greeted,
            "simulated": self.device.simulated,
            "problem": FULL if self._place.is_awaited else self._camera_problem or self._stream_problem,
            "full": self._place.is_awaited,
            "take": self._take and str(self._take.pk),
            "kind": self._take.kind if self._take else self._watched_for,
        }
        await self.channel_layer.group_send(pages_group(self.device.pk), {"type": "camera", "status": status})

    async def _keep_alive(self) -> None:
        while await in_thread(self._note_seen):
            # Membership of a group lapses after a day.
            await self.channel_layer.group_add(agent_group(self.device.pk), self.channel_name)
            await self.channel_layer.send(self.channel_name, {"type": "review"})
            await asyncio.sleep(Device.SEEN_EVERY.total_seconds())
        await self.say("goodbye", reason=REVOKED)

    def _note_seen(self) -> bool:
        now = timezone.now()
        if take := self._take:
            take.set(heard_at=now)
        return bool(Device.objects.filter(pk=self.device.pk, owner__is_active=True).update(seen_at=now))
