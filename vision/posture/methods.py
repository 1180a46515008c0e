"""Which trimmer, watcher and model serve each kind of camera."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vision.errors import InputError
from vision.frame import DepthFrame, Frame
from vision.posture.analyser import Method
from vision.posture.classifier import Classifier
from vision.posture.depth.crop import COLUMNS, ROWS
from vision.posture.depth.defaults import POSTURE_MODEL, load_eyes
from vision.posture.depth.descriptors import DESCRIPTORS
from vision.posture.depth.trimmer import DepthTrimmer
from vision.posture.depth.watcher import DepthWatcher
from vision.posture.sight import LANDMARKS, MEASURED, Watcher
from vision.posture.webcam import shape
from vision.posture.webcam.trimmer import WebcamTrimmer
from vision.posture.webcam.untaught import PlainFaults
from vision.posture.webcam.watcher import WebcamWatcher

_DEPTH_PROOF_S, _WEBCAM_PROOF_S = 0.1, 0.5
"""Landmarks say far less in one frame than depth does."""


@dataclass(frozen=True)
class Model:
    classifier: Classifier
    name: str
    sha256: str

    @classmethod
    def load(cls, path: Path) -> "Model":
        blank = np.zeros((ROWS, COLUMNS), np.float32)
        widths = {name: len(describe(blank, blank)) + MEASURED for name, describe in DESCRIPTORS.items()}
        classifier = Classifier.load(path, widths | {LANDMARKS: shape.WIDTH})
        name = "default" if path == POSTURE_MODEL else path.name
        return cls(classifier, name, hashlib.sha256(path.read_bytes()).hexdigest())

    def suits(self, frame: Frame) -> bool:
        """Whether it was taught on this frame's kind of camera."""
        return (self.classifier.descriptor != LANDMARKS) == isinstance(frame, DepthFrame)


class PostureTrimmer:
    """Makes the trimmer that a recording needs when its first untrimmed frame comes."""

    def __init__(self, mirrored: bool = False) -> None:
        self._mirrored = mirrored
        self._trimmers: dict[type, Callable[[Any], Frame]] = {}

    def __call__(self, frame: Frame) -> Frame:
        if frame.trimmed:
            return frame
        if type(frame) not in self._trimmers:
            depth = isinstance(frame, DepthFrame)
            self._trimmers[type(frame)] = (
                DepthTrimmer(load_eyes()) if depth else WebcamTrimmer(self._mirrored)
            )
        return self._trimmers[type(frame)](frame)


def watcher_for(frame: Frame, depth_descriptor: str) -> tuple[Watcher, str]:
    """A watcher for frames like this one, and the descriptor that it gives."""
    if isinstance(frame, DepthFrame):
        return DepthWatcher(load_eyes(), depth_descriptor), depth_descriptor
    return WebcamWatcher(), LANDMARKS


def method_for(frame: Frame, models: list[Model], masks: bool, options: dict[str, Any]) -> Method:
    """Uses whichever of the models is for this kind of camera, or else what needs no teaching."""
    depth = isinstance(frame, DepthFrame)
    model = next((model for model in models if model.suits(frame)), None)
    if masks and not depth:
        raise InputError("masks need a depth recording")
    model = model or (Model.load(POSTURE_MODEL) if depth else None)
    options = options | {
        "camera": "depth" if depth else "webcam",
        "model": model and model.name,
        "model_sha256": model and model.sha256,
        "descriptor": model.classifier.descriptor if model else LANDMARKS,
    }
    if model is None:
        return Method(WebcamWatcher(side_only=True), PlainFaults(), _WEBCAM_PROOF_S, options)
    classifier = model.classifier
    if depth:
        return Method(
            DepthWatcher(load_eyes(), classifier.descriptor, masks), classifier, _DEPTH_PROOF_S, options
        )
    return Method(WebcamWatcher(classifier.mean[shape.VIEW]), classifier, _WEBCAM_PROOF_S, options)
