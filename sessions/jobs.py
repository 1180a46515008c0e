"""What runs do. Each job may be started any number of times, and publishes only if its claim still holds."""

import logging
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from numpy.typing import NDArray

from sessions import lifecycle
from sessions.analysis import Analysis
from sessions.archive import annotated, elan, intake, measuring, proposing
from sessions.archive.studies import captures
from sessions.archive.studies.runs import make_comparison, make_coordination
from sessions.behaviours.intake import read_upload
from sessions.behaviours.surveying import run_survey
from sessions.claim import Claim, Lost, worker_name
from sessions.keeping.seals import seal
from sessions.kinds import KINDS
from sessions.models import Run, Take
from sessions.recordings import open_recording, shown_rows
from sessions.replay.film import make_film
from sessions.replay.sound import keep_uploaded_sound, sound_of
from sessions.teaching import learning, looks, patterns, rescoring
from students.models import Student
from students.storage import api as storage
from vision.capture.protocol import MAX_TAKE_S
from vision.catalog import ANALYSES
from vision.errors import CamitError, InputError
from vision.frame import Frame, TableFrame
from vision.io.packets import Encoder
from vision.io.recording import RecordingWriter
from vision.io.sources import SUFFIXES, Source, TruncatedError, open_source
from vision.io.video import write_pictures, write_video

log = logging.getLogger(__name__)

_IMPORT_SHARE = 0.65


def execute(run_id: int) -> None:
    # The broker may deliver twice; only the worker that claims the row goes on.
    if not (run := Run.objects.claim(run_id, worker_name())):
        return
    try:
        with Claim(run) as claim, storage.visit():
            _JOBS[run.job](claim)
    except Lost:
        pass
    except CamitError as error:
        lifecycle.fail(run, str(error))
    except OSError as error:
        log.warning("%s failed: %s", run, error)
        lifecycle.fail(run, f"the site could not read or write its files ({error.strerror})")
    except Exception:
        log.exception("%s crashed", run)
        lifecycle.fail(run, "something went wrong inside CAMIT; the site's log has the details")
    try:
        with storage.visit():
            seal(run.take or Student(pk=run.student_id))
    except OSError as error:
        log.warning("The files of %s were not sealed: %s", run, error)


def store(take: Take, frames: Iterable[Frame]) -> None:
    """Trim the frames into the take's recording, which appears whole or not at all."""
    trim, encoder = ANALYSES[take.kind].trimmer(mirrored=take.upload_mirrored), Encoder()
    # Named like results, so that what a crash leaves is removed with the outdated ones.
    with tempfile.TemporaryDirectory(
        dir=take.folder, prefix="results-", ignore_cleanup_errors=True
    ) as scratch:
        path = Path(scratch) / take.recording_path.name
        with RecordingWriter(path) as writer:
            for frame in frames:
                writer.append(encoder.encode(trim(frame)))
        path.replace(take.recording_path)


def _analyse(claim: Claim) -> None:
    take = claim.take
    imported = 0.0
    if take.upload_name and take.upload_path.exists():
        _import_upload(claim)
        imported = _IMPORT_SHARE
    if not take.recording_path.exists() or not take.recording_path.stat().st_size:
        raise CamitError("; ".join(["nothing was recorded", *take.recording_warnings]))
    warnings = list(take.recording_warnings)
    analysis = Analysis(take)
    try:
        for frame in _frames(open_recording(take, colour=False), claim, warnings, start=imported):
            analysis.feed(frame)
        report = analysis.finish(warnings)
        with claim.completing(options=report.summary["options"]):
            lifecycle.publish_results(take, analysis.folder, report)
    except Exception:
        analysis.discard()
        raise


def _import_upload(claim: Claim) -> None:
    take = claim.take
    warnings: list[str] = []
    try:
        if take.is_table:
            ANALYSES[take.kind].table(take.upload_path)
            take.upload_path.replace(take.recording_path)
            return
        store(take, _frames(open_source(take.upload_path), claim, warnings, end=_IMPORT_SHARE))
    except InputError as error:
        raise InputError(f"“{take.upload_name}” cannot be read: {error}") from error
    take.set(recording_warnings=warnings)
    if take.upload_path.suffix not in SUFFIXES:
        keep_uploaded_sound(take)
    # The trimmed recording stands in for it. The original is many times larger, and shows the whole room.
    take.upload_path.unlink(missing_ok=True)


def _make_replay(claim: Claim) -> None:
    take = claim.take
    path = take.folder / take.results_name / f"replay-{secrets.token_hex(6)}.mp4"
    try:
        _write_replay(claim, path)
        with claim.completing():
            take.set(replay_name=path.name)
    except Exception:
        path.unlink(missing_ok=True)
        raise
    for unfinished in set(path.parent.glob("*.mp4*")) - {path}:
        unfinished.unlink()


def _write_replay(claim: Claim, path: Path) -> None:
    take, draw = claim.take, KINDS[claim.take.kind].draw_table
    if not (take.is_table and draw):
        return write_video(_frames(open_recording(take), claim, []), path, sound_of(take))

    def pictures(table: TableFrame) -> Iterator[tuple[float, NDArray]]:
        for time_s, rgb in zip(table.times_s.tolist(), draw(table), strict=True):
            claim.report(time_s / (take.duration_s or 1))
            yield time_s, rgb

    [table] = (shown_rows(each) for each in open_recording(take) if isinstance(each, TableFrame))
    write_pictures(pictures(table), path)


def _frames(
    source: Source, claim: Claim, warnings: list[str], start: float = 0, end: float = 1
) -> Iterator[Frame]:
    """As many frames as can be had, with progress from `start` to `end`; `warnings` gets why not all."""
    try:
        for frame in source:
            if frame.time_s > MAX_TAKE_S:
                warnings.append(f"only the first {MAX_TAKE_S // 3600} hours were kept")
                break
            claim.report(start + (end - start) * source.progress)
            yield frame
    except TruncatedError as error:
        warnings.append(f"the recording is {error}")
    warnings += source.warnings


_JOBS = {
    Run.Job.ANALYSE.value: _analyse,
    Run.Job.REPLAY.value: _make_replay,
    Run.Job.FILM.value: make_film,
    Run.Job.INTAKE.value: intake.take_in,
    Run.Job.PROPOSE.value: proposing.propose,
    Run.Job.MEASURE.value: measuring.measure,
    Run.Job.ANNOTATE.value: annotated.make_annotated,
    Run.Job.ELAN.value: elan.make_elan,
    Run.Job.CAPTURE.value: captures.read,
    Run.Job.COMPARE.value: make_comparison,
    Run.Job.COORDINATE.value: make_coordination,
    Run.Job.PATTERN.value: patterns.learn,
    Run.Job.READ.value: read_upload,
    Run.Job.SURVEY.value: run_survey,
    Run.Job.PREPARE.value: looks.prepare,
    Run.Job.TEACH.value: learning.learn,
    Run.Job.RESCORE.value: rescoring.rescore,
}
