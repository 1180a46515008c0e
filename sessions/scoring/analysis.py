"""The site's use of an analyser, the same for a live take and in the worker."""

import functools
import secrets
import shutil
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from sessions.footage.recordings import open_recording, readable_frames, shown_rows
from sessions.kinds import KINDS
from sessions.models import Take
from sessions.scoring.readings import Describer, ReadingsWriter, revise_readings
from students.models import Student
from students.passages import Passage
from vision import catalog
from vision.frame import Frame, TableFrame
from vision.io.outputs import write_report
from vision.results import Reading, Report

_GUIDED = "A guided minute has faults in it on purpose, so it gets no score."

_warming = threading.Lock()


def warm_up() -> None:
    """Return once every kind's kernels are compiled: compiling one kind would hold up a take of another."""
    with _warming:
        _compile()


@functools.cache
def _compile() -> None:
    for kind in KINDS:
        catalog.warm_up(kind)


class Watching:
    """An analyser whose readings are shown and not kept. It knows what the site was taught of the student."""

    def __init__(
        self, kind: str, student: Student | None = None, cues: bool = True, passages: Sequence[Passage] = ()
    ) -> None:
        self._judge = KINDS[kind].judge(student, list(passages), cues)
        self._describer = Describer()

    def feed(self, frame: Frame) -> tuple[str, Reading]:
        """The reading as JSON, and as it is."""
        reading = self._judge.analyser.feed(frame)
        return self._describer.describe(frame, reading), reading


class Analysis(Watching):
    """One attempt at a take's results, written to a new folder of the take's."""

    def __init__(self, take: Take) -> None:
        super().__init__(take.kind, take.student, not take.guided, take.passages)
        self._take = take
        self.folder = take.folder / f"results-{secrets.token_hex(6)}"
        self._readings = ReadingsWriter(self.folder)

    def feed(self, frame: Frame) -> tuple[str, Reading]:
        description, reading = super().feed(frame)
        if isinstance(frame, TableFrame):
            # A whole table has but one reading. These are left empty, for hindsight to fill in.
            for time_s in shown_rows(frame).times_s.tolist():
                self._readings.append(time_s, self._describer.describe(frame, Reading(time_s, {})))
        else:
            self._readings.append(frame.time_s, description)
        return description, reading

    def of_recording(self, progress: Callable[[float], None]) -> Report:
        """Feed it all that is stored of the take, and finish."""
        warnings = list(self._take.recording_warnings)
        for frame in readable_frames(open_recording(self._take, colour=False), progress, warnings):
            self.feed(frame)
        return self.finish(warnings)

    def finish(self, recording_warnings: list[str]) -> Report:
        self._readings.close()
        report = self._judge.analyser.finish()
        if hindsight := KINDS[self._take.kind].hindsight:
            revise_readings(self.folder, report.series["time_s"], hindsight(report))
        summary = dict(report.summary)
        if self._take.guided:
            summary |= {"score": None, "no_score_reason": _GUIDED, "main_fault": None}
        if key := self._judge.scoring_key:
            summary["options"] = summary["options"] | {"scoring_key": key}
        report = replace(report, summary=summary, warnings=[*recording_warnings, *report.warnings])
        write_report(report, self.folder)
        return report

    def discard(self) -> None:
        with suppress(OSError):
            self._readings.close()
        shutil.rmtree(self.folder, ignore_errors=True)
