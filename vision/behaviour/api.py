"""Behaviour discovery as the catalog and the site use it.

A recording is a `TableFrame`. Several are compared on the columns that they have in common, by name, so
give only recordings of one kind together. Rates may differ, times may be irregular, and NaN is unknown.
Input in which nothing can be found (too short, nothing changes, no common column) raises `InputError`.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from vision.analyser import Trimmer
from vision.behaviour import lessons
from vision.behaviour.analyser import BehaviourAnalyser, Collector
from vision.behaviour.findings import TRACK, Behaviour, Discovery, Moment, Progress
from vision.behaviour.lessons import Lesson
from vision.errors import InputError, OptionError
from vision.frame import Frame, TableFrame
from vision.results import Span

__all__ = ["GRAINS", "TRACK", "Behaviour", "Discovery", "Moment", "discover", "more_like", "series_of"]

GRAINS = range(-3, 4)


def _untold(done: float) -> None:
    pass


def discover(
    recordings: Sequence[TableFrame],
    grain: int = 0,
    taught: Sequence[Moment] = (),
    seed: int = 0,
    progress: Progress = _untold,
) -> Discovery:
    """What keeps happening in these recordings.

    `grain` is one of `GRAINS`: each step above 0 gives more and finer behaviours, and each below fewer.
    `taught` are labelled examples, a few for each label. Those behaviours keep their labels as names.
    A recording that has nothing to go on gets no spans, and a warning if others have.
    """
    from vision.behaviour import method

    return method.discover(recordings, grain, taught, seed, progress)


def more_like(
    examples: Sequence[Moment],
    recordings: Sequence[TableFrame],
    seed: int = 0,
    progress: Progress = _untold,
) -> list[Moment]:
    """Other moments like the examples, the likeliest first, each with the label of those that it is like.

    Two or three examples a label are enough. The examples themselves are not in the result.
    """
    from vision.behaviour import method

    return method.more_like(examples, recordings, seed, progress)


def series_of(frames: Iterable[Frame]) -> TableFrame:
    """One recording's frames, such as those of `open_source(path)`, as the table that `discover` takes.

    Video, and the colour of a depth recording, go through space-time filtering: 36 columns, the same for
    every video, at about twelve rows a second. Decoding is most of the cost, so keep the result.
    """
    collector = Collector()
    for frame in frames:
        collector.add(frame)
    return collector.table()


def trimmer() -> Trimmer:
    return lambda frame: frame


def analyser(model: Path | None = None, grain: int = 0, seed: int = 0) -> BehaviourAnalyser:
    if grain not in GRAINS:
        raise OptionError(f"the grain must be a whole number from {GRAINS[0]} to {GRAINS[-1]}")
    taught = lessons.load(model) if model else []

    def find(table: TableFrame) -> Discovery:
        from vision.behaviour import method

        if not all(set(table.names) & set(each.table.names) for each in taught):
            raise InputError("it has none of the columns that the model was taught on")
        recordings = [table, *(each.table for each in taught)]
        return method.discover(recordings, grain, lessons.moments_of(taught, 1), seed, _untold, reported=1)

    return BehaviourAnalyser(find, {"model": model and model.name, "grain": grain, "seed": seed})


def examples(frames: Iterable[Frame], spans: Sequence[Span]) -> Lesson:
    """What `train` keeps of one recording and its labels."""
    return Lesson.of(series_of(frames), spans)


def train(examples: Sequence[Lesson], model: Path, seed: int = 0) -> list[str]:
    """Write a model, and return messages about it. Nothing is random until the model is used."""
    from vision.behaviour import method, series

    even = series.even_series([each.table for each in examples], shortest=1)
    found, messages = method.examples_in(even, lessons.moments_of(examples))
    if not found:
        raise InputError("nothing was measured in the labelled time")
    lessons.save([Lesson(e.table, [s for s in e.spans if s.label in found]) for e in examples], model)
    counts = [f"{label}: {len(own)} example{'s' * (len(own) != 1)}" for label, own in found.items()]
    return even.warnings + messages + counts


@cache
def warm_up() -> None:
    """Compile or load the kernels."""
    from vision.simulate.behaviour import script, series

    discover([series(script("ab", rounds=1))[0]])
