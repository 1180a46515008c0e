"""Trimmers whose landmark models are in memory before the first frame comes."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from vision.analyser import Trimmer
from vision.frame import ColourFrame


def loaded(trim: Trimmer) -> Trimmer:
    """The same trimmer, with its models for colour in memory. CamitError if they cannot be had."""
    # A frame with no picture is not looked at, so it leaves no trace.
    trim(ColourFrame(0.0, (640, 480)))
    return trim


def always_loaded(new_trimmer: Callable[[str], Trimmer], first_kind: str) -> Callable[[str], Trimmer]:
    """Keeps in hand a trimmer of each kind used, so that a take loses no frames to loading models."""
    pool = ThreadPoolExecutor(1, "spare-trimmer")

    def load(kind: str) -> Future[Trimmer]:
        return pool.submit(lambda: loaded(new_trimmer(kind)))

    spares = {first_kind: load(first_kind)}
    spares[first_kind].result()

    def next_trimmer(kind: str) -> Trimmer:
        ready, spares[kind] = spares.get(kind) or load(kind), load(kind)
        return ready.result()

    return next_trimmer
