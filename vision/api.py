"""Analysing and training from files, for Python programs and for the command line alike."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from vision.errors import CamitError, InputError, OptionError
from vision.frame import Frame
from vision.io.formats import open_source
from vision.io.given import checked_frame
from vision.io.labels import Spellings, labels_for
from vision.io.models import is_model
from vision.io.outputs import remove_masks, write_mask, write_report
from vision.io.source import Source, TruncatedError
from vision.options import analysis_named, call_with, check_names, options_of, trimmer_and_analyser
from vision.results import Reading, Report, Span

AnyPath = str | PathLike[str]
Progress = Callable[[float], object]
"""Told the share of a file that has been read, 0-1, at every frame. To cancel the work, raise from it."""
OnDamage = Callable[[InputError], object]
"""Told why a file cannot be read to its end. Unless it raises, the frames before the damage are used."""


def _untold(done: float) -> None:
    pass


def _warn(error: InputError) -> None:
    warnings.warn(": ".join([*error.__notes__, str(error)]), stacklevel=1)


def analyse(
    kind: str,
    path: AnyPath,
    *,
    out: AnyPath | None = None,
    progress: Progress = _untold,
    on_damage: OnDamage = _warn,
    **options: Any,
) -> Report:
    """Analyse one recording. With `out`, also write the results into that folder.

    `kind` is "posture", "conducting", "movement" or "behaviour"; docs/python.md lists their `options`.
    """
    path, folder = Path(path), None if out is None else Path(out)
    if options.get("masks") and folder is None:
        raise OptionError("masks are written as files, so they need `out`")
    if "video" in options_of(analysis_named(kind).analyser):
        options["video"] = path
    (trim, analyser), notes = trimmer_and_analyser(kind, options), list[str]()
    with _noting(path):
        if folder and (folder / "camera.json").exists():
            raise CamitError(f"its results would go into the recording {folder}: choose another --out")
        if folder and path.resolve() == (folder / "series.csv").resolve():
            raise CamitError("its results would take its place: choose another --out")
        for index, frame in enumerate(_frames(_open(kind, path, options), path, progress, on_damage, notes)):
            # Old results stay until the input proves readable, and an unwritable folder fails early.
            if folder and index == 0:
                folder.mkdir(parents=True, exist_ok=True)
                remove_masks(folder)
            if (mask := analyser.feed(trim(frame)).mask) is not None and folder:
                write_mask(mask, folder, index)
        report = analyser.finish()
    report = replace(report, warnings=notes + report.warnings)
    if folder:
        write_report(report, folder)
    return report


def read(kind: str, path: AnyPath) -> Source:
    """A recording's frames, to iterate over, as this kind of analysis reads them."""
    with _noting(Path(path)):
        return _open(kind, Path(path), {})


class Stream:
    """One recording, fed a frame at a time. It takes the options of `analyse`, and gives the same report."""

    def __init__(self, kind: str, **options: Any) -> None:
        self._trim, self._analyser = trimmer_and_analyser(kind, options)
        self._last: Frame | None = None
        self._report: Report | None = None

    def feed(self, frame: Frame) -> Reading:
        """What this frame shows, knowing only the past. Frames come in order of time."""
        if self._report:
            raise CamitError("this stream is finished: make a new one for each recording")
        self._last = checked_frame(frame, self._last)
        return self._analyser.feed(self._trim(self._last))

    def finish(self) -> Report:
        """What the whole recording showed."""
        if self._last is None:
            raise InputError("the recording holds no frames")
        self._report = self._report or self._analyser.finish()
        return self._report


def train(
    kind: str,
    paths: AnyPath | Iterable[AnyPath],
    model: AnyPath,
    *,
    progress: Progress = _untold,
    **options: Any,
) -> list[str]:
    """Write `model`, learnt from recordings and their labels files. Returns messages about both."""
    trainer, messages = Trainer(kind, **options), []
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        messages += [f"{path}: {note}" for note in trainer.add(path, progress=progress)]
    return messages + trainer.save(model)


class Trainer:
    """`train`, a recording at a time. One that raises is left out, and the others are kept."""

    def __init__(self, kind: str, **options: Any) -> None:
        analysis = analysis_named(kind)
        if analysis.teaching is None:
            raise OptionError(f"{kind} has nothing to train")
        self._kind, self._teaching, self._options = kind, analysis.teaching, options
        check_names(kind, options, analysis.trimmer, self._teaching.examples, self._teaching.train)
        self._spelling = Spellings(self._teaching.labels)
        self._examples: list[Any] = []

    def __len__(self) -> int:
        return len(self._examples)

    def add(
        self,
        path: AnyPath,
        labels: Sequence[Span] | None = None,
        *,
        progress: Progress = _untold,
        on_damage: OnDamage = _warn,
    ) -> list[str]:
        """Learn from `labels`, or else from the recording's labels file. Returns warnings about it."""
        path, notes = Path(path), list[str]()
        with _noting(path):
            frames = _frames(_open(self._kind, path, {}), path, progress, on_damage, notes)
            if not (spans := labels_for(path) if labels is None else labels):
                raise InputError(
                    f"{'its labels file has' if labels is None else 'the list has'} no labels in it"
                )
            spans = [replace(span, label=self._spelling(span.label)) for span in spans]
            trimmed = map(call_with(analysis_named(self._kind).trimmer, self._options), frames)
            self._examples.append(call_with(self._teaching.examples, self._options, trimmed, spans))
        return notes

    def save(self, model: AnyPath) -> list[str]:
        """Write the model whole, or leave the file that is there. Returns messages about what was learnt."""
        if not self._examples:
            raise CamitError("there is no recording to learn from")
        path = Path(model)
        # As after `camit train posture --model *.bag`, where the model's name was forgotten.
        if path.suffix != ".npz" and path.is_file() and path.stat().st_size and not is_model(path):
            raise CamitError("the model would take the place of a file that is no model: choose another name")
        return call_with(self._teaching.train, self._options, self._examples, path)


def _open(kind: str, path: Path, options: dict[str, Any]) -> Source:
    analysis = analysis_named(kind)
    return open_source(
        path, colour=False, table=analysis.table, video=lambda path: call_with(analysis.video, options, path)
    )


def _frames(
    source: Source, path: Path, progress: Progress, on_damage: OnDamage, notes: list[str]
) -> Iterator[Frame]:
    """As many frames as can be had. `notes` gets why not all, and the reader's warnings."""
    try:
        for frame in source:
            progress(source.progress)
            yield frame
    except TruncatedError as error:
        error.add_note(str(path))
        on_damage(error)
        notes.append(f"The recording is {error}.")
    progress(1.0)
    notes += source.warnings


@contextmanager
def _noting(path: Path) -> Iterator[None]:
    """Name the file in a traceback. The message itself stays the bare cause."""
    try:
        yield
    except CamitError as error:
        if not hasattr(error, "__notes__"):
            error.add_note(str(path))
        raise
