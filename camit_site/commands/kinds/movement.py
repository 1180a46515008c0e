"""The options of `camit analyse movement`."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from typing import Any

from vision.errors import CamitError

PURPOSE = "performers' movement in a video"
INPUTS = {"analyse": "a video"}

_NUMBER = r"\s*(-?(?:\d+\.?\d*|\.\d+))\s*"
_REGION = re.compile(rf"(.+)={_NUMBER},{_NUMBER},{_NUMBER},{_NUMBER}(?:@{_NUMBER})?")


def add_analyse_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--region",
        action="append",
        default=[],
        type=_region,
        metavar="NAME=X,Y,W,H[@SECONDS]",
        help="a box in pixels from the top left, on the first frame or at a time; repeatable, and the same "
        "name at a later time moves it; default: `all`, the whole picture",
    )
    parser.add_argument(
        "--method",
        action="append",
        default=[],
        choices=["difference", "flow", "track"],
        help="repeatable; default: all three, but no tracking of the whole picture",
    )
    parser.add_argument("--start", type=float, default=0, metavar="SECONDS", help="default: 0")
    parser.add_argument("--end", type=float, metavar="SECONDS", help="default: the video's end")
    parser.add_argument(
        "--alpha", type=float, default=0.4, help="how fast the background adapts; default: 0.4"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=12,
        metavar="LEVELS",
        help="of a changed pixel, in 255; default: 12",
    )
    parser.add_argument(
        "--threads",
        type=int,
        default=1 if os.environ.get("OMP_NUM_THREADS") == "1" else 2,
        choices=range(1, 17),
        metavar="N",
        help="the results are the same; default: 2, or 1 if OMP_NUM_THREADS is 1",
    )


def _region(text: str) -> tuple[str, list[float], float | None]:
    if not (match := _REGION.fullmatch(text)):
        raise ArgumentTypeError(f"{text!r} is not NAME=X,Y,W,H, as in head=120,40,80,100")
    name, *box, time_s = match.groups()
    return name.strip(), [float(side) for side in box], None if time_s is None else float(time_s)


def analyse_options(args: Namespace) -> dict[str, Any]:
    from vision.movement.api import Box, Region

    boxes: dict[str, dict[float, Box]] = defaultdict(dict)
    for name, box, drawn_s in args.region:
        if (time_s := args.start if drawn_s is None else drawn_s) in boxes[name]:
            raise CamitError(f"region {name!r} is given twice for the same time")
        boxes[name][time_s] = Box(*box)
    return {
        "regions": [Region(name, each) for name, each in boxes.items()],
        "methods": args.method,
        "start_s": args.start,
        "end_s": args.end,
        "threads": args.threads,
        "alpha": args.alpha,
        "threshold": args.threshold,
    }


def headline(summary: dict[str, Any]) -> str:
    return f"{', '.join(region['name'] for region in summary['regions'])} in {summary['frames']} frames"
