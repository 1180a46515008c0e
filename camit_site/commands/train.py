"""`camit train`: labelled recordings in, one model out."""

import argparse
from pathlib import Path

from camit_site.commands.inputs import Batch, add_kinds
from camit_site.commands.kinds import KINDS
from camit_site.commands.kinds.values import seed
from camit_site.commands.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for each, kind in add_kinds(parser, "train"):
        each.add_argument("--model", required=True, type=Path, metavar="FILE", help="the model to write")
        each.add_argument("--seed", type=seed, default=0, help="for the random choices; default: 0")
        kind.add_train_arguments(each)


def run(args: argparse.Namespace) -> int:
    from vision.api import Trainer

    batch, trainer = Batch(), Trainer(args.kind, seed=args.seed, **KINDS[args.kind].train_options(args))
    for path in args.inputs:
        with batch.attempt(path):
            with batch.reading(path) as hooks:
                warnings = trainer.add(path, **hooks)
            for warning in warnings:
                print(f"{path}: {warning}")
    if len(trainer):
        with batch.attempt(args.model):
            with progress_line("Learning"):
                messages = trainer.save(args.model)
            print(*messages, f"Model written to {args.model}", sep="\n")
    return batch.exit_status
