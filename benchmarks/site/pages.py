"""How long each page takes to answer, and in how many queries, in a large studio.

    python -m benchmarks.site.pages [--students 200] [--takes 20000] [--repeats 9]

One teacher has all the students, and each has played every day. The takes are made-up rows, but for one
simulated recording whose own pages are opened. A request goes through Django with all its middleware, but
not through Daphne or a network. The exit status is 1 if a page is too slow or its query count grows.
"""

import argparse
import os
import statistics
import tempfile
import time
from types import SimpleNamespace

import django

TARGET_MS = 150


def furnished_studio() -> tuple[SimpleNamespace, dict[str, str]]:
    """The people, and the path of every URL by its name."""
    from django.utils import timezone

    from sessions.footage.importing import store
    from sessions.models import Run
    from sessions.runs import lifecycle
    from sessions.worker import jobs
    from students.models import User
    from tests.every_url import furnish
    from vision.simulate.piano.pianist import Passage, perform

    roles = {"clara": "teacher", "amara": "student", "ngozi": "parent"}
    cast = SimpleNamespace(
        **{name: User.objects.create_user(name, role=role) for name, role in roles.items()}
    )
    student = cast.clara.students.create(name="Amara", account=cast.amara, consented_at=timezone.now())
    student.parents.add(cast.ngozi)
    take = student.takes.create(made_by=cast.clara)
    take.folder.mkdir(parents=True)
    store(take, (shot.frame for shot in perform(18, [Passage(3, "low_wrists", "correct")], 15)))
    lifecycle.start_run(take, Run.Job.ANALYSE)
    while run := take.runs.filter(state=Run.State.QUEUED).first():
        jobs.execute(run.pk)
    take.refresh_from_db()
    ben = User.objects.create_user("ben", role="student")
    cast.clara.students.create(name="Ben", account=ben)
    return cast, furnish(SimpleNamespace(**vars(cast), ben=ben), take).paths


def measure(students: int, takes: int, repeats: int) -> bool:
    from django.test import Client

    from sessions.models import Take
    from tests.made_up_takes import add_practice, add_students
    from tests.page_queries import page_queries

    cast, paths = furnished_studio()
    paths["history, all time"] = f"{paths['history']}?period=all"
    clients = {user.role: Client(SERVER_NAME="localhost") for user in vars(cast).values()}
    for user in vars(cast).values():
        clients[user.role].force_login(user)
    takes_each = takes // students
    add_practice(cast.clara, cast.amara.student, 2)
    few = page_queries(clients, paths)
    add_practice(cast.clara, cast.amara.student, takes_each - 2, seed=students)
    add_students(cast.clara, students - 1, takes_each)
    print(f"{cast.clara.students.count()} students, {Take.objects.count()} takes; medians of {repeats}\n")
    print(f"{'page':24}{'opened by':10}{'ms':>6}{'CPU ms':>8}  queries (with a few takes)")
    passed = True
    for (who, name), queries in page_queries(clients, paths).items():
        times_ms = []
        for _ in range(repeats):
            began_s, began_cpu_s = time.perf_counter(), time.process_time()
            clients[who].get(paths[name], follow=True)
            times_ms.append(
                (1000 * (time.perf_counter() - began_s), 1000 * (time.process_time() - began_cpu_s))
            )
        wall_ms, cpu_ms = map(statistics.median, zip(*times_ms, strict=True))
        met = wall_ms < TARGET_MS and queries <= few[who, name]
        verdict = "" if met else "  MISSED"
        print(f"{name:24}{who:10}{wall_ms:6.0f}{cpu_ms:8.0f}  {queries} ({few[who, name]}){verdict}")
        passed &= met
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--takes", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ |= {"CAMIT_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "camit_site.settings"}
        from django.core.management import call_command

        import camit_site.celery  # noqa: F401

        django.setup()
        call_command("migrate", verbosity=0)
        raise SystemExit(not measure(args.students, args.takes, args.repeats))


if __name__ == "__main__":
    main()
