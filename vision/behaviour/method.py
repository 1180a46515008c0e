"""The method from end to end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from sklearn.cluster import KMeans

from vision.behaviour.findings import Discovery, Moment, summarise
from vision.errors import InputError
from vision.frame import TableFrame


def discover(
    recordings: Sequence[TableFrame],
    grain: int,
    taught: Sequence[Moment],
    seed: int,
    progress: Callable[[float], None],
) -> Discovery:
    names = [name for name in recordings[0].names if all(name in each.names for each in recordings)]
    windows, features = [], []
    for index, each in enumerate(recordings):
        values = np.nan_to_num(each.values[:, [each.names.index(name) for name in names]])
        for start in np.arange(each.times_s[0], each.times_s[-1] - 1, 2).tolist():
            if len(rows := values[slice(*np.searchsorted(each.times_s, [start, start + 2]))]):
                windows.append(Moment(index, start, start + 2))
                features.append([*rows.mean(axis=0), *rows.std(axis=0)])
    if len(windows) < 8 or not names:
        raise InputError("there is too little to find behaviours in")
    scaled = np.array(features) / (np.std(features, axis=0) + 1e-9)
    groups = KMeans(4 + grain, random_state=seed).fit_predict(scaled).tolist()
    labels = {}
    for example in taught:
        for window, group in zip(windows, groups, strict=True):
            if (
                window.recording == example.recording
                and window.start_s <= example.start_s / 2 + example.end_s / 2
            ):
                nearest = group
        labels[nearest] = example.label
    moments = []
    for (_, group), run in groupby(zip(windows, groups, strict=True), lambda p: (p[0].recording, p[1])):
        own = [window for window, _ in run]
        moments.append(replace(own[0], end_s=own[-1].end_s, label=labels.get(group, f"\0{group}")))
    progress(1)
    return summarise(moments, [], [float(np.ptp(r.times_s)) for r in recordings], set(labels.values()), [])


def more_like(
    examples: Sequence[Moment], recordings: Sequence[TableFrame], seed: int, progress: Callable[[float], None]
) -> list[Moment]:
    found = discover(recordings, 0, examples, seed, progress)
    return [
        Moment(index, span.start_s, span.end_s, span.label, span.confidence)
        for index, spans in enumerate(found.spans)
        for span in spans
        if any(span.label == each.label for each in examples)
        and not any(
            e.recording == index and e.start_s < span.end_s and span.start_s < e.end_s for e in examples
        )
    ]
