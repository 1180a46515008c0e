"""`camit study`: what is done with movement once it has been measured."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from camit_site.commands.progress import progress_line
from vision.errors import CamitError, InputError
from vision.movement.options import METHODS
from vision.movement.studies.ensemble.options import MEASURES, CoordinationOptions

if TYPE_CHECKING:
    from vision.movement.studies.measured import Measured

_MEASURED = "a folder from `camit analyse movement`, or series tables with columns NAME_x and NAME_y"
_CAPTURE = "C3D, Qualisys TSV, Vicon CSV, TRC or plain CSV"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(required=True, metavar="STUDY")

    def add(name: str, study: object, purpose: str) -> argparse.ArgumentParser:
        each = studies.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        each.set_defaults(study=study)
        return each

    each = add("markers", _markers, "list a motion capture file's markers")
    each.add_argument("capture", type=Path, metavar="FILE", help=_CAPTURE)

    each = add("mocap", _mocap, "compare measured movement with motion capture")
    each.add_argument("inputs", nargs="+", type=Path, metavar="MEASURED", help=_MEASURED)
    each.add_argument("capture", type=Path, metavar="FILE", help=_CAPTURE)
    each.add_argument("--out", required=True, type=Path, metavar="DIR")
    each.add_argument(
        "--marker",
        action="append",
        default=[],
        metavar="REGION=MARKER",
        help="repeatable; default: those named as the regions are",
    )
    each.add_argument(
        "--view",
        action="append",
        default=[],
        metavar="REGION=UP,TURN,TILT,ROLL",
        help="such as head=z,30,10,0, in degrees; default: fitted",
    )
    each.add_argument(
        "--lag", type=float, metavar="S", help="the capture's time less the video's; default: found"
    )
    for kind in ("head", "upper_body"):
        purpose = f"count it as {kind} in `table`; repeatable"
        each.add_argument(
            f"--{kind.replace('_', '-')}", action="append", default=[], metavar="REGION", help=purpose
        )
    each.add_argument("--bandwidth", type=float, default=1, metavar="S", help="of the smoothing; default: 1")

    each = add("table", _table, "median r by method and region, over many comparisons")
    each.add_argument("inputs", nargs="+", type=Path, metavar="DIR", help="from `camit study mocap`")
    each.add_argument("--out", required=True, type=Path, metavar="FILE.csv")

    each = add("ensemble", _ensemble, "who moves with whom, and who leads")
    each.add_argument("inputs", nargs="+", type=Path, metavar="MEASURED", help=_MEASURED)
    each.add_argument("--out", required=True, type=Path, metavar="DIR")
    each.add_argument(
        "--region", action="append", default=[], metavar="NAME", help="repeatable; default: all"
    )
    each.add_argument("--method", choices=METHODS, default="", help="default: flow, track or difference")
    each.add_argument("--measure", choices=MEASURES, default="speed", help="default: speed")
    each.add_argument("--window", type=float, metavar="S", help="default: 10, or half of a short clip")
    each.add_argument(
        "--max-lag",
        type=float,
        default=CoordinationOptions.max_lag_s,
        metavar="S",
        help="default: %(default)s",
    )
    each.add_argument("--start", type=float, default=0, metavar="S")
    each.add_argument("--end", type=float, metavar="S")


def run(args: argparse.Namespace) -> int:
    try:
        args.study(args)
    except OSError as error:
        raise CamitError(f"{error.filename}: {error.strerror}") from error
    return 0


@contextmanager
def _reading(*paths: Path) -> Iterator[None]:
    """Name the file in what is said to be wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{', '.join(map(str, paths))}: {error}") from error


def _measured(paths: list[Path]) -> "Measured":
    from vision.movement.studies.measured import read_results, read_tables

    with _reading(*paths):
        return read_results(paths[0]) if len(paths) == 1 and paths[0].is_dir() else read_tables(paths)


def _figure(value: float | None, layout: str = ".2f") -> str:
    return "unknown" if value is None else format(value, layout)


