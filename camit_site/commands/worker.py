"""`camit worker`: background work for a site whose pages are served by `camit web`."""

import argparse
import signal
import time
from contextlib import suppress

from camit_site.server import start

_QUEUES = ["quick", "short", "long"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queues", nargs="+", choices=_QUEUES, default=_QUEUES, help="a process is started for each (all)"
    )
    parser.add_argument(
        "--threads",
        metavar="N",
        type=int,
        choices=range(1, 9),
        default=1,
        help="runs at once in each process; for more cores, start more workers (%(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    start.require_shared_services("worker")
    start.set_up_django()
    from camit_site.server import checks, worker
    from camit_site.server.children import Supervisor
    from students.storage import api as storage

    checks.check()
    storage.start_upkeep()
    supervisor = Supervisor()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            worker.start_workers(supervisor, args.queues, args.threads)
            print(f"Working on {', '.join(args.queues)}. Press Ctrl+C to stop.", flush=True)
            while True:
                time.sleep(3600)
    finally:
        supervisor.stop()
    return 0
