"""The step that runs first on a conductor's recording: it gives each frame its pose."""

from vision.conducting.palms.in_colour import ColourPalms
from vision.conducting.palms.in_depth import DepthPalms
from vision.frame import DepthFrame, Frame, TableFrame


class PalmTrimmer:
    """Loads the landmark models only when an untrimmed colour frame comes."""

    def __init__(self, mirrored: bool = False) -> None:
        self._mirrored = mirrored
        self._in_depth = DepthPalms()
        self._in_colour: ColourPalms | None = None

    def __call__(self, frame: Frame) -> Frame:
        if isinstance(frame, TableFrame) or frame.trimmed:
            return frame
        if isinstance(frame, DepthFrame):
            return self._in_depth(frame)
        self._in_colour = self._in_colour or ColourPalms(self._mirrored)
        return self._in_colour(frame)
