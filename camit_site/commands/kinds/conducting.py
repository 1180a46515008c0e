"""The options of `camit analyse conducting` and `camit train conducting`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING, Any

from camit_site.commands.kinds.values import add_mirrored
from vision.errors import CamitError

if TYPE_CHECKING:
    from vision.conducting.plan import Section

PURPOSE = "a conductor's metre, beats and tempo"
INPUTS = dict.fromkeys(["analyse", "train"], "a depth recording, a video or a palm path (time_s,x,y)")

_SECTION = re.compile(r"(\d{1,9}),([^,]+),(\d+(?:\.\d+)?)(?:-(\d+(?:\.\d+)?))?(?:,(\w+))?")


def add_analyse_arguments(parser: ArgumentParser) -> None:
    add_mirrored(parser)
    parser.add_argument("--hand", choices=["left", "right"], help="default: whichever beats a pattern")
    parser.add_argument(
        "--section",
        action="append",
        type=_section,
        metavar="BARS,METRE,BPM",
        help="the exercise to score against, like 8,3/4,90 or 4,4/4,90-60,legato; repeatable",
    )


def add_train_arguments(parser: ArgumentParser) -> None:
    add_mirrored(parser)
    parser.add_argument("--beats", type=int, help="in a bar; default: from the labels, or a name like 5/4")


def analyse_options(args: Namespace) -> dict[str, Any]:
    from vision.conducting.plan import Plan

    plan = args.section and Plan(tuple(args.section))
    return {"mirrored": args.mirrored, "model": args.model, "plan": plan, "hand": args.hand}


def train_options(args: Namespace) -> dict[str, Any]:
    return {"mirrored": args.mirrored, "beats": args.beats}


def headline(summary: dict[str, Any]) -> str:
    if summary["tempo_bpm"] is None:
        return "no conducting"
    score = "no score" if summary["score"] is None else f"score {summary['score']}"
    return f"{summary['metre']} at {summary['tempo_bpm']:.1f} BPM, {score}"


def _section(text: str) -> "Section":
    from vision.conducting.plan import Section

    if not (match := _SECTION.fullmatch(text)):
        raise ArgumentTypeError("must be like 8,3/4,90: bars, metre and tempo")
    bars, metre, tempo, end_tempo, articulation = match.groups()
    try:
        return Section(int(bars), metre, float(tempo), float(end_tempo) if end_tempo else None, articulation)
    except CamitError as error:
        raise ArgumentTypeError(str(error)) from error
