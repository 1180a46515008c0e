"""What becomes of a camera's trimmed packets. All of it blocks, so the socket calls it in threads."""

import math
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from sessions.footage import space
from sessions.kinds import KINDS
from sessions.models import Take
from sessions.runs import lifecycle
from sessions.scoring.analysis import Analysis, Watching
from sessions.scoring.readings import brief
from students.models import Student
from students.storage import api as storage
from students.turns import alone
from vision.capture.protocol import MAX_TAKE_S
from vision.errors import InputError
from vision.frame import Frame
from vision.io.packets.codec import decode
from vision.io.packets.recording import RecordingWriter
from vision.results import Reading, Value

MAX_FPS = 120
_REPEAT_S = 1.0
_PREVIEW_FRAMES = 10_000
_ROOM_EVERY = 30
_SHOWN_ONE_IN = 5
_FAR_BEHIND_FRAMES = 90


@dataclass(frozen=True)
class View:
    """One frame for the pages."""

    frame: Frame
    reading: str
    """As JSON."""
    has_cue: bool
    followed: dict[str, Value] | None
    """What an ensemble may see of it, if it is time to tell them."""


class Stream(ABC):
    """One unbroken run of trimmed packets."""

    def __init__(self, kind: str, student: Student | None, watching: Watching | None) -> None:
        self.kind, self.student, self._watching = kind, student, watching
        self._time_s = self._followed_s = -math.inf
        self._followed: dict[str, Value] = {}

    @abstractmethod
    def receive(self, packet: bytes, shown: bool) -> View | None:
        """InputError if the packet is malformed."""

    def _decoded(self, packet: bytes) -> Frame:
        frame = decode(packet, colour=False)
        if frame.time_s < self._time_s:
            raise InputError("time runs backwards")
        self._time_s = frame.time_s
        return frame

    def _analysed(self, frame: Frame, shown: bool, skippable: bool = False) -> View | None:
        if self._watching is None:
            return None
        description, reading = self._watching.feed(frame)
        has_cue = reading.cue is not None
        if not shown or (skippable and not has_cue):
            return None
        return View(frame, description, has_cue, self._news_for_followers(reading))

    def _news_for_followers(self, reading: Reading) -> dict[str, Value] | None:
        """At once when it changes, and now and then besides, for those who have only just come."""
        followed = {name: brief(reading.values.get(name)) for name in KINDS[self.kind].followed}
        if not followed or (followed == self._followed and reading.time_s - self._followed_s < _REPEAT_S):
            return None
        self._followed, self._followed_s = followed, reading.time_s
        return followed


class Preview(Stream):
    """The set-up check: frames are analysed as the student's, and shown. Nothing is stored."""

    def __init__(self, kind: str, student: Student | None) -> None:
        super().__init__(kind, student, Watching(kind, student))
        self._count = 0

    def is_for(self, student_id: str) -> bool:
        return self.student is not None and str(self.student.pk) == student_id

    def receive(self, packet: bytes, shown: bool) -> View | None:
        frame = self._decoded(packet)
        self._count += 1
        # An analyser keeps a row for every frame, and a page may be left open all week.
        if self._count % _PREVIEW_FRAMES == 0:
            self._watching = Watching(self.kind, self.student)
        return self._analysed(frame, shown)


class TakeStream(Stream):
    """A take: each packet is appended to the recording, then fed."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self.captured = 0
        """How many frames the agent had when it last said that it was behind."""
        self._limit_s = min(MAX_TAKE_S, math.inf if take.stopped_after_s is None else take.stopped_after_s)
        with ExitStack() as files:
            # The socket that this one replaces may still be writing.
            files.enter_context(alone(f"recording {take.pk}", timeout_s=20))
            self._folder = take.folder
            self._folder.mkdir(parents=True, exist_ok=True)
            self._writer = files.enter_context(RecordingWriter(take.recording_path))
            files.enter_context(storage.following(take.recording_path, lambda: self._writer.size))
            super().__init__(take.kind, take.student, None)
            # With a bad model the take is still recorded, and its run will give the reason.
            with suppress(InputError):
                # An analyser that missed the start can give cues, but not the score.
                # Nor does it know how far an exercise with changes has come.
                steady = take.passages if len(take.passages) == 1 else []
                self._watching = (
                    Watching(take.kind, take.student, not take.guided, steady)
                    if self.count
                    else Analysis(take)
                )
            self._files = files.pop_all()

    @property
    def count(self) -> int:
        return self._writer.count

    def receive(self, packet: bytes, shown: bool) -> View | None:
        frame = self._decoded(packet)
        if frame.time_s > self._limit_s:
            return None
        if self.count > MAX_FPS * (frame.time_s + 1):
            raise InputError(f"frames came at more than {MAX_FPS} a second")
        if self.count % _ROOM_EVERY == 0:
            space.require_room()
        self._writer.append(packet)
        behind = self.captured - self.count
        # Pictures cost more than verdicts, so a site that is behind catches up by showing fewer. Far
        # behind it shows nothing: a cue about what was played during an outage would only confuse.
        skippable = behind > 0 and self.count % _SHOWN_ONE_IN != 0
        return self._analysed(frame, shown and behind < _FAR_BEHIND_FRAMES, skippable)

    def finish(self, warnings: list[str]) -> None:
        """End the take for good, with its score if this stream saw all of it."""
        take, analysis = self.take, self._watching
        # It may have been deleted meanwhile, with its student.
        if not Take.objects.filter(pk=take.pk).exists():
            return self.leave()
        self._files.close()
        # A take has runs already if its agent seemed gone for a while.
        if isinstance(analysis, Analysis) and self.count and not take.runs.exists():
            lifecycle.end_with_results(take, warnings, analysis.folder, analysis.finish(warnings))
            storage.leave(self._folder)
        else:
            self.leave()
            lifecycle.end_for_analysis(take, warnings)

    def leave(self) -> None:
        """Let go of a take that its agent may come back to."""
        with ExitStack() as steps:
            steps.callback(storage.leave, self._folder)
            if isinstance(self._watching, Analysis):
                steps.callback(self._watching.discard)
            self._files.close()
