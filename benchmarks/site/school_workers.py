"""Two workers of one thread each against one, on the same batch of uploaded depth takes.

    .ci/with-services python -m benchmarks.site.school_workers [--takes 12] [--seconds 30]

A take is imported, analysed, given its replay and made ready for teaching. The workers are warm, and are held
still while the batch is queued. The frames are simulated.
"""

import argparse
import tempfile
import time
from pathlib import Path

import psycopg

from benchmarks.site.school_live import FPS, packet_at, playing
from tests.running_school import School
from tests.running_site import eventually


def await_runs(school: School) -> None:
    with psycopg.connect(school.environment["CAMIT_DATABASE_URL"], autocommit=True) as database:
        while True:
            states = {state for (state,) in database.execute("SELECT DISTINCT state FROM takes_run")}
            assert "failed" not in states, school.server.output
            if not states & {"queued", "running"}:
                return
            time.sleep(0.1)


def batch(folder: Path, workers: int, recording: Path, takes: int) -> tuple[float, float, float]:
    """Its seconds, the workers' seconds of CPU, and the bytes that a take leaves."""
    school = School(folder, workers=[("short",)] * workers)
    try:
        teacher = school.first_teacher()
        for n in range(workers):
            teacher.upload(teacher.add_student(f"Warming {n}"), recording)
        await_runs(school)
        processes = [child for each in school.workers for child in eventually(each.process.children)]
        try:
            for process in processes:
                process.suspend()
            pages = [teacher.upload(teacher.add_student(f"Student {n}"), recording) for n in range(takes)]
            cpu_s, began_s = -sum(sum(each.cpu_times()[:2]) for each in processes), time.monotonic()
        finally:
            for process in processes:
                process.resume()
        await_runs(school)
        took_s = time.monotonic() - began_s
        cpu_s += sum(sum(each.cpu_times()[:2]) for each in processes)
        return took_s, cpu_s, sum(path.stat().st_size for path in school.folder(pages[0]).rglob("*.*"))
    finally:
        school.server.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--takes", type=int, default=12)
    parser.add_argument("--seconds", type=int, default=30, help="of each take")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        packets, recording, times_s = playing(), Path(name, "take.camit"), []
        recording.write_bytes(b"".join(packet_at(packets, index) for index in range(args.seconds * FPS)))
        for workers in (1, 2):
            took_s, cpu_s, size = batch(Path(name, str(workers)), workers, recording, args.takes)
            times_s.append(took_s)
            cpu_s, size_mb = 60 * cpu_s / args.takes / args.seconds, 60e-6 * size / args.seconds
            cost = f"A minute of take costs {cpu_s:.1f} s of CPU and {size_mb:.0f} MB."
            print(f"{workers} at work: {took_s:.1f} s. {cost}", flush=True)
    print(f"Two are {times_s[0] / times_s[1]:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
