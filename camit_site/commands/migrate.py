"""`camit migrate`: make the database and media ready for this version. `camit serve` does so by itself."""

import argparse

from camit_site.server import start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    start.set_up_django()
    from camit_site.server import checks

    checks.migrate()
    print("The database and the media are ready.")
    return 0
