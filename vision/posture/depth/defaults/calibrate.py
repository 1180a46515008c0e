"""Fitting the networks that identify and measure hands, on the crops that the forest really gives."""

import math
import warnings
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from vision.frame import DepthFrame
from vision.posture.classifier import Classifier
from vision.posture.depth import gauge
from vision.posture.depth.crop import Crop, crop_hands
from vision.posture.depth.defaults.grow import misjudged, place_mm
from vision.posture.depth.hands import hand_features
from vision.posture.depth.segment.forest import Forest
from vision.posture.depth.segment.regions import Regions, find_regions
from vision.posture.depth.segment.relief import Relief
from vision.posture.depth.segment.survey import surveys
from vision.posture.depth.trim import trim_to
from vision.posture.sight import Floats
from vision.posture.teach.learn import learn
from vision.simulate.piano.hand import Hand
from vision.simulate.piano.scene import Shot


@dataclass(frozen=True)
class Specimen:
    """A crop and the truth about it."""

    crop: Crop
    side: str | None
    """None if it is no hand."""
    measures: gauge.Measures | None = None
    posture: str | None = None


def specimens(shot: Shot, forest: Forest, rng: Generator) -> list[Specimen]:
    """Every clear hand and clear mistake that the forest finds in a frame."""
    every = (find_regions(Relief.of(f, f.surface), forest) for f in _trims(shot, forest, rng) if f.surface)
    return [specimen for regions in every if regions for specimen in _specimens(shot, regions)]


def _specimens(shot: Shot, regions: Regions) -> list[Specimen]:
    found = []
    mask = shot.mask
    for crop in crop_hands(regions):
        columns, rows = regions.pixels(crop.owner).T
        shares = np.bincount(mask[rows, columns], minlength=3) / len(rows)
        hand = next((h for h in shot.hands if shares[1 if h.side == "left" else 2] > 0.5), None)
        if hand is None and shares[0] > 0.7:
            found.append(Specimen(crop, None))
        elif hand is not None:
            knuckles = place_mm(shot, regions.relief.surface, hand.knuckles)
            miss_mm = np.hypot(*(knuckles[:2] - crop.sighting.knuckles_mm))
            if miss_mm < 30:
                found.append(
                    Specimen(crop, hand.side, _measures(shot, regions, hand), shot.postures[hand.side])
                )
            elif miss_mm > 50 and any(other.side == hand.side for other in found):
                found.append(Specimen(crop, None))
    return found


def _trims(shot: Shot, forest: Forest, rng: Generator) -> list[DepthFrame]:
    # Surveys are slow, but the mistakes that they lead to where there is no hand are the ones to learn from.
    if shot.hands:
        surfaces = [misjudged(shot.view.surface, rng, rng.normal(0, 12), 0.3)]
    else:
        surfaces = [survey.surface for survey in islice(surveys(shot.frame, forest), 2)]
    return [trim_to(Relief.of(shot.frame, surface), forest) for surface in surfaces]


def _measures(shot: Shot, regions: Regions, hand: Hand) -> gauge.Measures:
    wrist, knuckles = (place_mm(shot, regions.relief.surface, joint) for joint in (hand.wrist, hand.knuckles))
    palm = hand.knuckles - hand.wrist
    angle_deg = math.degrees(math.atan2(palm[2], math.hypot(*palm[:2]))) + hand.pose.arm_pitch_deg
    return gauge.Measures(wrist[2], knuckles[2], angle_deg, hand.pose.bend_deg, hand.pose.lift, hand.size)


def fit_identity(examples: list[Specimen], epochs: int = 12) -> gauge.Network:
    inputs, classes = [], []
    for example in examples:
        for crop, left in ((example.crop, "left"), (example.crop.mirror(), "right")):
            inputs.append(gauge.network_input(crop))
            hand = gauge.LEFT_HAND if example.side == left else gauge.RIGHT_HAND
            classes.append(hand if example.side else gauge.NO_HAND)
    return _fit(MLPClassifier((64, 32), alpha=0.05), np.array(inputs), np.array(classes), epochs)


def fit_gauge(examples: list[Specimen], epochs: int = 30) -> gauge.Network:
    hands = [(e.crop.as_left(e.side), e.measures) for e in examples if e.side and e.measures]
    inputs = np.array([gauge.network_input(crop) for crop, _ in hands])
    targets = np.array([gauge.measure_target(crop, measures) for crop, measures in hands], np.float32)
    return _fit(MLPRegressor(hidden_layer_sizes=(96, 64), alpha=0.05), inputs, targets, epochs)


def fit_postures(examples: list[Specimen], network: gauge.Network) -> Classifier:
    """The model for a student who has taught none."""
    hands = [(e.crop.as_left(e.side), e.posture) for e in examples if e.side and e.posture][:9000]
    features = np.array([hand_features(crop, gauge.measure(network, crop), "honv") for crop, _ in hands])
    # The measures carry over to other people and sensors better than the descriptor, so it counts for less.
    return learn(features, [p for _, p in hands], "honv", "none", shape_weight=0.15, penalty=1)[0]


def _fit(model: Any, inputs: Floats, targets: Any, epochs: int) -> gauge.Network:
    model.set_params(batch_size=256, random_state=0, warm_start=True, n_iter_no_change=epochs)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, share in ((1e-3, 0.6), (2e-4, 0.25), (3e-5, 0.15)):
            model.set_params(learning_rate_init=rate, max_iter=math.ceil(share * epochs)).fit(inputs, targets)
    layers = (
        np.vstack(layer).astype(np.float32) for layer in zip(model.coefs_, model.intercepts_, strict=True)
    )
    return gauge.Network(*layers)
