"""Options that several analyses have."""

from argparse import ArgumentParser, ArgumentTypeError


def add_mirrored(parser: ArgumentParser) -> None:
    parser.add_argument("--mirrored", action="store_true", help="the videos were stored as in a mirror")


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"must be a whole number from 0 to {2**32 - 1}")
    return int(text)
