"""The site's use of an analyser, the same for a live take and in the worker."""

import functools
import secrets
import shutil
import threading
from dataclasses import replace

from django.conf import settings

from sessions.categories import Categories, categories_for
from sessions.models import Take
from sessions.readings import Describer, ReadingsWriter
from students.models import Student
from vision.catalog import ANALYSES
from vision.errors import InputError
from vision.frame import Frame
from vision.io.outputs import write_report
from vision.io.packets import Encoder, decode
from vision.io.picture import picture
from vision.results import Report
from vision.simulate.pianist import Passage, perform

_GUIDED = "A guided minute has faults in it on purpose, so it gets no score."

_warming = threading.Lock()


def warm_up() -> None:
    """Return once the kernels are compiled. Only the first caller does the work."""
    with _warming:
        _warm_up_once()


@functools.cache
def _warm_up_once() -> None:
    for analysis in ANALYSES.values():
        analysis.warm_up()
    # Packets and pictures have kernels of their own.
    shot = next(perform(0, [Passage(1, "correct", "correct")]))
    picture(decode(Encoder().encode(ANALYSES["posture"].trimmer()(shot.frame))))


class Watching:
    """An analyser whose readings are shown and not kept. It has the student's own models and categories."""

    def __init__(self, kind: str, student: Student | None = None, cues: bool = True) -> None:
        self._categories = categories_for(student) if student else Categories()
        own = [each.path for each in student.posture_models.filter(in_use=True)] if student else []
        try:
            self._analyser = ANALYSES[kind].analyser(
                categories=self._categories.for_analyser(cues),
                if_suited=[*own, *filter(None, [settings.POSTURE_MODEL])],
            )
        except InputError as error:
            whose = "the student's or the site's" if own else "the site's"
            raise InputError(f"{whose} posture model cannot be used: {error}") from error
        self._describer = Describer()

    def feed(self, frame: Frame) -> tuple[str, bool]:
        """The reading as JSON, and whether it holds a cue."""
        reading = self._analyser.feed(frame)
        return self._describer.describe(frame, reading), reading.cue is not None


class Analysis(Watching):
    """One attempt at a take's results, written to a new folder of the take's."""

    def __init__(self, take: Take) -> None:
        super().__init__(take.kind, take.student, cues=not take.guided)
        self._guided = take.guided
        self.folder = take.folder / f"results-{secrets.token_hex(6)}"
        self._readings = ReadingsWriter(self.folder)

    def feed(self, frame: Frame) -> tuple[str, bool]:
        description, has_cue = super().feed(frame)
        self._readings.append(frame.time_s, description)
        return description, has_cue

    def finish(self, recording_warnings: list[str]) -> Report:
        self._readings.close()
        report = self._analyser.finish()
        summary = dict(report.summary)
        if self._guided:
            summary |= {"score": None, "no_score_reason": _GUIDED, "main_fault": None}
        if key := self._categories.scoring_key:
            summary["options"] = summary["options"] | {"scoring_key": key}
        report = replace(report, summary=summary, warnings=[*recording_warnings, *report.warnings])
        write_report(report, self.folder)
        return report

    def discard(self) -> None:
        self._readings.close()
        shutil.rmtree(self.folder, ignore_errors=True)
