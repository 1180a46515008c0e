"""A simulated conductor: the demo's conducting student, and what its camera shows on a conducting page."""

from collections.abc import Iterator
from dataclasses import replace

from vision.frame import DepthFrame
from vision.simulate.conducting.cameras import in_depth
from vision.simulate.conducting.paths import Passage, Style, perform

NAME, EXERCISE = "Elif", "Waltz into march"
_METRES, _TEMPO_BPM = ((4, "3/4"), (4, "2/4")), 108
PASSAGES = [
    {"bars": bars, "metre": metre, "tempo_bpm": _TEMPO_BPM, "end_tempo_bpm": None, "articulation": None}
    for bars, metre in _METRES
]
TAKES = (
    (1, 109, Style()),
    (4, 115, Style(unsteady_s=0.02)),
    (9, 128, Style(unsteady_s=0.03, scatter=0.05, mirrors=True)),
)
"""How many days ago, at what tempo and in what manner. The newest is first."""

_SEED = 3
# Small, as every frame is rendered while the demo is in use.
_PICTURE_PX, _FPS = (320, 240), 20


def practice(tempo_bpm: float, style: Style) -> Iterator[DepthFrame]:
    return _filmed(_exercise(tempo_bpm), style)


def on_camera() -> Iterator[DepthFrame]:
    """The exercise, a rest in which its take stops by itself, and then the other built-in metres."""
    waltz, march = _exercise(_TEMPO_BPM)
    others = [Passage(6, "4/4", 96), Passage(4, "6/8", 132)]
    return _filmed([waltz, replace(march, fermata_s=6), *others], Style())


def _exercise(tempo_bpm: float) -> list[Passage]:
    return [Passage(bars, metre, tempo_bpm) for bars, metre in _METRES]


def _filmed(passages: list[Passage], style: Style) -> Iterator[DepthFrame]:
    path = perform(_SEED, passages, style, _FPS)
    shots = in_depth(_SEED, path.times_s, path.palms_m, path.shoulders_m, picture=_PICTURE_PX, colour=True)
    return (shot.frame for shot in shots)
