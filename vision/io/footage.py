"""A video's pictures, for a program that does its own looking. docs/python.md has an example."""

from pathlib import Path

from vision.io.video.reader import VideoReader


def read_video(path: str | Path, start_s: float = 0) -> VideoReader:
    """Pictures with `time_s`, `size` and `rgb()`, upright and with square pixels, as a player shows them."""
    return VideoReader(Path(path), start_s)
