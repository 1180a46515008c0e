"""The conducting analysis as the catalog offers it.

A Reading's values, from the past only. None is unknown.

    state          "unseen" (no palm), "still", "moving" (no pattern yet) or "conducting"
    hand           "left" or "right", the conductor's own; None for a table
    beats          how many beats have shown so far: when it rises, a beat has just fallen
    beat_s         when the latest fell, timed between frames
    beat           its number in the bar, from 1, once the pattern is known
    bar            the bar, from 1, counted from the first one that was recognised
    metre          the pattern's name, while conducting
    tempo_bpm      over the last bar or so, while conducting
    target_metre, target_bpm   what the plan asks of this bar
    palm_x_px, palm_y_px       in the frame's pixels
    pattern_x, pattern_y       in the frame of `ideals()`, whichever hand it is: a page flips both the
                               ideal and the trail for a left hand

Marks: a ring round the conducting palm, on track "left" or "right", labelled with the state.
Cues: track "conducting", labelled with one of `FAULTS`.

The Report is made from the whole path, so it may correct what was shown live.

    series    time_s, x, y, z, state (unseen, idle or conducting), bar, beat, metre, tempo_bpm, target_bpm
    spans     tracks "beat" (zero length, labelled with its number) and "bar" (labelled with the metre)
    summary   metre, tempo_bpm   the prevailing ones; "other" and None without conducting
              score, no_score_reason, duration_s, frames, judged_s, options   as posture has them
              main_fault         one of `FAULTS`, or None
              hand, beats        as above
              bars               [{bar, start_s, end_s, metre, tempo_bpm, target_metre, target_bpm}]
              measures           right_pattern_pct, tempo_error_pct (above 0 is fast), unsteadiness_pct,
                                 beat_spread_pct, size_cm, articulation, mirroring_pct, sway_cm
              feedback           [{aspect, title, verdict, fault, score, text}], in plain words. `verdict` is
                                 "good", "fair", "poor", or "note" for what is told but not scored
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from vision.analyser import Analyser, Trimmer
from vision.conducting.faults import FAULTS
from vision.conducting.patterns import IDEALS, METRES, OTHER, Ideal
from vision.conducting.plan import Plan, Section
from vision.errors import OptionError
from vision.frame import Frame
from vision.io.tables.series import SeriesSource
from vision.results import Span

if TYPE_CHECKING:
    from vision.conducting.recognition.templates import Template

__all__ = ["FAULTS", "METRES", "OTHER", "Ideal", "Plan", "Section"]

table = partial(SeriesSource, required=("x", "y"))


def trimmer(mirrored: bool = False) -> Trimmer:
    """`mirrored` is for video that was stored as in a mirror."""
    from vision.conducting.palms.trimmer import PalmTrimmer

    return PalmTrimmer(mirrored)


def analyser(
    model: Path | Sequence[Path] | None = None, plan: Plan | None = None, hand: str | None = None
) -> Analyser:
    """The models' patterns join the built-in ones. Without `hand`, it is whichever one beats a pattern."""
    from vision.conducting.analyser import ConductingAnalyser

    if hand not in (None, "", "left", "right"):
        raise OptionError("the hand must be left or right")
    return ConductingAnalyser(_taught(model), plan, hand)


def ideals(model: Path | Sequence[Path] | None = None) -> dict[str, Ideal]:
    """The patterns to draw, by name. A built-in metre keeps its textbook drawing."""
    return IDEALS | {each.name: each.ideal for each in _taught(model) if each.name not in IDEALS}


def examples(frames: Iterable[Frame], spans: Sequence[Span], beats: int | None = None) -> list["Template"]:
    """What `train` takes a list of, from one recording's trimmed frames and its labels.

    A span on track "bar" is one bar or a stretch of several, and its label names the pattern. The beats in a
    bar are `beats`, or else are counted from the spans on track "beat", or else read from a name like "5/4".
    """
    from vision.conducting.teach import learn

    return learn(frames, spans, beats)


def examples_in(
    frames: Iterable[Frame], name: str, beats: int, start_s: float = 0.0, end_s: float = float("inf")
) -> list["Template"]:
    """The same from a stretch of at least three bars. InputError says in plain words why one will not do."""
    return examples(frames, [Span(start_s, end_s, "bar", name)], beats)


def train(examples: Sequence[Sequence["Template"]], model: Path, seed: int = 0) -> list[str]:
    """Write a model, and return a message about each pattern in it. Nothing is left to chance."""
    from vision.conducting.model_file import save

    templates = [template for part in examples for template in part]
    save(templates, model)
    return [f"{each.name}: {each.beats} beats in a bar, learnt from {each.bars} bars" for each in templates]


@cache
def warm_up() -> None:
    """Compile or load the kernels, so that no take waits for them."""
    from vision.simulate.conducting.paths import Passage, Style, perform

    analyse = analyser()
    analyse.feed(perform(0, [Passage(3, "2/4", 120)], Style()).table())
    analyse.finish()


def _taught(model: Path | Sequence[Path] | None) -> list["Template"]:
    if not model:
        return []
    from vision.conducting.model_file import load

    return [each for path in ([model] if isinstance(model, Path) else model) for each in load(path)]
