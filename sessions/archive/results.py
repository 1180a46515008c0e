"""What the runs have left of a video, opened for reading."""

import json

from sessions.archive.models import Video
from sessions.archive.stored import SPANS_NAME, Boxes, Series
from vision.results import Span


def frames_of(video: Video) -> Series:
    return Series(video.intake_folder, "frames")


def sound_of(video: Video) -> Series:
    return Series(video.intake_folder, "sound")


def series_of(video: Video) -> Series:
    return Series(video.results_folder, "series")


def spans_of(video: Video) -> list[Span]:
    """Not from `spans.csv`, whose reader takes it for labels and changes the case of regions' names."""
    return [Span(*each) for each in json.loads((video.results_folder / SPANS_NAME).read_bytes())]


def boxes_of(video: Video) -> Boxes:
    return Boxes(video.results_folder, len(video.take.summary["regions"]))
