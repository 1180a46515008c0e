"""Behaviour discovery as the catalog and the site use it.

A recording is a `TableFrame`. Several are compared on the columns that they have in common, by name, so
give only recordings of one kind together. Rates may differ, times may be irregular, and NaN is unknown.
Input in which nothing can be found (too short, nothing changes, no common column) raises `InputError`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from vision.analyser import Trimmer
from vision.behaviour.analyser import BehaviourAnalyser, Collector
from vision.behaviour.findings import TRACK, Behaviour, Discovery, Moment
from vision.frame import Frame, TableFrame

__all__ = ["GRAINS", "TRACK", "Behaviour", "Discovery", "Moment", "discover", "more_like", "series_of"]

GRAINS = range(-3, 4)

Progress = Callable[[float], None]
"""Told the share that is done, 0-1, every second or so. To cancel the work, raise from it."""


def discover(
    recordings: Sequence[TableFrame],
    grain: int = 0,
    taught: Sequence[Moment] = (),
    seed: int = 0,
    progress: Progress = lambda _: None,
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
    progress: Progress = lambda _: None,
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
    return BehaviourAnalyser(
        lambda table: discover([table], grain, seed=seed), {"grain": grain, "seed": seed}
    )


@cache
def warm_up() -> None:
    """Nothing is live, so nobody waits for the kernels but the first run."""
