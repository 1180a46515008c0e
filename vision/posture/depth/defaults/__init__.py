"""The models that come with CAMIT. `python -m vision.posture.depth.defaults` rebuilds them."""

from functools import cache
from pathlib import Path

import numpy as np

from vision.io.models import read_model, write_model
from vision.posture.depth.eyes import Eyes
from vision.posture.depth.gauge import Network
from vision.posture.depth.segment.forest import Forest

FOLDER = Path(__file__).parent
POSTURE_MODEL = FOLDER / "posture.npz"
_VERSION = 1


@cache
def load_eyes(folder: Path = FOLDER) -> Eyes:
    networks = (
        Network(
            **{k: v.astype(np.float32) for k, v in read_model(folder / f"{name}.npz", name, _VERSION).items()}
        )
        for name in ("identity", "gauge")
    )
    return Eyes(Forest(**read_model(folder / "forest.npz", "forest", _VERSION)), *networks)


def save_eyes(eyes: Eyes, folder: Path) -> None:
    write_model(folder / "forest.npz", "forest", _VERSION, vars(eyes.forest))
    for name, network in (("identity", eyes.identity), ("gauge", eyes.gauge)):
        halved = {layer: weights.astype(np.float16) for layer, weights in vars(network).items()}
        write_model(folder / f"{name}.npz", name, _VERSION, halved)
