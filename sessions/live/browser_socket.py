"""The site's end of the socket of a live page that uses the browser's own camera."""

import asyncio
import time

from django.utils import timezone

from sessions.footage import landmark_weights, space
from sessions.live.browser_camera import BrowserCamera
from sessions.live.capacity import BROWSER_PLACES, FULL, Place
from sessions.live.groups import Message
from sessions.live.socket import Socket, in_thread, page_message
from sessions.live.takes import begin_take, describe_take
from sessions.live.watchers import UNWATCHED_TAKE_S, WATCH_EVERY_S
from sessions.models import Take
from students.models import Student
from vision.capture.protocol import MAX_TAKE_S
from vision.errors import CamitError, InputError

_NOTABLE_ONE_IN = 10
_CAMERA_GONE = "the camera was unplugged or switched off"
_PAGE_GONE = "its page was closed, or lost touch with the site"
_NOT_ALLOWED = "consent was withdrawn, or its page was signed out"


class BrowserSocket(Socket):
    """Agent and page in one. A page keeps no spool, so a take ends with its socket, and is scored at once."""

    def __init__(self) -> None:
        super().__init__()
        self._admitted = self._over = False
        self._camera: BrowserCamera | None = None
        self._take: Take | None = None
        self._problem: str | None = None
        self._fetching = False
        self._why_closed = _PAGE_GONE
        self._place = Place(BROWSER_PLACES)
        self._heard_at_s = time.monotonic()

    async def connect(self) -> None:
        if not (self.is_from_own_page() and await self._may_record()):
            return await self.close()
        self._admitted = True
        await self.accept()
        self.run_beside(self._keep_alive())

    async def clean_up(self) -> None:
        self._admitted = False
        await self._finish([f"the take ended early: {self._why_closed}"])

    async def _may_record(self) -> bool:
        if not (user := await self.signed_in_user()):
            return False
        students = Student.objects.recordable_by(user)
        found = await in_thread(students.filter(pk=self.scope["url_route"]["kwargs"]["student_id"]).first)
        if found:
            self._student = found
        return found is not None

    # From the page

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._admitted:
            return
        message = bytes_data if text_data is None else page_message(text_data)
        match message:
            case bytes(packet):
                await self._packet(packet)
            case {"type": "start", **choices}:
                await self._start(choices)
            case {"type": "stop", "sent": int(sent), "dropped": int(dropped), "unplugged": bool(unplugged)}:
                await self._stop(_CAMERA_GONE if unplugged else None, _about_drops(sent, dropped))
            case _:
                await self.close()

    async def _packet(self, packet: bytes) -> None:
        self._heard_at_s = time.monotonic()
        view = None
        try:
            if self._camera:
                view = await in_thread(self._camera.receive, packet)
        except InputError as error:
            self._problem = f"the camera's pictures cannot be read: {error}"
            await self._stop(f"a frame could not be read, as {error}", [], for_good=True)
        except OSError as error:
            await self._stop(f"the site could not store it ({error.strerror})", [])
        await self.send(f'{{"type":"answer","reading":{view.reading if view else "null"}}}')
        if view and view.followed:
            await self.tell_followers(self._student.pk, view.followed)

    async def _start(self, choices: dict[object, object]) -> None:
        has_room = not (await in_thread(space.disk)).is_full
        if has_room and self._camera and not self._take and await self._may_record():
            chosen = choices | {"kind": self.kind}
            self._take = await in_thread(begin_take, self._student.pk, chosen, made_by=self.scope["user"])
            await in_thread(self._camera.record, self._take)
        await self._tell_page()

    async def _stop(self, reason: str | None, warnings: list[str], *, for_good: bool = False) -> None:
        if self._take or for_good:
            await self._finish([f"the take ended early: {reason}", *warnings] if reason else warnings)
        await self._tell_page()

    async def _finish(self, warnings: list[str]) -> None:
        camera, self._camera, self._over = self._camera, None, True
        self._place.leave()
        if camera:
            await in_thread(camera.finish, warnings)

    # Of its own accord

    async def _keep_alive(self) -> None:
        while await self._may_record():
            await self.tell_self("review")
            await asyncio.sleep(WATCH_EVERY_S)
        self._why_closed = _NOT_ALLOWED

    async def review(self, _: Message) -> None:
        if self._over:
            return
        if self._place.may_be_elsewhere:
            await self.close()
        elif self._camera is None:
            await self._prepare()
        elif self._take:
            if time.monotonic() - self._heard_at_s > UNWATCHED_TAKE_S:
                await self._stop(f"no pictures came for {UNWATCHED_TAKE_S} seconds", [])
            elif self._camera.take_s > MAX_TAKE_S:
                await self._stop(f"a take lasts {MAX_TAKE_S // 3600} hours at most", [])
            else:
                await in_thread(self._take.set, heard_at=timezone.now())

    async def _prepare(self) -> None:
        """Start is not offered before this has succeeded, so no take waits for a download or a model."""
        self._problem, self._fetching = None, False
        try:
            if not await in_thread(landmark_weights.at_hand):
                self._fetching = True
            elif not self._place.take():
                self._problem = FULL
            else:
                self._camera = await in_thread(BrowserCamera, self._student, self.kind)
        except CamitError as error:
            self._place.leave()
            self._problem = str(error)
        await self._tell_page()

    async def _tell_page(self) -> None:
        take = self._take and await in_thread(describe_take, self._take) | {"ended": self._over}
        ready = self._camera is not None
        waits = {"fetching": self._fetching, "full": self._place.is_awaited}
        waits["disk_full"] = (await in_thread(space.disk)).is_full
        await self.say("status", online=True, ready=ready, problem=self._problem, take=take, **waits)


def _about_drops(sent: int, dropped: int) -> list[str]:
    if not 0 <= sent < _NOTABLE_ONE_IN * dropped < 10**9:
        return []
    return [f"{dropped} of {sent + dropped} pictures were left out, as the site could not keep up"]
