"""From the last answer to the new model in use, through a real site: `python -m benchmarks.site.teaching`.

A simulated student has three takes, and the true labels answer the site's questions. For the second half of
the batches, the other worker is busy with the replays of two long takes.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.posture import takes
from benchmarks.scores import print_table
from tests.running_site import Site, Visitor, eventually
from vision.frame import Frame
from vision.io.packets.codec import Encoder
from vision.results import Span

_STUDENT, _FPS, _BATCHES = 5_000_000, 15, 3
_REPLAYING = "done replay active"


def write(path: Path, frames: Iterable[Frame]) -> Path:
    path.write_bytes(b"".join(map(Encoder().encode, frames)))
    return path


def true_label(clip: dict, truth: dict[str, list[Span]]) -> str:
    """Empty, which skips it, for a clip that shows two postures."""
    spans = truth[clip["readings"].removesuffix("readings/")]
    own = (
        s
        for s in spans
        if s.track == clip["side"] and s.start_s <= clip["start_s"] < clip["end_s"] <= s.end_s
    )
    return next((span.label for span in own), "")


def answer_batch(teacher: Visitor, student: str, truth: dict[str, list[Span]]) -> tuple[float, str]:
    """The seconds until the page would have its news and its next questions, and the news."""

    def settled() -> dict | None:
        batch = teacher.get(f"{student}questions/batch").json()
        return None if batch["busy"] else batch

    for clip in eventually(settled)["questions"]:
        started_s = time.perf_counter()
        teacher.submit(clip["url"], label=true_label(clip, truth))
    news = eventually(settled)["news"]
    return time.perf_counter() - started_s, re.split(r"(?<=\.) ", news)[0]


def measure(folder: Path, take_s: float, long_s: float) -> None:
    played = [takes.practice(_STUDENT + n, take_s) for n in range(3)]
    recorded = [list(takes.recorded(_STUDENT, passages, n, _FPS)) for n, passages in enumerate(played)]
    looped = (
        replace(recorded[0][n % len(recorded[0])], time_s=n / _FPS) for n in range(round(long_s * _FPS))
    )
    long_take = write(folder / "long.camit", looped)
    site = Site(folder / "site")
    try:
        teacher, truth, rows = site.first_teacher(), {}, []
        student = teacher.add_student("Simulated student")
        for passages, frames in zip(played, recorded, strict=True):
            take = teacher.upload(student, write(folder / "take.camit", frames))
            truth[take] = takes.labels(passages)
            teacher.await_stage(take)
            eventually(lambda take=take: any(site.folder(take).glob("looks-*.npz")), "the take's looks")
        teacher.submit(f"{student}teach/learn")

        long_takes: list[str] = []
        for number in range(2 * _BATCHES):
            if number == _BATCHES:
                long_takes = [teacher.upload(teacher.add_student(name), long_take) for name in ("A", "B")]
                teacher.await_stage(long_takes[0], _REPLAYING)
            seconds, news = answer_batch(teacher, student, truth)
            stages = [teacher.get(f"{take}progress").json()["stage"] for take in long_takes]
            rows.append([5 * (number + 1), stages.count(_REPLAYING), seconds, news])
    finally:
        site.server.stop()
    header = ["answers", "long replays under way", "last answer to news, s", "news"]
    print_table("A simulated student, through the site", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--take-seconds", type=float, default=60)
    parser.add_argument("--long-seconds", type=float, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), args.take_seconds, args.long_seconds)
