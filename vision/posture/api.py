"""The posture analysis as the catalog offers it, with the default models filled in."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from vision.errors import InputError, OptionError
from vision.frame import DepthFrame, Frame, TableFrame
from vision.posture.analyser import Method, PostureAnalyser
from vision.posture.categories import BUILT_IN, UNUSUAL, Category
from vision.posture.depth.descriptors import DESCRIPTORS
from vision.posture.methods import Model, PostureTrimmer, method_for, watcher_for
from vision.posture.teach.examples import Examples, pooled
from vision.posture.teach.learn import OVERSAMPLERS, learn
from vision.posture.teach.looks import Looks, look_through, refuse_contradictions
from vision.results import Span


def trimmer(mirrored: bool = False) -> PostureTrimmer:
    """`mirrored` is for ordinary video that was stored as in a mirror."""
    return PostureTrimmer(mirrored)


def analyser(
    model: Path | None = None,
    categories: Sequence[Category] = BUILT_IN,
    masks: bool = False,
    good: Sequence[str] = (),
    if_suited: Sequence[Path] = (),
) -> PostureAnalyser:
    """`good` names taught labels that count as good posture. With `masks`, every reading has one.

    `model` must be for the recording's kind of camera. Of `if_suited`, the first that is for it is used.
    """
    models = [Model.load(path) for path in ([model] if model else if_suited)]
    taught = {label for each in models for label in each.classifier.labels}
    if unknown := sorted(set(good) - taught):
        raise OptionError(f"no posture {unknown[0]!r} has been taught to the model")

    def method(frame: Frame) -> Method:
        if isinstance(frame, TableFrame):
            raise InputError("posture is judged from a camera's frames, and this is a table of numbers")
        if model and not models[0].suits(frame):
            depth, video = "depth recordings", "ordinary video"
            taught_on, given = (video, depth) if isinstance(frame, DepthFrame) else (depth, video)
            raise InputError(f"the model was taught on {taught_on}, and cannot judge {given}")
        return method_for(frame, models, masks, {"good": list(good)})

    return PostureAnalyser(
        method, [UNUSUAL, *categories, *(Category(label, label, "fine") for label in good)]
    )


def looks(frames: Iterable[Frame], descriptor: str = "honv", every_s: float = 0.12) -> Looks:
    """What teaching needs of one recording's trimmed frames. `descriptor` applies to depth."""
    if descriptor not in DESCRIPTORS:
        raise OptionError(f"there is no descriptor {descriptor!r}: choose from {', '.join(DESCRIPTORS)}")
    rest = iter(frames)
    if (first := next(rest, None)) is None:
        raise InputError("the recording holds no frames")
    return look_through(*watcher_for(first, descriptor), chain([first], rest), every_s)


def examples(frames: Iterable[Frame], spans: Sequence[Span], descriptor: str = "honv") -> Examples:
    """What `train` learns from, out of one recording's trimmed frames and its labels file."""
    refuse_contradictions(spans)
    return Examples.of(looks(frames, descriptor, every_s=0), spans)


def train(examples: Sequence[Examples], model: Path, oversampler: str = "smote", seed: int = 0) -> list[str]:
    """Write a model, and return messages about the labels that it had to leave out."""
    if oversampler not in OVERSAMPLERS:
        raise OptionError(f"there is no oversampler {oversampler!r}: choose from {', '.join(OVERSAMPLERS)}")
    features, labels, descriptor = pooled(examples)
    classifier, messages = learn(features, labels.tolist(), descriptor, oversampler, seed)
    classifier.save(model)
    unseen = sorted({span.label for part in examples for span in part.spans} - set(labels.tolist()))
    return [f"{label!r} was left out: no playing hand was seen in its time" for label in unseen] + messages


@cache
def warm_up() -> None:
    """Compile or load the kernels, so that no take waits for them."""
    from vision.simulate.piano.pianist import Passage, perform

    trim, analyse = trimmer(), analyser()
    for shot in perform(0, [Passage(0.1, "correct", "correct")]):
        analyse.feed(trim(shot.frame))
