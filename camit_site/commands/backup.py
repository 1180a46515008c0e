"""`camit backup`: the database and the media in one file, while the site runs."""

import argparse
import sys
from pathlib import Path

from camit_site.commands.progress import progress_line
from camit_site.server import start
from vision.errors import CamitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip archive to make")


def run(args: argparse.Namespace) -> int:
    start.set_up_django()
    from camit_site.server import checks
    from sessions.keeping.backup import back_up

    checks.check_stored()
    if args.file.exists():
        raise CamitError(f"{args.file} is there already. Choose a new name.")
    try:
        with progress_line("Backing up") as progress:
            missing = back_up(args.file, progress)
    except OSError as error:
        raise CamitError(f"{args.file} was not made: {error.strerror or error}") from error
    print(f"Backup written to {args.file} ({args.file.stat().st_size / 1e6:,.0f} MB).")
    for name in missing:
        print(f"camit: {name} is missing from the site, and so from the backup", file=sys.stderr)
    return int(bool(missing))
