"""A simulated conductor: the demo's conducting student, and what its camera shows on a conducting page."""

from collections.abc import Iterator

from vision.frame import DepthFrame
from vision.simulate.conducting.cameras import in_depth
from vision.simulate.conducting.paths import Passage, Performance, Style, perform

NAME, EXERCISE = "Elif", "Waltz into march"
PASSAGES = [
    {"bars": 3, "metre": "3/4", "tempo_bpm": 108, "end_tempo_bpm": None, "articulation": None},
    {"bars": 3, "metre": "2/4", "tempo_bpm": 108, "end_tempo_bpm": None, "articulation": None},
]
TAKES = (
    (1, 109, Style()),
    (4, 118, Style(unsteady_s=0.02)),
    (9, 128, Style(unsteady_s=0.03, scatter=0.05, mirrors=True)),
)
"""How many days ago, at what tempo and in what manner. The newest is first."""

_SEED = 3
# Small, as every frame is rendered while the demo is in use.
_PICTURE_PX, _FPS = (320, 240), 20


def practice(tempo_bpm: float, style: Style) -> Iterator[DepthFrame]:
    return _filmed(perform(_SEED, [Passage(3, "3/4", tempo_bpm), Passage(3, "2/4", tempo_bpm)], style, _FPS))


def on_camera() -> Iterator[DepthFrame]:
    """The exercise, and then the other built-in metres."""
    metres = [Passage(3, "3/4", 108), Passage(3, "2/4", 108), Passage(6, "4/4", 96), Passage(4, "6/8", 132)]
    return _filmed(perform(_SEED, metres, Style(), _FPS))


def _filmed(path: Performance) -> Iterator[DepthFrame]:
    shots = in_depth(_SEED, path.times_s, path.palms_m, path.shoulders_m, picture=_PICTURE_PX)
    return (shot.frame for shot in shots)
