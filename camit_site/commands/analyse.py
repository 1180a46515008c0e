"""`camit analyse`: recordings in, a folder of results for each out."""

import argparse
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from camit_site.commands.inputs import Batch, add_kinds
from camit_site.commands.kinds import KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for each, kind in add_kinds(parser, "analyse"):
        each.add_argument("--out", required=True, type=Path, metavar="DIR", help="results go in DIR/STEM/")
        if "train" in kind.INPUTS:
            each.add_argument(
                "--model", type=Path, metavar="FILE", help="from `camit train`; default: built in"
            )
        kind.add_analyse_arguments(each)


def run(args: argparse.Namespace) -> int:
    from vision.api import analyse

    kind, batch = KINDS[args.kind], Batch()
    options = kind.analyse_options(args)
    for path, name in zip(args.inputs, _folder_names(args.inputs), strict=True):
        with batch.attempt(path):
            with batch.reading(path) as hooks:
                report = analyse(args.kind, path, out=args.out / name, **hooks, **options)
            print(f"{path}: {kind.headline(report.summary)}, results in {args.out / name}")
            for warning in report.warnings:
                print(f"  {warning}")
    return batch.exit_status


def _folder_names(inputs: Sequence[Path]) -> list[str]:
    """Each input's stem, numbered where stems repeat. Case is ignored, as Windows and macOS ignore it."""
    # `abspath` gives "." a name without following a link to some other name.
    paths = [Path(os.path.abspath(path)) for path in inputs]  # noqa: PTH100
    stems = [path.name if os.path.isdir(path) else path.stem for path in paths]  # noqa: PTH112
    names: dict[str, str] = {}
    for stem in stems:
        name = stem
        if stem.lower() in names:
            taken = {each.lower() for each in stems} | set(names)
            name = next(f"{stem}-{n}" for n in count(2) if f"{stem}-{n}".lower() not in taken)
        names[name.lower()] = name
    return list(names.values())
