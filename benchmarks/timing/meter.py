"""Clock time, CPU time and peak memory of other processes, and the table of them."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

_SAMPLE_S = 0.02
_FAMILY_EVERY = 25


@dataclass
class Figure:
    wall_s: float = 0
    cpu_s: float = 0
    peak_mb: float = 0
    note: str = ""

    def cells(self) -> list[str]:
        wall_s, cpu_s = (f"{each:.{2 if each < 1 else 1 if each < 10 else 0}f}" for each in self._seconds)
        return [f"{wall_s} ({self.note})" if self.note else wall_s, cpu_s, f"{self.peak_mb:.0f}"]

    @property
    def _seconds(self) -> tuple[float, float]:
        return self.wall_s, self.cpu_s


class Usage:
    """Of some processes and their descendants from now on. It samples, so it misses their last 20 ms."""

    def __init__(self, processes: list[psutil.Process]) -> None:
        self._roots, self.peak_mb = list(processes), 0.0
        self._latest_s: dict[int, float] = {}
        self._sample(self._family())
        self._before_s = sum(self._latest_s.values())
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def add(self, process: psutil.Process) -> None:
        """One that has only just started, so that all its time counts."""
        self._roots.append(process)

    def stop(self) -> float:
        """Gives the CPU seconds."""
        self._over.set()
        self._thread.join()
        self._sample(self._family())
        return sum(self._latest_s.values()) - self._before_s

    def _run(self) -> None:
        count, descendants = 0, []
        while not self._over.wait(_SAMPLE_S):
            # Looking for children reads every process of the machine.
            descendants = descendants if count % _FAMILY_EVERY else self._family()
            self._sample([*self._roots, *descendants])
            count += 1

    def _family(self) -> list[psutil.Process]:
        family = list(self._roots)
        for root in self._roots:
            with suppress(psutil.NoSuchProcess):
                family += root.children(recursive=True)
        return family

    def _sample(self, processes: list[psutil.Process]) -> None:
        for process in set(processes):
            with suppress(psutil.NoSuchProcess):
                self._latest_s[process.pid] = sum(process.cpu_times()[:2])
                self.peak_mb = max(self.peak_mb, process.memory_info().rss / 1e6)


class Meter:
    def __init__(self) -> None:
        self.size = ""
        self._rows: dict[tuple[str, str], dict[str, Figure]] = defaultdict(dict)

    @contextmanager
    def timing(self, feature: str, way: str, *processes: psutil.Process) -> Iterator[tuple[Figure, Usage]]:
        """The block may set the figure's `wall_s` itself, or a note."""
        figure, usage, began_s = Figure(), Usage(list(processes)), time.perf_counter()
        try:
            yield figure, usage
            figure.wall_s = figure.wall_s or time.perf_counter() - began_s
        finally:
            figure.cpu_s, figure.peak_mb = usage.stop(), usage.peak_mb
        self._rows[feature, way][self.size] = figure
        print(
            "{}, {}, {}: {} s, {} CPU s, {} MB".format(feature, way, self.size, *figure.cells()), flush=True
        )

    def table(self) -> str:
        """As Markdown."""
        sizes = list(dict.fromkeys(size for row in self._rows.values() for size in row))
        header = ["Feature", "Through", *(f"{size}, {of}" for size in sizes for of in ("s", "CPU s", "MB"))]
        lines = [header, ["---"] * len(header)]
        for names, row in self._rows.items():
            figures = (row[size].cells() if size in row else [""] * 3 for size in sizes)
            lines.append([*names, *(cell for cells in figures for cell in cells)])
        return "".join(f"\n| {' | '.join(line)} |" for line in lines)
