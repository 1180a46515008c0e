"""A research video on the site: the cost of each step, and of what the player asks for in two hours.

    python -m benchmarks.site.archive [--minutes 2]

The video is a simulated duo of 20 s, played over and over. Its results are then repeated to last two hours.
"""

import argparse
import json
import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
import numpy as np

from benchmarks.loops import loop_video
from vision.simulate.concert.performance import Performance

_SHOW = Performance(duration_s=20, hidden_s=((8, 9),))


def lengthen(video: Any) -> float:
    """Repeat what is stored of a measured video until it lasts two hours, and give that length."""
    from sessions.archive.stored import SPANS_NAME, Series

    length_s = video.take.duration_s
    starts_s = np.arange(0, 7200 - length_s / 2, length_s)
    for folder, name in (
        (video.intake_folder, "frames"),
        (video.intake_folder, "sound"),
        (video.results_folder, "series"),
    ):
        stored = Series(folder, name)
        rows = stored.rows(0, length_s)
        times_s = (starts_s[:, None] + stored.times_s[rows]).ravel()
        columns = {key: np.tile(values[rows], len(starts_s)) for key, values in stored.columns.items()}
        shutil.rmtree(next(folder.glob(f"{name}-v*")))
        Series.write(folder, name, times_s, columns)
    for path in video.results_folder.glob("*.bin"):
        once = path.read_bytes()
        with path.open("ab") as file:
            file.writelines([once] * (len(starts_s) - 1))
    spans = json.loads((path := video.results_folder / SPANS_NAME).read_bytes())
    path.write_text(json.dumps([[at_s + a, at_s + b, *rest] for at_s in starts_s for a, b, *rest in spans]))
    end_s = float(starts_s[-1] + length_s)
    video.take.set(
        duration_s=end_s, summary=video.take.summary | {"motiongrams": {"start_s": 0, "end_s": end_s}}
    )
    return end_s


def timed(name: str, work: Callable[[], object]) -> None:
    start_s = time.process_time()
    answer = work()
    size = f"{len(answer.content) / 1000:7.0f} kB" if hasattr(answer, "content") else " " * 10
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{name:44}{time.process_time() - start_s:9.3f} CPU s {size}  peak {peak_mb:.0f} MB", flush=True)


def run(folder: Path, minutes: float, methods: list[str]) -> None:
    from django.core.management import call_command
    from django.test import Client

    from sessions.archive import exports, plan, runs, shelving
    from sessions.archive.models import Collection, Video, holder_of
    from sessions.footage import uploads
    from sessions.models import Run
    from sessions.worker.jobs import execute
    from students.models import User
    from vision.movement.api import Box, Region

    def work() -> None:
        execute((queued := Run.objects.filter(state=Run.State.QUEUED).earliest("id")).pk)
        queued.refresh_from_db()
        assert queued.state == Run.State.DONE, queued.error

    call_command("migrate", verbosity=0)
    _SHOW.write(folder / "clip.mp4")
    loop_video(
        folder / "clip.mp4",
        _SHOW.duration_s,
        path := folder / "long.mp4",
        round(60 * minutes / _SHOW.duration_s),
    )
    user = User.objects.create_user("rosa", role=User.Role.RESEARCHER)
    collection = Collection.objects.create(student=holder_of(user), title="Long")
    take = shelving.begin(collection, user, path.name, path.stat().st_size, "")
    regions = [
        Region(name, {0: Box(*map(round, _SHOW.box(name)))}).as_json() for name in ("head_1", "head_2")
    ]
    Video.objects.update(regions=regions, options={"methods": methods})
    with path.open("rb") as file:
        while chunk := file.read(2**22):
            uploads.append(take, file.tell() - len(chunk), chunk)
    timed(f"Reading {minutes:g} minutes through", work)
    timed(f"Measuring two heads ({', '.join(methods)})", work)
    video = Video.objects.get()
    late_s = video.take.duration_s - 15
    plan.correct(video, "head_1", late_s, Box(*_SHOW.box("head_1", 5)))
    runs.start_step(video, Run.Job.MEASURE, continues=True)
    timed("Going on from a correction 15 s before the end", work)
    late_s = lengthen(Video.objects.get()) - 15
    exports.ask_for(Video.objects.get(), Run.Job.ELAN)
    timed("Two hours: files for ELAN", work)

    client = Client(headers={"host": "localhost", "accept-encoding": "gzip"})
    client.force_login(user)
    client.get(page := video.get_absolute_url())
    for name, path_end in {
        "The page": "",
        "Charts of the whole video": "stretch",
        "Charts of 30 s": f"stretch?start_s={late_s - 30}&end_s={late_s}",
        "A motiongram of 10 minutes": f"motiongram-x.png?start_s={late_s - 600}&end_s={late_s}",
        "Boxes and values of 10 s": f"readings/{int(late_s // 10)}",
    }.items():
        timed(name, lambda path_end=path_end: client.get(page + path_end))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=2)

    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"CAMIT_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "camit_site.settings"}
        import camit_site.celery  # noqa: F401

        django.setup()
        run(Path(folder), args.minutes, ["difference", "flow", "track"])


if __name__ == "__main__":
    main()
