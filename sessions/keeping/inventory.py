"""The files that the rows speak of. Backups, exports, seals and the check of files all go by this."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sessions.archive.models import Video
from sessions.archive.studies.models import MotionCapture, Study
from sessions.footage.sound import sound_folder
from sessions.kinds import KINDS
from sessions.models import Take
from students.models import Student

Owner = Take | Student

CACHES = ("looks-*.npz", "picture-series-*.npz")
"""Made again when they are needed."""
_TEXTS = (".csv", ".json")
_DOWNLOADS = (".mp4", ".zip")
"""Inside a folder of results, these come and go."""


@dataclass(frozen=True)
class Kept:
    """A file, or a folder that does not change once a row names it."""

    path: Path
    edition: object = ""
    """Differs whenever the same name rightly holds something else."""
    must_exist: bool = True
    grows: bool = False

    @property
    def key(self) -> str:
        return f"{self.path.name} {self.edition}"

    def files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path] if self.path.exists() else []
        return [path for path in files_under(self.path) if path.suffix not in _DOWNLOADS]


def name_of(owner: Owner) -> str:
    """Of its folder, within the media."""
    return f"{'takes' if isinstance(owner, Take) else 'students'}/{owner.pk}"


def name_in(owner: Owner, path: Path) -> str:
    return path.relative_to(owner.folder).as_posix()


def as_it_is_now(owner: Owner) -> Owner | None:
    return type(owner)._default_manager.filter(pk=owner.pk).first()


def owners() -> Iterator[Owner]:
    yield from Student.objects.iterator(200)
    yield from Take.objects.select_related("student").defer("summary").order_by("pk").iterator(200)


def files_under(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.rglob("*") if path.suffix not in (".lock", ".part") and path.is_file()
    )


def compression_of(name: str) -> int:
    """In a zip archive. Recordings and videos are compressed already."""
    return zipfile.ZIP_DEFLATED if name.endswith(_TEXTS) else zipfile.ZIP_STORED


def kept_by(owner: Owner) -> list[Kept]:
    if isinstance(owner, Student):
        return [Kept(model.path, model.pk) for model in owner.posture_models.all()]
    return [*_footage(owner), *_results(owner), *_studies(owner)]


def _footage(take: Take) -> Iterator[Kept]:
    if take.kind not in KINDS:
        yield Kept(take.upload_path, grows=take.state == Take.State.UPLOADING)
    elif take.has_footage:
        # An upload gives way to its trimmed recording, and an agent may come back with the rest of a take.
        if take.upload_name:
            is_there = take.upload_path.exists()
            yield Kept(take.upload_path, is_there, must_exist=take.state == Take.State.UPLOADING, grows=True)
        yield Kept(take.recording_path, take.duration_s, must_exist=bool(take.results_name), grows=True)
        yield Kept(sound_folder(take), take.replay_name, must_exist=False, grows=True)


def _results(take: Take) -> Iterator[Kept]:
    if take.results_name:
        yield Kept(take.folder / take.results_name, take.has_footage)
    if take.replay_name:
        yield Kept(take.folder / take.results_name / take.replay_name, take.results_name)
    if take.kind == "conducting":
        yield from (Kept(pattern.path) for pattern in take.patterns.exclude(file_name=""))


def _studies(take: Take) -> Iterator[Kept]:
    if take.kind in KINDS:
        return
    for video in Video.objects.filter(take=take).ready():
        yield Kept(video.intake_folder)
        if video.copy_reason:
            yield Kept(video.playable_path, video.intake_name)
    for capture in MotionCapture.objects.filter(video__take=take):
        yield Kept(capture.path, capture.form, must_exist=bool(capture.form), grows=not capture.form)
    yield from (Kept(study.folder) for study in Study.objects.filter(video__take=take))
