"""The movement analysis as the catalog offers it.

    source = frames(path, start_s, end_s)             # has `progress`; raises TruncatedError if damaged
    analyse = analyser(regions, methods, start_s, end_s, video=path)
    for frame in source:
        reading = analyse.feed(frame)
    report = analyse.finish()                         # also after a TruncatedError

Lengths are pixels of the picture as a player shows it, y down. Unknown is NaN in series, None in readings.

Series, a row for every frame in the time range:

    time_s                          true seconds from the video's first frame
    NAME_qom                        `difference`: the share of the region's pixels that changed, 0-1
    NAME_flow_x, NAME_flow_y        `flow`: how far the moving content has gone since the first frame
    NAME_track_x, NAME_track_y      `track`: the centre of the box in the picture
    NAME_steady_x, NAME_steady_y    `track`: the same less the camera's movement, for comparing
    camera_x, camera_y, camera_zoom a point p of the shot's first frame is now at zoom * p + (x, y)

All but `NAME_track_*` and `camera_*` are unknown at cuts and on repeated frames: expect gaps of one frame.

Spans: track `camera` has `cut` (of no length), `dissolve`, `pan`, `zoom` and `light`; track `video` has
`repeated_frames`, `interlaced`, `variable_rate`, `rotated` and `non_square_pixels`; track `NAME_track` has
`lost`; track `NAME` has `out_of_picture` and `other_shot`, where its difference and flow are unknown, and
`hidden`, where its flow is.

Summary: `width`, `height`, `frames`, `start_s`, `end_s`, `rate_hz`; `faults` (seconds by label, and the
number of `cuts`); `regions` (each one's `as_json()`, with `mean_qom` and `tracked_share` where measured);
`units`, by series; `options` (`methods`, `alpha`, `threshold`, `start_s`, `end_s`); `motiongrams`.

`Report.pictures` has `motiongram_x` and `motiongram_y`, which `write_report` writes as PNG files: grey,
lighter for more movement, at most 2048 wide. In both, time runs evenly to the right from the summary's
`motiongrams.start_s` to `end_s`. Down `motiongram_x` runs the picture from left to right, and down
`motiongram_y` the picture from top to bottom.

A Reading's values are that frame's row, less what only hindsight shows. Its Marks are boxes of four corners,
with the region's name as `track`: label `region` where difference and flow look, and `track` for the tracked
box, which is left out while it is lost.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.analyser import Analyser, Trimmer
from vision.errors import InputError
from vision.io.source import Source
from vision.io.video.source import VideoSource
from vision.movement.envelope import envelope
from vision.movement.options import METHODS, Options
from vision.movement.regions import KINDS, Box, Region, check_regions

__all__ = ["KINDS", "METHODS", "Box", "Region", "check_regions", "envelope"]


def frames(path: Path, start_s: float = 0, end_s: float | None = None, threads: int = 2) -> Source:
    """A video's frames in a time range. With `threads` above 1 they are decoded beside the analysis."""
    return VideoSource(path, start_s, end_s, threads)


def trimmer() -> Trimmer:
    """Movement is measured on the original, so nothing is dropped."""

    return lambda frame: frame


def analyser(
    regions: Sequence[Region] = (),
    methods: Sequence[str] = (),
    start_s: float = 0,
    end_s: float | None = None,
    video: Path | None = None,
    threads: int = 2,
    alpha: float = Options.alpha,
    threshold: float = Options.threshold,
) -> Analyser:
    """Bad options raise CamitError; so does the first frame, if a region lies outside it.

    No regions means `all`, the whole picture. No methods means each of `METHODS`, less `track` for `all`.
    Given the `video`, a region that was first drawn on a later frame is tracked before that frame too, and
    its shot is known there. The results are the same for any number of `threads`.
    """
    from vision.movement.analyser import MovementAnalyser

    check_regions(regions)
    methods = methods or [method for method in METHODS if regions or method != "track"]
    return MovementAnalyser(
        regions, Options(tuple(methods), start_s, end_s, alpha, threshold), video, threads
    )


def propose_regions(rgb: NDArray[np.uint8], time_s: float = 0) -> list[Region]:
    """A head and an upper body for each performer in one picture, in its pixels, from left to right.

    They are named `head_1`, `body_1`, `head_2`…, with their boxes at `time_s`. It takes a second or two, and
    raises CamitError if the detectors' weights cannot be had.
    """
    from vision.movement.proposals import propose

    return propose(rgb, time_s)


def table(path: Path) -> Source:
    raise InputError("movement is measured in a video, and this is a table")


def warm_up() -> None:
    """Nothing is measured live, so nobody waits for the kernels."""
