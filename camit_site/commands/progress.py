"""A long command's progress, on one line of a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_COMPILING = "getting ready for this computer, which happens once"
_FINISHING = "finishing"


@contextmanager
def progress_line(what: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. Until it is called, only a clock runs."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from numba.core import event
    from rich import progress
    from rich.console import Console

    columns = [
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[doing]}"),
    ]
    # What is printed meanwhile goes above the line, unless it was meant for a file.
    bar = progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(what[:40], total=None, doing="")

    class Compiling(event.Listener):
        def on_start(self, _: object) -> None:
            bar.update(task, doing=_COMPILING, refresh=True)

        def on_end(self, _: object) -> None:
            pass

    def show(done: float) -> None:
        # Short of the end, where the clock would stop.
        bar.update(task, total=1, completed=min(done, 0.99), doing=_FINISHING if done >= 1 else "")

    with bar, event.install_listener("numba:compile", Compiling()):
        yield show
