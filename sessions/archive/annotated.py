"""The measured stretch of a video as an MP4, with its regions and tracks drawn in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sessions.archive import exports
from sessions.archive.results import boxes_of, frames_of, series_of, spans_of
from sessions.archive.stored import SAME_S
from sessions.archive.timeline import FAULTS, in_words
from sessions.runs.claim import Claim
from vision.io.drawing.annotate import Notes, annotate, annotated_size, name_tag
from vision.io.source import TruncatedError
from vision.io.video.playable import COPY_SIDE_PX
from vision.io.video.reader import VideoReader
from vision.io.video.sound import read_sound
from vision.io.video.writer import with_even_sides, write_pictures
from vision.movement.api import Box

# The style sheet's colours for the page's boxes, in their order.
_COLOURS = [(127, 188, 255), (255, 176, 98), (95, 214, 162), (240, 155, 230), (214, 205, 92), (195, 168, 255)]
_FAULT_COLOUR = (255, 156, 148)
_CUT_SHOWN_S = 0.5


def make_annotated(claim: Claim) -> None:
    exports.export(claim, _write)


def _write(claim: Claim, path: Path) -> None:
    sound = read_sound(claim.take.video.playable_path, -claim.take.summary["start_s"])
    write_pictures(_pictures(claim), path, sound)


def _pictures(claim: Claim) -> Iterator[tuple[float, NDArray]]:
    take, video, summary = claim.take, claim.take.video, claim.take.summary
    frames, series, boxes = frames_of(video), series_of(video), boxes_of(video)
    faults = [span for span in spans_of(video) if FAULTS[span.label].interrupts]
    starts_s = np.array([span.start_s for span in faults])
    ends_s = np.array([span.end_s + _CUT_SHOWN_S * (span.label == "cut") for span in faults])
    # Two boxes of one colour would be a tangle, and a lost track must leave none.
    drawn = "track" if "track" in summary["options"]["methods"] else "region"
    with suppress(TruncatedError):
        for picture in VideoReader(video.playable_path, max(summary["start_s"] - SAME_S, 0)):
            if picture.time_s > summary["end_s"] + SAME_S:
                break
            if (row := series.row_of(picture.time_s)) is None:
                continue
            claim.report(row / len(series.times_s))
            time_s, rgb = float(series.times_s[row]), with_even_sides(picture.rgb(COPY_SIDE_PX))
            placed = {each.region: Box(*each[2:]) for each in boxes.at(row) if each.label == drawn}
            outlines = [(box.corners, _COLOURS[number % len(_COLOURS)]) for number, box in placed.items()]
            for (number, box), (_, colour) in zip(placed.items(), outlines, strict=True):
                name_tag(
                    rgb,
                    summary["regions"][number]["name"],
                    colour,
                    (box.x / video.width, box.y / video.height),
                )
            now = np.flatnonzero((starts_s <= time_s + SAME_S) & (time_s + SAME_S < ends_s))
            said = ", ".join(in_words(faults[index]) for index in now)
            footer = f"{'(Simulated) ' * take.simulated}{time_s:.3f} s, frame {frames.showing_at(time_s)}"
            notes = Notes((video.width, video.height), 0, outlines, [(said, _FAULT_COLOUR)], footer)
            yield (
                time_s - summary["start_s"],
                annotate(rgb, notes, annotated_size(rgb.shape[1], rgb.shape[0], 0)),
            )
