"""The files of a frame folder, read in the same way whether or not it is zipped."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from vision.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**30
MAX_FILES = 1_000_000

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)

T = TypeVar("T")


@dataclass(frozen=True)
class Files:
    """The files of one folder, on disk or in a zip."""

    names: dict[str, str]
    """From each path within the folder, in lower case, to the name that `open` takes."""
    open: Callable[[str], IO[bytes]]

    def parse(self, name: str, parser: Callable[[bytes], T]) -> T:
        """What `parser` makes of a file. Any failure is an InputError that names it."""
        try:
            with self.open(self.names[name]) as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except _ZIP_ERRORS as error:
            raise InputError(f"{name} cannot be read: {error}") from error
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB for one file")
        try:
            return parser(data)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error


def folder_files(path: Path, *patterns: str) -> Files:
    names = [file.relative_to(path).as_posix() for pattern in patterns for file in path.glob(pattern)]
    return Files(_by_lower_case(names), lambda name: (path / name).open("rb"))


@contextmanager
def open_files(path: Path) -> Iterator[Files]:
    """The frame folder at `path`, or in the zip there. A zip is read in place, never extracted."""
    if path.is_dir():
        yield folder_files(path, "*", "*/*")
        return
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS as error:
        raise InputError("the zip is cut short or damaged, or is no zip at all") from error
    with archive:
        _check_archive(archive.infolist())
        yield Files(_below_top_folder(_by_lower_case(archive.namelist())), archive.open)


def _check_archive(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"the zip unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB or {MAX_FILES:,} files"
        )
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("the zip has a password: zip the folder again without one")
    # Python unpacks the other methods without a bound on memory, or not at all.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise InputError("the zip uses an unusual compression: zip the folder again with Deflate")


def _by_lower_case(names: Iterable[str]) -> dict[str, str]:
    # Some Windows tools write backslashes, and macOS adds a hidden "._" twin of each file.
    plain = {name.replace("\\", "/").lower().removeprefix("./"): name for name in names}
    return {key: name for key, name in plain.items() if "/._" not in f"/{key}"}


def _below_top_folder(names: dict[str, str]) -> dict[str, str]:
    tops = [key.removesuffix("camera.json") for key in names if PurePosixPath(key).name == "camera.json"]
    if len(tops) > 1:
        raise InputError(f"the zip holds {len(tops)} frame folders: zip each one by itself")
    top = tops[0] if tops else ""
    return {key.removeprefix(top): name for key, name in names.items() if key.startswith(top)}
