"""The posture analysis as the catalog offers it, with the default models filled in."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from vision.errors import CamitError
from vision.frame import Frame
from vision.posture.analyser import PostureAnalyser
from vision.posture.categories import BUILT_IN, UNUSUAL, Category
from vision.posture.classifier import Classifier
from vision.posture.depth import descriptors
from vision.posture.depth.crop import COLUMNS, ROWS
from vision.posture.depth.defaults import POSTURE_MODEL, load_eyes
from vision.posture.depth.trimmer import PostureTrimmer
from vision.posture.depth.watcher import DepthWatcher
from vision.posture.sight import MEASURED
from vision.posture.teach.examples import Examples, pooled
from vision.posture.teach.looks import Looks, look_through, refuse_contradictions
from vision.results import Span


def trimmer() -> PostureTrimmer:
    return PostureTrimmer(load_eyes())


def analyser(
    model: Path | None = None,
    categories: Sequence[Category] = BUILT_IN,
    masks: bool = False,
    good: Sequence[str] = (),
) -> PostureAnalyser:
    """`good` names taught labels that count as good posture. With `masks`, every reading has one."""
    path = model or POSTURE_MODEL
    classifier = load_classifier(path)
    if unknown := sorted(set(good) - set(classifier.labels)):
        raise CamitError(f"the model has no posture {unknown[0]!r}; it has {', '.join(classifier.labels)}")
    options = {
        "model": model.name if model else "default",
        "model_sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "descriptor": classifier.descriptor,
        "good": list(good),
    }
    categories = [UNUSUAL, *categories, *(Category(label, label, "fine") for label in good)]
    return PostureAnalyser(
        DepthWatcher(load_eyes(), classifier.descriptor, masks), classifier, categories, options
    )


def looks(frames: Iterable[Frame], descriptor: str = "honv", every_s: float = 0.12) -> Looks:
    """What teaching needs of one recording's trimmed frames. It can be stored, and made again."""
    return look_through(DepthWatcher(load_eyes(), descriptor), descriptor, frames, every_s)


def examples(frames: Iterable[Frame], spans: Sequence[Span], descriptor: str = "honv") -> Examples:
    """What `train` learns from, out of one recording's trimmed frames and its labels file."""
    refuse_contradictions(spans)
    return Examples.of(looks(frames, descriptor, every_s=0), spans)


def train(examples: Sequence[Examples], model: Path, oversampler: str = "smote", seed: int = 0) -> list[str]:
    """Write a model, and return messages about the labels that it had to leave out."""
    # scikit-learn takes a second to import, and nothing else here needs it.
    from vision.posture.teach.learn import learn

    features, labels, descriptor = pooled(examples)
    classifier, messages = learn(features, labels.tolist(), descriptor, oversampler, seed)
    classifier.save(model)
    unseen = sorted({span.label for part in examples for span in part.spans} - set(labels.tolist()))
    return [f"{label!r} was left out: no playing hand was seen in its time" for label in unseen] + messages


@cache
def warm_up() -> None:
    """Compile or load the kernels, so that no take waits for them."""
    from vision.simulate.pianist import Passage, perform

    trim, analyse = trimmer(), analyser()
    for shot in perform(0, [Passage(0.1, "correct", "correct")]):
        analyse.feed(trim(shot.frame))


def load_classifier(path: Path) -> Classifier:
    blank = np.zeros((ROWS, COLUMNS), np.float32)
    widths = {
        name: len(describe(blank, blank)) + MEASURED for name, describe in descriptors.DESCRIPTORS.items()
    }
    return Classifier.load(path, widths)
