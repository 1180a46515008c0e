"""The film: a replay to keep, with its outlines, verdicts and comments drawn in."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import transaction
from numpy.typing import NDArray

from sessions.footage.sound import sound_of
from sessions.kinds import KINDS
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_file
from sessions.scoring.readings import read_readings
from students.turns import take_turn
from vision.errors import CamitError
from vision.io.drawing.annotate import WHITE, Colour, Notes, annotate, annotated_size
from vision.io.video.reader import VideoReader
from vision.io.video.writer import write_pictures

_COMMENT_S = 4.0
_LONGEST_FOOTER = 90
# The style sheet's dark-theme colours, as the film's ground is dark.
_COLOURS = {
    "green": (95, 214, 162),
    "orange": (255, 176, 98),
    "pink": (240, 155, 230),
    "blue": (127, 188, 255),
    "purple": (195, 168, 255),
    "teal": (95, 211, 224),
    "olive": (214, 205, 92),
    "grey": (169, 173, 194),
    "red": (255, 156, 148),
}


def latest_run(take: Take) -> Run | None:
    return take.runs.filter(job=Run.Job.FILM).last()


def film_path(take: Take) -> Path | None:
    """The film, if there is one that shows the take as it now is."""
    run = latest_run(take)
    if run is None or run.state != Run.State.DONE or run.options["shows"] != _shows(take):
        return None
    path = take.folder / take.results_name / run.options["name"]
    return path if path.is_file() else None


@transaction.atomic
def ask_for_film(take: Take) -> None:
    take_turn(take.student_id)
    if not film_path(take) and not take.runs.active().filter(job=Run.Job.FILM).exists():
        lifecycle.send(take.runs.create(job=Run.Job.FILM))


def cancel_film(take: Take) -> None:
    take.runs.filter(job=Run.Job.FILM).cancel()


def make_film(claim: Claim) -> None:
    take = claim.take
    if not take.replay_name:
        raise CamitError("the take has no replay")
    shows = _shows(take)
    with draft_file(take.folder / take.results_name, "film", ".mp4") as path:
        write_pictures(_pictures(claim), path, sound_of(take))
        with claim.completing(options={"name": path.name, "shows": shows}):
            outdated = set(path.parent.glob("film-*")) - {path}
    for each in outdated:
        each.unlink(missing_ok=True)


def _shows(take: Take) -> list[Any]:
    """What a film is made from, besides the take's results."""
    looks = KINDS[take.kind].legend(take).made_from
    return [take.replay_name, list(take.comments.values_list("pk", flat=True)), looks]


def _pictures(claim: Claim) -> Iterator[tuple[float, NDArray]]:
    take = claim.take
    results, legend = take.folder / take.results_name, KINDS[take.kind].legend(take)
    comments, size = list(take.comments.all()), None
    # The replay has one picture for each reading, and is far quicker to read than the recording.
    pairs = zip(VideoReader(results / take.replay_name), read_readings(results), strict=False)
    for picture, reading in pairs:
        time_s = reading["time_s"]
        claim.report(time_s / (take.duration_s or 1))
        said = [each.text for each in comments if each.time_s <= time_s + 0.002 < each.time_s + _COMMENT_S]
        words = "(Simulated) " * take.simulated + (said[-1] if said else "")
        words = words if len(words) <= _LONGEST_FOOTER else f"{words[:_LONGEST_FOOTER]}…"
        notes = Notes(
            reading["size"] if all(reading["size"]) else picture.size,
            reading["turn"],
            [(mark["points"], _colour(legend.colour(mark["label"]))) for mark in reading["marks"]],
            [(words, _colour(colour)) for words, colour in legend.captions(reading["values"])],
            f"{int(time_s // 60)}:{int(time_s % 60):02} {words}",
        )
        size = size or annotated_size(*picture.size, notes.turn)
        yield time_s, annotate(picture.rgb(), notes, size)


def _colour(name: str | None) -> Colour:
    return _COLOURS[name] if name else WHITE
