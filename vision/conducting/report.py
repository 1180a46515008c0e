"""What a whole take showed."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.conducting.coaching import feedback
from vision.conducting.coaching.measures import Bars, measure
from vision.conducting.patterns import OTHER
from vision.conducting.plan import Plan
from vision.conducting.recognition.beats import Stretch
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.reading import read
from vision.conducting.recognition.timeline import Timeline
from vision.conducting.samples import Samples
from vision.frame import SIDES
from vision.measure.arrays import Floats
from vision.results import Report, Span

_LEAST_BARS = 2
_FOLDED = (
    "There are too few samples to see each stroke, so the bars were read by laying them over one another. "
    "Single beats are approximate."
)


def report(
    samples: Samples, hands: Sequence[int], matcher: Matcher, plan: Plan | None, options: dict
) -> Report:
    hand, stretches = leading(samples, hands, matcher)
    times_s, points = samples.times_s, samples.palms[:, hand]
    visible = ~np.isnan(points[:, 0] + points[:, 1])
    step_s = np.median(np.diff(times_s)) if len(times_s) > 1 else 0.0
    summary: dict[str, Any] = {
        "metre": OTHER,
        "tempo_bpm": None,
        "score": None,
        "no_score_reason": "No conducting was seen." if visible.any() else "No hand was seen.",
        "duration_s": round(float(times_s[-1] + step_s), 3) if len(times_s) else 0.0,
        "frames": len(times_s),
        "judged_s": 0.0,
        "main_fault": None,
        "hand": SIDES[hand] if samples.from_camera and stretches else None,
        "beats": 0,
        "measures": {},
        "feedback": [],
        "options": options,
        "bars": [],
    }
    series: dict[str, Any] = {"time_s": times_s, **dict(zip("xyz", points.T, strict=True))}
    series["state"] = np.where(visible, "idle", "unseen").astype(object)
    for name in ("bar", "beat", "metre", "tempo_bpm", "target_bpm"):
        series[name] = np.full(len(times_s), None if name == "metre" else np.nan, object)
    spans, warnings = [], [_FOLDED] * any(each.folded for each in stretches)
    if visible.any() and visible.mean() < 0.8:
        warnings.append(f"The conducting hand was not seen in {1 - visible.mean():.0%} of the frames.")
    if unknown := plan and {each.metre for each in plan.sections} - {each.name for each in matcher.templates}:
        warnings.append(f"The exercise asks for {', '.join(sorted(unknown))}, which has not been taught.")
    if stretches:
        timeline = Timeline.of(stretches, matcher)
        timeline = replace(timeline, ends_s=timeline.ends_s.clip(max=times_s[-1] + step_s))
        bars = Bars.of(timeline, stretches)
        summary |= _timing(timeline, bars, plan)
        if len(bars.firsts) >= _LEAST_BARS:
            summary |= _verdict(measure(stretches, timeline, bars, samples, hand, plan), bars, plan)
        spans = _spans(timeline, bars)
        _fill(series, visible, timeline, bars, plan)
    return Report(summary, {name: column.tolist() for name, column in series.items()}, spans, warnings)


def leading(samples: Samples, hands: Sequence[int], matcher: Matcher) -> tuple[int, list[Stretch]]:
    """The hand that conducts most and largest. When both do alike, it is the right."""
    found = {hand: read(*samples.path(hand), matcher, samples.least_height) for hand in hands}

    def lead(hand: int) -> tuple[float, int]:
        amount = sum(float(each.heights.sum()) for each in found[hand])
        return amount * (1 + 0.05 * hand), int((~np.isnan(samples.palms[:, hand, 0])).sum()) + hand

    return (hand := max(found, key=lead)), found[hand]


def _timing(timeline: Timeline, bars: Bars, plan: Plan | None) -> dict[str, Any]:
    columns = {
        "bar": (bars.places + 1).tolist(),
        "start_s": timeline.times_s[bars.firsts].round(3).tolist(),
        "end_s": timeline.ends_s[bars.lasts].round(3).tolist(),
        "metre": bars.metres.tolist(),
        "tempo_bpm": [round(each, 2) if each > 0 else None for each in bars.tempi_bpm.tolist()],
        "target_metre": [plan.sections[n].metre for n in plan.places(bars.places)]
        if plan
        else [None] * len(bars.places),
        "target_bpm": plan.tempo_bpm(bars.places).round(2).tolist() if plan else [None] * len(bars.places),
    }
    metre = timeline.metre()
    return {
        "metre": metre,
        "tempo_bpm": round(timeline.tempo_bpm(), 2),
        "no_score_reason": "There was a steady beat, but in no pattern that CAMIT knows."
        if metre == OTHER
        else "A score needs at least two whole bars.",
        "judged_s": round(float((timeline.ends_s - timeline.times_s).sum()), 3),
        "beats": len(timeline.times_s),
        "bars": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
    }


def _verdict(measures: dict[str, Any], bars: Bars, plan: Plan | None) -> dict[str, Any]:
    items = feedback.feedback(measures, plan) + feedback.length(int(bars.places[-1]) + 1, plan)
    return {
        "score": feedback.score(items),
        "no_score_reason": None,
        "main_fault": feedback.main_fault(items),
        "measures": measures,
        "feedback": [asdict(each) for each in items],
    }


def _spans(timeline: Timeline, bars: Bars) -> list[Span]:
    times_s, ends_s, sure = (
        each.round(4).tolist() for each in (timeline.times_s, timeline.ends_s, timeline.confidences)
    )
    spans = [
        Span(times_s[first], ends_s[last], "bar", metre, sure[first])
        for first, last, metre in zip(
            bars.firsts.tolist(), bars.lasts.tolist(), bars.metres.tolist(), strict=True
        )
    ]
    rows = zip(times_s, timeline.numbers.tolist(), sure, strict=True)
    spans += [
        Span(time_s, time_s, "beat", str(number or "?"), confidence) for time_s, number, confidence in rows
    ]
    return sorted(spans, key=lambda span: span.start_s)


def _fill(
    series: dict[str, Any], visible: NDArray, timeline: Timeline, bars: Bars, plan: Plan | None
) -> None:
    """Each row gets the beat that it lies in. Within a whole bar the tempo is that bar's."""
    count = len(timeline.times_s)
    places: Floats = np.full(count, np.nan)
    tempi_bpm = timeline.local_bpm()
    lengths = bars.lasts - bars.firsts + 1
    inside = np.repeat(bars.firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    places[inside], tempi_bpm[inside] = np.repeat(bars.places, lengths), np.repeat(bars.tempi_bpm, lengths)
    beats = np.searchsorted(timeline.times_s, series["time_s"], side="right") - 1
    rows = (beats >= 0) & (series["time_s"] < timeline.ends_s[beats]) & visible
    columns = {
        "state": np.full(count, "conducting"),
        "bar": places + 1,
        "beat": np.where(timeline.numbers, timeline.numbers, np.nan),
        "metre": timeline.metres,
        "tempo_bpm": tempi_bpm.round(2),
        "target_bpm": plan.tempo_bpm(places).round(2) if plan else places * np.nan,
    }
    for name, column in columns.items():
        series[name][rows] = column.astype(object)[beats[rows]]
