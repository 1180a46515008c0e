"""PNG and JPEG files, with their size checked before they are unpacked."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vision.errors import InputError
from vision.frame import Camera
from vision.io.limits import MAX_SIDE_PX

# `opened` refuses such pictures itself, in one line.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@contextmanager
def opened(data: bytes, formats: tuple[str, ...], max_side_px: int = MAX_SIDE_PX) -> Iterator[Image.Image]:
    """A picture of which only the header has been read. Damage found inside the block is an InputError."""
    too_large = InputError(f"the picture is over the limit of {max_side_px} pixels a side")
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            if max(image.size) > max_side_px:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"the picture is damaged, or not {' or '.join(formats)}") from error


def read_colour(data: bytes) -> NDArray[np.uint8]:
    """RGB, shape (height, width, 3)."""
    with opened(data, ("PNG", "JPEG")) as image:
        return np.array(image.convert("RGB"))


def read_depth(data: bytes, camera: Camera) -> NDArray[np.uint16]:
    with opened(data, ("PNG",)) as image:
        if image.mode != "I;16":
            raise InputError("depth must be a 16-bit grey PNG")
        if image.size != (camera.width, camera.height):
            raise InputError(
                f"the picture is {image.width}x{image.height}, "
                f"but camera.json says {camera.width}x{camera.height}"
            )
        return np.array(image, np.uint16)


def write_png(path: Path, pixels: NDArray[np.uint8] | NDArray[np.uint16]) -> None:
    """Write grey (height, width) or RGB (height, width, 3) pixels."""
    if pixels.ndim == 3:
        pixels = pixels[..., ::-1]
    # Not cv2.imwrite: it fails silently on a full disk, and on Windows on names outside the code page.
    path.write_bytes(cv2.imencode(".png", pixels)[1].tobytes())


def jpeg(rgb: NDArray[np.uint8], quality: int = 75, *, kept: bool = True) -> bytes:
    """A picture that is only shown is not `kept`: it takes half the time, and a tenth more bytes."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, int(kept)]
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()
