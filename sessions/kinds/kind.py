"""What a kind of practice has to supply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from sessions.models import Take
from sessions.posture.categories import Categories, Posture
from students.models import Student
from students.passages import Passage
from vision.analyser import Analyser
from vision.frame import TableFrame
from vision.results import Report, Value


@dataclass(frozen=True)
class Judge:
    analyser: Analyser
    scoring_key: str = ""
    """Differs whenever the same playing would get another score."""


@dataclass(frozen=True)
class Legend:
    """How a take's readings are put into its film. Colours have the style sheet's names; None is white."""

    colour: Callable[[str | None], str | None]
    """Of a mark, by its label."""
    captions: Callable[[dict[str, Any]], list[tuple[str, str | None]]]
    """Words and their colours, from a reading's values."""
    made_from: list[Any]
    """If this changes, the film is made again."""


@dataclass(frozen=True)
class Kind:
    name: str
    verb: str
    """On the button that starts a take."""
    judge: Callable[[Student | None, list[Passage], bool], Judge]
    """For a student, with the passages that are asked for, and with cues or without."""
    fault: Callable[[Categories, str], Posture]
    """How pages show a take's `main_fault`, which is empty if it had none."""
    legend: Callable[[Take], Legend]
    is_labelled: bool = False
    """Whether a teacher's labels on its takes teach the student's posture model."""
    hindsight: Callable[[Report], dict[str, Sequence[Value]]] | None = None
    """Values for each row of a report's series, which replace in the replay those that were shown live."""
    draw_table: Callable[[TableFrame], Iterator[NDArray]] | None = None
    """Makes a picture of each row, for the replay of a table. Without it, tables cannot be uploaded."""
    followed: tuple[str, ...] = ()
    """Those of a reading's values that an ensemble may follow. Nothing else ever reaches them."""
