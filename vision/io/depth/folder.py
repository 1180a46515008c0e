"""Frame folders, as they are or zipped: `camera.json`, `depth/000000.png`... and perhaps `colour/`."""

import json
import re
from collections.abc import Generator, Iterable
from dataclasses import asdict, fields
from pathlib import Path

from vision.errors import InputError
from vision.frame import Camera, DepthFrame
from vision.io import images
from vision.io.folder_or_zip import Files, open_files
from vision.io.limits import check_camera
from vision.io.source import Source

_NUMBERED = re.compile(r"(depth|colou?r)/[^/\d]*(\d{1,18})\.(?:png|jpe?g)")


class FolderSource(Source):
    def __init__(self, path: Path, colour: bool) -> None:
        super().__init__()
        self._path, self._colour = path, colour
        with open_files(path) as files:
            if "camera.json" not in files.names:
                raise InputError("there is no camera.json in it, so it is not a frame folder")
            self._camera, self._fps = files.parse("camera.json", _parse_camera)
            self._depths = _numbered(files, "depth")
            self._colours = _numbered(files, "colo") if colour else {}
        if not self._depths:
            raise InputError("there are no frames in it: expected depth/000000.png and so on")
        if missing := max(self._depths) - min(self._depths) + 1 - len(self._depths):
            self._warn(f"Frames missing from the numbering: {missing}. The others keep their true times.")

    def _frames(self) -> Generator[DepthFrame, None, None]:
        first = min(self._depths)
        with open_files(self._path) as files:
            for done, (number, name) in enumerate(sorted(self._depths.items()), 1):
                depth = files.parse(name, lambda data: images.read_depth(data, self._camera))
                colour = None
                if number in self._colours:
                    try:
                        colour = files.parse(self._colours[number], images.read_colour)
                    except InputError:
                        self._warn("Some colour pictures cannot be read and were left out.")
                self.progress = done / len(self._depths)
                yield DepthFrame((number - first) / self._fps, self._camera, depth, colour)


def _numbered(files: Files, folder_prefix: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for name in files.names:
        if not name.startswith(folder_prefix):
            continue
        if match := _NUMBERED.fullmatch(name):
            if found.setdefault(int(match[2]), name) != name:
                raise InputError(f"{found[int(match[2])]} and {name} have the same frame number")
        elif name.startswith("depth/") and name.endswith(".png"):
            raise InputError(f"{name} is not named by its frame number, like depth/000000.png")
    return found


def _parse_camera(data: bytes) -> tuple[Camera, float]:
    try:
        given = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON: {error}") from error
    numbers = []
    for key in [field.name for field in fields(Camera)] + ["fps"]:
        if not isinstance(given, dict) or key not in given:
            raise InputError(f"{key} is missing")
        if type(given[key]) not in (int, float) or not abs(given[key]) < 1e9:
            raise InputError(f"{key} must be a number, not {json.dumps(given[key])[:40]}")
        numbers.append(float(given[key]))
    width, height, *lens, fps = numbers
    if not 0 < fps <= 1000:
        raise InputError(f"fps must be above 0 and at most 1000, not {fps:g}")
    return check_camera(Camera(int(width), int(height), *lens)), fps


def write_folder(path: str | Path, frames: Iterable[DepthFrame], fps: float) -> None:
    """Write a frame folder. Frames are numbered by their times, so a gap in time is a gap in numbers."""
    path = Path(path)
    (path / "depth").mkdir(parents=True, exist_ok=True)
    last = -1
    for frame in frames:
        if last < 0:
            (path / "camera.json").write_text(json.dumps(asdict(frame.camera) | {"fps": fps}), "utf-8")
        last = max(round(frame.time_s * fps), last + 1)
        images.write_png(path / "depth" / f"{last:06}.png", frame.depth)
        if frame.colour is not None:
            (path / "colour").mkdir(exist_ok=True)
            images.write_png(path / "colour" / f"{last:06}.png", frame.colour)
