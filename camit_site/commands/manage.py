"""`camit manage`: Django's commands, for an installed copy, which has no manage.py."""

import argparse

from django.core.management import execute_from_command_line

from camit_site.server import start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="COMMAND", nargs=argparse.REMAINDER, help="`help` lists them")


def run(args: argparse.Namespace) -> int:
    start.set_up_django()
    execute_from_command_line(["camit manage", *args.words])
    return 0
