"""What an agent's socket does with the database and with frames. All of it blocks, as in `streams`."""

import math
import struct
from contextlib import suppress
from uuid import UUID

from django.utils import timezone

from sessions.footage import space
from sessions.live.streams import Preview, Stream, TakeStream, View
from sessions.live.takes import begin_take
from sessions.models import Take, TakeQuerySet
from sessions.runs import lifecycle
from students.models import Device, Student
from vision.frame import Frame
from vision.io.drawing.shading import picture
from vision.io.images import jpeg
from vision.io.packets.codec import colour_jpeg

_HOLD_COLOUR_S = 1.0


class PairedCamera:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.stream: Stream | None = None
        self.take: Take | None = None
        """From Start on, which is before the agent opens it and its stream begins."""
        self._colour_s = -math.inf

    @property
    def is_recording(self) -> bool:
        return isinstance(self.stream, TakeStream)

    def greet(self, simulated: bool, spooled: list[object]) -> None:
        """A take that is not in the agent's spool will get no more frames."""
        self.device.simulated = simulated
        Device.objects.filter(pk=self.device.pk).update(simulated=simulated)
        for take in self.device.takes.filter(awaits_frames=True):
            if str(take.pk) not in spooled:
                take.set(awaits_frames=False)
                lifecycle.analyse_what_arrived(take)

    def note_seen(self) -> bool:
        """False once the camera has been removed, or its owner may no longer sign in."""
        now = timezone.now()
        if take := self.take:
            take.set(heard_at=now)
        return bool(Device.objects.filter(pk=self.device.pk, owner__is_active=True).update(seen_at=now))

    def preview(self, kind: str, student_id: str | None) -> None:
        self.stream, self._colour_s = None, -math.inf
        self.stream = Preview(kind, Student.objects.filter(pk=student_id).first() if student_id else None)

    def begin(self, student_id: UUID, choices: dict[str, object]) -> Take:
        device = self.device
        own = {"made_by_id": device.owner_id, "device": device, "simulated": device.simulated}
        self.take = begin_take(student_id, choices, awaits_frames=True, **own)
        return self.take

    def find(self, take_id: str) -> Take | None:
        with suppress(ValueError):
            return self._own_takes().filter(pk=UUID(take_id)).first()
        return None

    def take_to_stop(self) -> Take | None:
        """Its take, if somebody has stopped that since it was opened, or it may no longer be recorded."""
        if not (take := self.take) or take.stopped_after_s is not None:
            return None
        return None if self._own_takes().filter(pk=take.pk, stopped_after_s=None).exists() else take

    def _own_takes(self) -> TakeQuerySet:
        # By owner rather than by device, so that pairing a camera anew does not strand its takes.
        owner = self.device.owner
        return Take.objects.filter(student__in=Student.objects.recordable_by(owner), made_by=owner)

    def record(self, take: Take) -> int:
        """Returns how many of its packets the site has already. InputError if it cannot be continued."""
        space.require_room()
        self.stream = stream = TakeStream(take)
        self.take, self._colour_s = take, -math.inf
        lifecycle.resume_recording(take)
        return stream.count

    def receive(self, packet: bytes, shown: bool) -> tuple[View, bytes] | None:
        """The view, and the same as a page gets it. InputError if the packet is malformed."""
        if not (view := self.stream and self.stream.receive(packet, shown)):
            return None
        text = view.reading.encode()
        return view, b"".join([struct.pack("<I", len(text)), text, self._jpeg(view.frame, packet)])

    def _jpeg(self, frame: Frame, packet: bytes) -> bytes:
        """Empty if the page is to hold its last picture: the encoder rations colour."""
        if colour := colour_jpeg(packet):
            self._colour_s = frame.time_s
            return colour
        return b"" if frame.time_s - self._colour_s < _HOLD_COLOUR_S else jpeg(picture(frame), kept=False)

    def finish(self, warnings: list[str]) -> None:
        if isinstance(self.stream, TakeStream):
            self.stream.finish(warnings)
        self.stream = self.take = None

    def leave(self) -> None:
        """Let go of whatever is open. The agent may come back to a take."""
        stream, self.stream = self.stream, None
        if isinstance(stream, TakeStream):
            stream.leave()
