"""The options of `camit analyse posture` and `camit train posture`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from camit_site.commands.kinds.values import add_mirrored

PURPOSE = "a pianist's hands"
INPUTS = dict.fromkeys(["analyse", "train"], "a depth recording, a video or a landmark table")


def add_analyse_arguments(parser: ArgumentParser) -> None:
    add_mirrored(parser)
    parser.add_argument("--masks", action="store_true", help="also write each frame's hands as a PNG")
    parser.add_argument(
        "--good",
        action="append",
        default=[],
        metavar="LABEL",
        help="a taught label that counts as good posture besides `correct`; repeatable",
    )


def add_train_arguments(parser: ArgumentParser) -> None:
    add_mirrored(parser)
    parser.add_argument(
        "--descriptor", choices=["honv", "hog"], default="honv", help="of a hand's shape; default: honv"
    )
    parser.add_argument(
        "--oversampler",
        choices=["smote", "borderline1", "borderline2", "svm", "adasyn", "none"],
        default="smote",
        help="makes up for rare postures; default: smote",
    )


def analyse_options(args: Namespace) -> dict[str, Any]:
    return {"mirrored": args.mirrored, "model": args.model, "masks": args.masks, "good": args.good}


def train_options(args: Namespace) -> dict[str, Any]:
    return {"mirrored": args.mirrored, "descriptor": args.descriptor, "oversampler": args.oversampler}


def headline(summary: dict[str, Any]) -> str:
    return "no score" if summary["score"] is None else f"score {summary['score']:.0f}"
