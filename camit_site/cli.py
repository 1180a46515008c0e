"""The `camit` command."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from vision import __version__
from vision.errors import CamitError

COMMANDS = {
    "serve": "run the site and its workers",
    "web": "run one of a school's web processes",
    "worker": "run one of a school's workers",
    "migrate": "make a school's database and media ready",
    "backup": "put the database and the media in one file, while the site runs",
    "restore": "make an empty site what a backup holds",
    "check": "find the site's missing, altered and orphaned files",
    "manage": "run one of the site's maintenance commands",
    "agent": "stream a camera, or a recording played as one, to a site",
    "analyse": "analyse recordings, with no site",
    "train": "learn a model from labelled recordings",
    "study": "compare measured movement with motion capture, or between performers",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Our matrices are small: more threads would only spin, and change the last digit of a result.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(prog="camit", description="A music tutor that watches.")
    parser.add_argument("--version", action="version", version=f"camit {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        # Only the chosen command is imported: `analyse` needs no Django and `--help` no NumPy.
        if name in argv[:1]:
            command = importlib.import_module(f"camit_site.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except CamitError as error:
        print(f"camit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
