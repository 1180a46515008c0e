"""Active learning: the few moments whose labels would teach a model the most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.frame import SIDES
from vision.posture.classifier import Classifier
from vision.posture.sight import Floats
from vision.posture.teach.learn import FEWEST_EXAMPLES
from vision.posture.teach.looks import Looks
from vision.posture.teach.projection import centred, principal
from vision.results import Span

_CLIP = FEWEST_EXAMPLES + 2
"""Looks in a clip: one answer is enough to begin a category."""

_LONGEST_CLIP_S = 2.5
_MOST_CLIPS = 3000
_RESTLESS_SHARE = 0.3


@dataclass(frozen=True)
class Question:
    take: int
    """An index into the takes that were offered."""
    span: Span
    """One hand's clip, with the model's guess as its label ("" with no model) and its chance."""


def choose_questions(
    takes: Sequence[tuple[Looks, Sequence[Span]]], model: Classifier | None, count: int
) -> list[Question]:
    """`takes` pairs looks with every span that was answered or skipped; those are not asked again."""
    clips = [clip for number, (looks, spans) in enumerate(takes) for clip in _clips(number, looks, spans)]
    open_clips = [clip for clip in clips if not clip.asked]
    if not open_clips:
        return []
    asked = [clip for clip in clips if clip.asked]
    open_clips = open_clips[:: -(-len(open_clips) // _MOST_CLIPS)]
    clips = open_clips + asked[:: len(asked) // _MOST_CLIPS + 1]
    halves = np.array([clip.halves(takes[clip.take][0]) for clip in clips])
    features = halves.mean(axis=1)
    spread, _ = centred(features)
    projection = principal(spread)
    points, waiting = spread @ projection, len(open_clips)

    # A clip in which the hand changes posture has no one answer, however unusual it looks.
    change = np.linalg.norm(np.nan_to_num(halves[:waiting, 0] - halves[:waiting, 1]) @ projection, axis=1)
    steady = 1 / (1 + (change / (np.quantile(change, 1 - _RESTLESS_SHARE) + 1e-9)) ** 4)
    chances = model.chances(features[:waiting]) if model else np.full((waiting, 2), 0.5)
    ranked = np.sort(chances, axis=1)
    doubt = 1 - (ranked[:, -1] - ranked[:, -2])
    # Greedy farthest-point sampling, weighted by doubt: each choice also makes its neighbours less different.
    different = _distances(
        points[:waiting], points[waiting:] if asked else points.mean(axis=0, keepdims=True)
    )
    questions = []
    for _ in range(min(count, waiting)):
        best = int(np.argmax(different * steady * (0.5 + doubt)))
        different = np.minimum(different, _distances(points[:waiting], points[[best]]))
        different[best] = -1
        clip, guess = clips[best], model.labels[chances[best].argmax()] if model else ""
        questions.append(
            Question(clip.take, Span(clip.start_s, clip.end_s, clip.side, guess, float(ranked[best, -1])))
        )
    return questions


@dataclass(frozen=True)
class _Clip:
    take: int
    side: str
    start_s: float
    end_s: float
    rows: np.ndarray
    asked: bool

    def halves(self, looks: Looks) -> Floats:
        return looks.features[self.rows].astype(np.float32).reshape(2, _CLIP // 2, -1).mean(axis=1)


def _clips(take: int, looks: Looks, spans: Sequence[Span]) -> list[_Clip]:
    asked, clips = looks.spanned(spans) >= 0, []
    for index, side in enumerate(SIDES):
        own = np.flatnonzero(looks.sides == index)
        for rows in sliding_window_view(own, _CLIP)[::_CLIP] if len(own) >= _CLIP else ():
            start_s, last_s = looks.times_s[rows[[0, -1]]].tolist()
            if last_s - start_s < _LONGEST_CLIP_S:
                clips.append(_Clip(take, side, start_s, last_s + 0.01, rows, bool(asked[rows].any())))
    return clips


def _distances(points: Floats, others: Floats) -> Floats:
    """From each point to the nearest of the others."""
    gaps2 = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T
    return np.sqrt(np.maximum(gaps2.min(axis=1), 0))
