"""A long command's progress, on one line of a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_line(what: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. The line is wiped at the end."""
    shown = ""

    def show(line: str) -> None:
        nonlocal shown
        if line != shown and sys.stderr.isatty():
            print(f"{line:{len(shown)}}", end="\r", file=sys.stderr, flush=True)
        shown = line

    try:
        yield lambda done: show(f"{done:4.0%} {what[:60]}")
    finally:
        show("")
