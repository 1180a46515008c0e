"""Simulated performances as frames, for tests of the movement analysis."""

import cv2
import numpy as np

from vision.frame import ColourFrame
from vision.movement import api
from vision.simulate.concert.performance import Performance

SIZE = (384, 288)


def small(**options):
    return Performance(**{"seed": 3, "duration_s": 4, "size": SIZE} | options)


def greys(show):
    return [cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for _, rgb in show.pictures()]


def head(show, name="head_1", margin=0):
    return api.Region(name, {0: show.box(name, 0, margin)}, "head")


def measure(pictures, regions=(), methods=(), times_s=None, **options):
    analyser = api.analyser(regions, methods, **options)
    for index, grey in enumerate(pictures):
        time_s = index / 25 if times_s is None else times_s[index]
        analyser.feed(ColourFrame(time_s, grey.shape[::-1], grey=grey.view))
    return analyser.finish()


def path(report, stem):
    return np.column_stack([report.series[f"{stem}_x"], report.series[f"{stem}_y"]])


def spans(report, label):
    return [(span.start_s, span.end_s) for span in report.spans if span.label == label]
