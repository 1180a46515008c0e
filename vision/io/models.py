"""Trained models on disk: named arrays with a kind and a version, never pickles."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.atomic import replacing

MAX_MODEL_BYTES = 256 * 2**20
"""Unpacked. A model taught on an hour of labels is under a tenth of this."""


def write_model(
    path: Path, kind: str, version: int, arrays: Mapping[str, Any], compress: bool = True
) -> None:
    """Write the model whole, or leave the one that is there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        (np.savez_compressed if compress else np.savez)(
            file, allow_pickle=False, kind=kind, version=version, **arrays
        )


def is_model(path: Path) -> bool:
    """Of any kind and version."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "kind.npy" in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def read_model(path: Path, kind: str, version: int) -> dict[str, NDArray]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"the model is larger than {MAX_MODEL_BYTES // 2**20} MB unpacked")
            arrays = {
                n.removesuffix(".npy"): np.lib.format.read_array(archive.open(n)) for n in archive.namelist()
            }
        found_kind, found_version = str(arrays.pop("kind")), int(arrays.pop("version").item())
    except OSError as error:
        raise InputError(f"the model cannot be read ({error.strerror or error})") from error
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
        # NumPy reads an array's header as Python source.
        *(ValueError, KeyError, TypeError, OverflowError, MemoryError, SyntaxError, TokenError),
    ) as error:
        raise InputError("this is not a CAMIT model, or it is damaged") from error
    if found_kind != kind:
        raise InputError(f"this model is for {found_kind!r}, not for {kind!r}")
    if found_version != version:
        raise InputError(
            f"this model has format version {found_version} and this CAMIT reads version {version}; "
            "use the CAMIT that made it, or train it again"
        )
    return arrays
