"""One model, run on one crop at a time."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.landmarks.crop import Crop, Picture

_BRIGHT = 220
_MAX_GAIN = 6


_not_greeted = threading.Lock()


@contextmanager
def _greeting_hidden() -> Iterator[None]:
    """LiteRT's first model writes a line to standard error, which is for errors, and no option stops it."""
    if not _not_greeted.acquire(blocking=False):
        yield
        return
    standard_error = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)


class Network:
    """Holds working memory of its own, so each thread needs its own."""

    def __init__(self, path: Path, black: float = 0.0) -> None:
        """The model takes colours from `black` to 1."""
        try:
            from ai_edge_litert.interpreter import Interpreter
        except ImportError as error:
            raise CamitError(
                f"hands cannot be tracked in video without ai-edge-litert ({error}): "
                "it runs on Linux, Windows and Macs with Apple silicon"
            ) from error
        self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
        with _greeting_hidden():
            self._interpreter.allocate_tensors()
        (self._input,) = self._interpreter.get_input_details()
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._black = black
        self.size = int(self._input["shape"][1])
        self.runs = 0

    def __call__(self, rgb: Picture, crop: Crop) -> list[NDArray[np.float32]]:
        """The model's outputs in order, without their batch axis."""
        pixels = crop.cut(rgb, self.size)
        # The models lose hands in a dim room, and find them again if it is merely brightened.
        gain = np.clip(_BRIGHT / max(int(pixels[::8, ::8].max()), 1), 1, _MAX_GAIN)
        values = np.multiply(pixels, gain * (1 - self._black) / 255, dtype=np.float32)
        values += self._black
        self._interpreter.set_tensor(self._input["index"], values[None])
        self._interpreter.invoke()
        self.runs += 1
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
