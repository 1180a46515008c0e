"""The one path: a frame is trimmed, perhaps sent and stored, and then fed to an analyser."""

from collections.abc import Callable
from typing import Protocol

from vision.frame import Frame
from vision.results import Reading, Report

Trimmer = Callable[[Frame], Frame]
"""Drops what an analysis does not need. One instance a recording; a trimmed frame passes unchanged."""


class Analyser(Protocol):
    """One instance a recording, fed trimmed frames in order of time."""

    def feed(self, frame: Frame) -> Reading:
        """Read one frame, knowing only the past."""

    def finish(self) -> Report:
        """Do the work that needs the whole recording."""
