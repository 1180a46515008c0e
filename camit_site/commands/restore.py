"""`camit restore`: a backup into an empty site."""

import argparse
from pathlib import Path

from camit_site.commands.progress import progress_line
from camit_site.server import start
from vision.errors import CamitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="from `camit backup`")


def run(args: argparse.Namespace) -> int:
    start.set_up_django()
    from camit_site.server import checks
    from sessions.keeping.restore import restore

    checks.migrate()
    try:
        with progress_line("Restoring") as progress:
            missing = restore(args.file, progress)
    except (CamitError, OSError) as error:
        raise CamitError(
            f"{args.file} was not restored: {getattr(error, 'strerror', None) or error}"
        ) from error
    for name in missing:
        print(f"{name} was missing when the backup was made.")
    print("The site is restored. Everybody signs in again with their own password.")
    return 0
