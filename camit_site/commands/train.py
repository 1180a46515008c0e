"""`camit train`: labelled recordings in, one model out."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from camit_site.commands.inputs import Batch, add_kinds
from camit_site.commands.kinds import KINDS
from camit_site.commands.kinds.values import seed
from vision.errors import InputError

if TYPE_CHECKING:
    from vision.results import Span


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for each, kind in add_kinds(parser, "train"):
        each.add_argument("--model", required=True, type=Path, metavar="FILE", help="the model to write")
        each.add_argument("--seed", type=seed, default=0, help="for the random choices; default: 0")
        kind.add_train_arguments(each)


def run(args: argparse.Namespace) -> int:
    from vision.catalog import ANALYSES
    from vision.io.labels import Spellings

    analysis, kind = ANALYSES[args.kind], KINDS[args.kind]
    teaching = analysis.teaching
    assert teaching, "the parser offers only the kinds that can be taught"
    batch, spelling = Batch(analysis.table), Spellings(teaching.labels)
    examples = []
    for path in args.inputs:
        with batch.attempt(path):
            warnings: list[str] = []
            frames = batch.frames(path, analysis.trimmer(**kind.trimmer_options(args)), warnings)
            examples.append(teaching.examples(frames, _spans(path, spelling), **kind.example_options(args)))
            for warning in warnings:
                print(f"{path}: {warning}")
    if examples:
        with batch.attempt(args.model):
            for message in teaching.train(examples, args.model, seed=args.seed, **kind.train_options(args)):
                print(message)
            print(f"Model written to {args.model}")
    return batch.exit_status


def _spans(path: Path, spelling: Callable[[str], str]) -> list["Span"]:
    from vision.io.labels import labels_for

    spans = labels_for(path)
    if not spans:
        raise InputError("its labels file has no labels in it")
    return [replace(span, label=spelling(span.label)) for span in spans]
