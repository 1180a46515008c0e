"""The models' weights: read from a folder that the user names, or fetched once from their makers' wheel."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from vision.data_folder import data_folder
from vision.errors import CamitError

PALM_DETECTOR = "palm_detection_full.tflite"
LARGE_HAND_MODEL = "hand_landmark_full.tflite"
SMALL_HAND_MODEL = "hand_landmark_lite.tflite"
BODY_DETECTOR = "pose_detection.tflite"
FACE_DETECTOR = "face_detection_short_range.tflite"
BODY_MODEL = "pose_landmark_full.tflite"

SHA256 = {
    PALM_DETECTOR: "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54",
    LARGE_HAND_MODEL: "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
    SMALL_HAND_MODEL: "048edd3645c9bf7397d19a9f6e3a42957d6e414c9bea6598030a2e9b624156e6",
    BODY_DETECTOR: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    FACE_DETECTOR: "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    BODY_MODEL: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
}

# Later releases hold no models. The wheel is only unpacked, so this one serves every system.
_RELEASE = "mediapipe==0.10.21"
_WHEEL_TAGS = ("--platform", "manylinux_2_28_x86_64", "--python-version", "3.11", "--implementation", "cp")
_WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
_FETCH_TIMEOUT_S = 600


def weights_folder() -> Path:
    """$CAMIT_MODELS_DIR, or else a folder inside the user's data folder."""
    if named := os.environ.get("CAMIT_MODELS_DIR"):
        return Path(named).expanduser()
    return data_folder() / "landmark-models"


def weights_ready() -> bool:
    """Whether every file is in place, so that tracking would start without a download."""
    return all((weights_folder() / name).is_file() for name in SHA256)


def ensure_weights() -> Path:
    """The folder of the weights, fetched first if need be. A folder that the user named is only read."""
    folder = weights_folder()
    try:
        if not _faulty(folder):
            return folder
        if os.environ.get("CAMIT_MODELS_DIR"):
            raise CamitError(
                f"CAMIT_MODELS_DIR ({folder}) has no intact {', '.join(_faulty(folder))}: "
                f"copy from the wheel of {_RELEASE}, or unset it to have the models fetched"
            )
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "fetch.lock"):
            # Another process may have fetched them while this one waited.
            if _faulty(folder):
                _fetch(folder)
    except OSError as error:
        raise _unavailable(f"{folder}: {error.strerror}") from error
    return folder


def _faulty(folder: Path) -> list[str]:
    return [name for name, digest in SHA256.items() if not _matches(folder / name, digest)]


def _matches(path: Path, digest: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest


def _fetch(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        wheel = _download(Path(scratch))
        if not _matches(wheel, _WHEEL_SHA256):
            raise _unavailable(f"the package index gave a {wheel.name} that is not its makers'")
        with zipfile.ZipFile(wheel) as archive:
            for member in archive.namelist():
                if (name := member.rpartition("/")[2]) in SHA256 or name == "LICENSE":
                    Path(archive.extract(member, scratch)).replace(folder / name)


def _download(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--no-input", "--disable-pip-version-check", "--quiet"]
    command = [*pip, "--no-deps", "--only-binary", ":all:", *_WHEEL_TAGS, "--dest", str(folder), _RELEASE]
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=_FETCH_TIMEOUT_S)
    except subprocess.TimeoutExpired as error:
        raise _unavailable(f"pip did not finish in {_FETCH_TIMEOUT_S // 60} minutes") from error
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise _unavailable(f"pip said: {last_line.removeprefix('ERROR: ')}")
    return next(folder.glob("*.whl"))


def _unavailable(cause: str) -> CamitError:
    return CamitError(
        f"the hand models could not be fetched ({cause}): connect to the internet and try again, or set "
        f"CAMIT_MODELS_DIR to a folder with the .tflite files from the wheel of {_RELEASE}"
    )
