"""Measures in plain words, and the score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vision.conducting.plan import Plan

_ASPECTS = {
    "pattern": ("Pattern", 25),
    "tempo": ("Tempo", 20),
    "steadiness": ("Steadiness", 20),
    "beat_point": ("Beat point", 10),
    "size": ("Size", 5),
    "articulation": ("Legato or staccato", 10),
    "mirroring": ("Other hand", 5),
    "sway": ("Stance", 5),
    "length": ("Length", 0),
}
"""Each one's title, and its weight among those that could be judged."""
_GOOD, _FAIR = 85, 55


@dataclass(frozen=True)
class Item:
    aspect: str
    title: str
    verdict: str
    fault: str | None
    score: int | None
    text: str


def feedback(measures: Mapping[str, Any], plan: Plan | None) -> list[Item]:
    """Only about what was measured."""
    return [*_of_the_music(measures, plan), *_of_the_gesture(measures)]


def length(bars: int, plan: Plan | None) -> list[Item]:
    """The last bar may be a held chord, so it is not missed."""
    if not plan or bars >= plan.bars - 1:
        return []
    text = f"You conducted {bars} of the {plan.bars} bars."
    return [_item("length", 100 * bars / (plan.bars - 1), "unfinished", text, text)]


def score(items: list[Item]) -> int:
    """The weighted mean. Neatness does not make up for a wrong pattern or tempo, or for stopping early."""
    scores = {each.aspect: each.score for each in items if each.score is not None}
    mean = np.average(list(scores.values()), weights=[_ASPECTS[aspect][1] for aspect in scores])
    worst = min(scores["pattern"], scores.get("tempo", 100))
    return round(float(mean * (0.7 + 0.003 * worst) * scores.get("length", 100) / 100))


def main_fault(items: list[Item]) -> str | None:
    """The one that cost most."""
    costs = {
        each.fault: (100 - (each.score or 0)) * (_ASPECTS[each.aspect][1] or 100)
        for each in items
        if each.fault
    }
    return max(costs, key=costs.__getitem__, default=None)


def _of_the_music(measures: Mapping[str, Any], plan: Plan | None) -> Iterator[Item]:
    right = measures["right_pattern_pct"]
    told = f"{right:.0f}% of your bars had {'the right' if plan else 'a clear'} pattern."
    yield _item("pattern", right, "wrong_pattern", told, f"{told} Trace the shape slowly, counting aloud.")
    if (off := measures["tempo_off_pct"]) is not None:
        error = measures["tempo_error_pct"]
        fault, way = ("too_fast", "fast") if error > 0 else ("too_slow", "slow")
        advice = f"You were about {abs(error):.0f}% too {way}. Try it with the metronome."
        if abs(error) < off / 2:
            fault, advice = "unsteady", f"You were about {off:.0f}% off the tempo, now fast and now slow."
        yield _item("tempo", _graded(off, 2, 15), fault, "You kept to the tempo.", advice)
    if (uneven := measures["unsteadiness_pct"]) is not None:
        advice = f"Your beats differed in length by about {uneven:.0f}%. Count evenly as you conduct."
        yield _item("steadiness", _graded(uneven, 5, 20), "unsteady", "Your beats were even.", advice)


def _of_the_gesture(measures: Mapping[str, Any]) -> Iterator[Item]:
    if (spread := measures["beat_spread_pct"]) is not None:
        advice = "Your beats landed in different places. Imagine tapping the same spots on a table."
        yield _item(
            "beat_point", _graded(spread, 9, 33), "wandering", "Each beat landed in its place.", advice
        )
    if (size := measures["size_cm"]) is not None:
        told = f"Your pattern was about {size:.0f} cm tall."
        fault, advice = (
            ("too_small", "Make it bigger, so all can see.")
            if size < 30
            else ("too_large", "A smaller one is easier to follow.")
        )
        grade = float(np.interp(size, [4, 14, 60, 90], [0, 100, 100, 0]))
        yield _item("size", grade, fault, told, f"{told} {advice}")
    if asked := measures["articulation_asked"]:
        how = "Keep your hand flowing between beats." if asked == "legato" else "Flick each beat, then wait."
        praise, advice = "Your strokes suited the music.", f"The music asks for {asked}. {how}"
        yield _item("articulation", measures["right_articulation_pct"], f"not_{asked}", praise, advice)
    elif given := measures["articulation"]:
        how = "your hand flowed from beat to beat" if given == "legato" else "your hand stopped between beats"
        yield Item(
            "articulation", _ASPECTS["articulation"][0], "note", None, None, f"{given.title()}: {how}."
        )
    if (mirroring := measures["mirroring_pct"]) is not None:
        advice = f"Your other hand copied the beat in {mirroring:.0f}% of the bars. Save it for cues."
        yield _item(
            "mirroring", _graded(mirroring, 25, 100), "mirroring", "Your other hand stayed free.", advice
        )
    if (sway := measures["sway_cm"]) is not None:
        advice = f"You swayed about {sway:.0f} cm from side to side. Plant your feet and stand tall."
        yield _item("sway", _graded(sway, 5, 15), "swaying", "You stood still.", advice)


def _graded(value: float, full_marks: float, no_marks: float) -> float:
    return float(np.interp(value, [full_marks, no_marks], [100, 0]))


def _item(aspect: str, grade: float, fault: str, praise: str, advice: str) -> Item:
    title = _ASPECTS[aspect][0]
    if grade >= _GOOD:
        return Item(aspect, title, "good", None, round(grade), praise)
    return Item(aspect, title, "fair" if grade >= _FAIR else "poor", fault, round(grade), advice)
