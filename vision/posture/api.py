"""The posture analysis as the catalog offers it, with the default models filled in."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from vision.errors import CamitError
from vision.frame import Frame
from vision.posture import descriptors
from vision.posture.analyser import PostureAnalyser
from vision.posture.categories import BUILT_IN, Category
from vision.posture.classifier import Classifier
from vision.posture.crop import COLUMNS, ROWS
from vision.posture.defaults import POSTURE_MODEL, load_eyes
from vision.posture.examples import Examples, collect_examples
from vision.posture.hands import MEASURED
from vision.posture.trim import PostureTrimmer
from vision.results import Span


def trimmer() -> PostureTrimmer:
    return PostureTrimmer(load_eyes().forest)


def analyser(
    model: Path | None = None,
    categories: Sequence[Category] = BUILT_IN,
    masks: bool = False,
    good: Sequence[str] = (),
) -> PostureAnalyser:
    """`good` names taught labels that count as good posture. With `masks`, every reading has one."""
    path = model or POSTURE_MODEL
    classifier = Classifier.load(path, _feature_widths())
    if unknown := sorted(set(good) - set(classifier.labels)):
        raise CamitError(f"the model has no posture {unknown[0]!r}; it has {', '.join(classifier.labels)}")
    options = {
        "model": model.name if model else "default",
        "model_sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "descriptor": classifier.descriptor,
        "good": list(good),
    }
    categories = [*categories, *(Category(label, label, "fine") for label in good)]
    return PostureAnalyser(load_eyes(), classifier, categories, options, masks)


def examples(frames: Iterable[Frame], spans: Sequence[Span], descriptor: str = "honv") -> Examples:
    """What `train` learns from, out of one recording's trimmed frames and labels."""
    built_in = {category.label for category in BUILT_IN}
    spans = [replace(s, label=s.label.casefold()) if s.label.casefold() in built_in else s for s in spans]
    return collect_examples(load_eyes(), frames, spans, descriptor)


def train(examples: Sequence[Examples], model: Path, oversampler: str = "smote", seed: int = 0) -> list[str]:
    """Write a model, and return messages about the labels that it had to leave out."""
    # scikit-learn takes a second to import, and nothing else here needs it.
    from vision.posture.learn import learn

    labels = [label for part in examples for label in part.labels]
    features = np.array([row for part in examples for row in part.features])
    descriptor = examples[0].descriptor if examples else "honv"
    classifier, messages = learn(features, labels, descriptor, MEASURED, oversampler, seed)
    classifier.save(model)
    unseen = sorted({label for part in examples for label in part.named} - set(labels))
    return [f"{label!r} was left out: no playing hand was seen in its time" for label in unseen] + messages


@cache
def warm_up() -> None:
    """Compile or load the kernels, so that no take waits for them."""
    from vision.simulate.pianist import Passage, perform

    trim, analyse = trimmer(), analyser()
    for shot in perform(0, [Passage(0.1, "correct", "correct")]):
        analyse.feed(trim(shot.frame))


def _feature_widths() -> dict[str, int]:
    blank = np.zeros((ROWS, COLUMNS), np.float32)
    return {
        name: len(describe(blank, blank)) + MEASURED for name, describe in descriptors.DESCRIPTORS.items()
    }
