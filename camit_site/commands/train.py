"""`camit train`: labelled recordings in, one model out."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from camit_site.commands.inputs import Batch, add_input_arguments
from vision.errors import InputError

if TYPE_CHECKING:
    from vision.results import Span


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--model", required=True, type=Path, metavar="FILE", help="the model to write")
    parser.add_argument(
        "--descriptor", choices=["honv", "hog"], default="honv", help="of a hand's shape; default: honv"
    )
    parser.add_argument(
        "--oversampler",
        choices=["smote", "borderline1", "borderline2", "svm", "adasyn", "none"],
        default="smote",
        help="makes up for rare postures; default: smote",
    )
    parser.add_argument("--seed", type=_seed, default=0, help="for the random choices; default: 0")


def run(args: argparse.Namespace) -> int:
    from vision.catalog import ANALYSES
    from vision.io.labels import Spellings
    from vision.posture.categories import BUILT_IN

    analysis, batch = ANALYSES[args.kind], Batch()
    spelling = Spellings(category.label for category in BUILT_IN)
    examples = []
    for path in args.inputs:
        with batch.attempt(path):
            warnings: list[str] = []
            frames = batch.frames(path, analysis.trimmer(mirrored=args.mirrored), warnings)
            examples.append(analysis.examples(frames, _spans(path, spelling), descriptor=args.descriptor))
            for warning in warnings:
                print(f"{path}: {warning}")
    if examples:
        with batch.attempt(args.model):
            for message in analysis.train(examples, args.model, oversampler=args.oversampler, seed=args.seed):
                print(message)
            print(f"Model written to {args.model}")
    return batch.exit_status


def _spans(path: Path, spelling: Callable[[str], str]) -> list["Span"]:
    from vision.io.labels import labels_for

    spans = labels_for(path)
    if not spans:
        raise InputError("its labels file has no labels in it")
    return [replace(span, label=spelling(span.label)) for span in spans]


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {2**32 - 1}")
    return int(text)
