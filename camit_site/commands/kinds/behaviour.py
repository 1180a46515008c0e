"""The options of `camit analyse behaviour` and `camit train behaviour`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from camit_site.commands.kinds.values import seed

PURPOSE = "what keeps happening in a recording"
INPUTS = dict.fromkeys(["analyse", "train"], "a series table or a video")


def add_analyse_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--grain",
        type=int,
        choices=range(-3, 4),
        default=0,
        metavar="N",
        help="1 to 3 for more and finer behaviours, -1 to -3 for fewer; default: 0",
    )
    parser.add_argument("--seed", type=seed, default=0, help="for the random choices; default: 0")


def add_train_arguments(parser: ArgumentParser) -> None:
    """There is nothing to choose."""


def train_options(args: Namespace) -> dict[str, Any]:
    return {}


def analyse_options(args: Namespace) -> dict[str, Any]:
    return {"model": args.model, "grain": args.grain, "seed": args.seed}


def headline(summary: dict[str, Any]) -> str:
    count = len(summary["behaviours"])
    return f"{count} behaviour{'s' * (count != 1)}"
