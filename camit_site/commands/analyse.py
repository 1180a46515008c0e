"""`camit analyse`: recordings in, a folder of results for each out."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from camit_site.commands.inputs import Batch, add_kinds
from camit_site.commands.kinds import KINDS
from vision.errors import CamitError, InputError

if TYPE_CHECKING:
    from vision.analyser import Analyser, Trimmer
    from vision.results import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for each, kind in add_kinds(parser, "analyse"):
        each.add_argument("--out", required=True, type=Path, metavar="DIR", help="results go in DIR/STEM/")
        if "train" in kind.INPUTS:
            each.add_argument(
                "--model", type=Path, metavar="FILE", help="from `camit train`; default: built in"
            )
        kind.add_analyse_arguments(each)


def run(args: argparse.Namespace) -> int:
    from vision.catalog import ANALYSES

    analysis, kind = ANALYSES[args.kind], KINDS[args.kind]
    batch = Batch(analysis.table, kind.video_reader(args) if hasattr(kind, "video_reader") else None)
    for path, name in zip(args.inputs, _folder_names(args.inputs), strict=True):
        args.input = path
        try:
            analyser = analysis.analyser(**kind.analyser_options(args))
        except InputError as error:
            # A bad model would fail every other input too.
            raise InputError(f"{getattr(args, 'model', None) or 'the built-in model'}: {error}") from error
        with batch.attempt(path):
            folder = args.out / name
            report = _analyse(batch, path, analysis.trimmer(**kind.trimmer_options(args)), analyser, folder)
            print(f"{path}: {kind.headline(report.summary)}, results in {folder}")
            for warning in report.warnings:
                print(f"  {warning}")
    return batch.exit_status


def _analyse(batch: Batch, path: Path, trim: "Trimmer", analyser: "Analyser", folder: Path) -> "Report":
    from vision.io.outputs import remove_masks, write_mask, write_report

    if (folder / "camera.json").exists():
        raise CamitError(f"its results would go into the recording {folder}: choose another --out")
    warnings: list[str] = []
    for index, frame in enumerate(batch.frames(path, trim, warnings)):
        # Old results stay until the input proves readable, and an unwritable folder fails early.
        if index == 0:
            folder.mkdir(parents=True, exist_ok=True)
            remove_masks(folder)
        if (mask := analyser.feed(frame).mask) is not None:
            write_mask(mask, folder, index)
    report = analyser.finish()
    report = replace(report, warnings=warnings + report.warnings)
    write_report(report, folder)
    return report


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