def _markers(args: argparse.Namespace) -> None:
    from vision.movement.studies.mocap.files import read_capture

    with _reading(args.capture):
        capture = read_capture(args.capture)
    start_s, end_s = capture.times_s[[0, -1]]
    print(
        f"{capture.form}: {len(capture.times_s)} frames from {start_s:g} to {end_s:g} s",
        *capture.warnings,
        sep="\n",
    )
    for name, share in capture.seen_shares().items():
        print(f"{share:6.1%} seen  {name}")


def _mocap(args: argparse.Namespace) -> None:
    from vision.movement.studies.mocap.capture import find_marker
    from vision.movement.studies.mocap.comparison import Pairing, compare
    from vision.movement.studies.mocap.files import read_capture
    from vision.movement.studies.mocap.tables import agreement_rows, write_comparison
    from vision.movement.studies.mocap.view import Viewpoint

    measured, views = _measured(args.inputs), {}
    for region, view in (text.rpartition("=")[::2] for text in args.view):
        try:
            up, turn, tilt, roll = view.split(",")
            views[region] = Viewpoint(up, float(turn), float(tilt), float(roll))
        except ValueError:
            raise CamitError("a --view is REGION=UP,TURN,TILT,ROLL, such as head=z,30,10,0") from None
    with _reading(args.capture), progress_line(args.capture.name) as progress:
        capture = read_capture(args.capture)
        chosen = dict(text.partition("=")[::2] for text in args.marker)
        if not (
            markers := chosen or {name: name for name in measured.regions if find_marker(capture.names, name)}
        ):
            raise InputError("no marker is named as a region is: give --marker REGION=MARKER")
        kinds = dict.fromkeys(args.head, "head") | dict.fromkeys(args.upper_body, "upper_body")
        if stray := {*views, *kinds} - markers.keys():
            raise CamitError(f"the region {min(stray)!r} has no --marker")
        for region, kind in kinds.items():
            measured.described.setdefault(region, {})["kind"] = kind
        pairings = [Pairing(region, marker, views.get(region)) for region, marker in markers.items()]
        summary = write_comparison(
            compare(measured, capture, pairings, args.lag, args.bandwidth, progress),
            args.out,
            args.capture.name,
        )
    print(f"lag {summary['lag_s']:.3f} s, results in {args.out}", *summary["warnings"], sep="\n  ")
    for row in agreement_rows(summary):
        axes = "".join(
            f", {axis} {_figure(row[f'r_{axis}'])}" for axis in "xy" if row["method"] != "difference"
        )
        print(f"{row['region']} by {row['method']}: r {_figure(row['r_overall'])}{axes}")


def _table(args: argparse.Namespace) -> None:
    from vision.movement.studies.folder import Rows, write_rows
    from vision.movement.studies.mocap.tables import agreement_rows, median_rows

    rows: Rows = []
    for folder in args.inputs:
        try:
            rows += agreement_rows(json.loads((folder / "summary.json").read_bytes()))
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{folder}: it is not a folder that `camit study mocap` wrote") from error
    write_rows(args.out, medians := median_rows(rows))
    for row in medians:
        print(
            f"{row['kind']} by {row['method']}: median r {_figure(row['median_r_overall'])} of {row['cases']}"
        )


def _ensemble(args: argparse.Namespace) -> None:
    from vision.movement.studies.ensemble.coordination import coordinate
    from vision.movement.studies.ensemble.tables import write_coordination
    from vision.movement.studies.ensemble.words import pair_in_words, period_in_words

    options = CoordinationOptions(
        tuple(args.region), args.method, args.measure, args.window, args.max_lag, args.start, args.end
    )
    with progress_line("Comparing") as progress:
        summary = write_coordination(coordinate(_measured(args.inputs), options, progress), args.out)
    print(f"results in {args.out}", *summary["warnings"], sep="\n  ")
    for pair in summary["pairs"]:
        print(
            f"{pair['first']} and {pair['second']}: {pair_in_words(pair)}",
            f"(r {_figure(pair['r'])}, p {_figure(pair['p_all_pairs'])})",
        )
    for region in summary["regions"]:
        print(f"{region['region']}: {period_in_words(region)}")
