"""Times every feature through every interface, on a small input and on one ten times the usual size.

    python -m benchmarks [PART ...] [--size small|large] [--inputs DIR]

Commands, sites, agents and Chromium are the real ones, all on this machine. The inputs are simulated, from
seeds that nothing was trained or tuned on. Each figure is one run: its seconds on the clock, the CPU seconds
of all CAMIT's processes, and the peak memory of the largest one. The folders beside this file measure
accuracy, and speed beside other programs.
"""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import behaviour, conducting, movement, piano, starting, studio
from benchmarks.timing.bench import Bench
from benchmarks.timing.inputs import SIZES, Inputs
from benchmarks.timing.meter import Meter
from tests.running_site import launch_chromium

# The last backs up whatever the others have put on the site.
PARTS = {
    "start": starting.run,
    "depth": piano.depth,
    "webcam": piano.webcam,
    "path": conducting.palm_path,
    "conducting": conducting.filmed,
    "movement": movement.run,
    "behaviour": behaviour.run,
    "studio": studio.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--size", choices=SIZES, action="append", help="default: both")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the inputs here for another run")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    meter = Meter()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for size in args.size or SIZES:
            meter.size = size
            inputs = Inputs((args.inputs or Path(scratch, "inputs")).resolve() / size, SIZES[size])
            with Bench(Path(scratch, size), inputs, meter, browser) as bench:
                for name in filter(lambda name: name in (args.parts or PARTS), PARTS):
                    PARTS[name](bench)
    print(meter.table())


if __name__ == "__main__":
    main()
