"""C3D, through the `c3d` package. It is pure Python, so a damaged upload can raise but not crash a worker."""

import io
import warnings

import c3d
import numpy as np

from vision.errors import InputError
from vision.movement.studies.mocap.capture import Capture, check_markers, check_rate, gather


def is_c3d(data: bytes) -> bool:
    return data[1:2] == b"P" and b"\0" in data[:512]


def parse_c3d(data: bytes) -> Capture:
    try:
        # It warns of every file that has no analogue channels.
        with warnings.catch_warnings(action="ignore"):
            return _read(c3d.Reader(_Forwards(data)), len(data))
    except InputError:
        raise
    except Exception as error:  # It checks a file by assertions, and by whatever fails first.
        raise InputError(f"it is a damaged C3D file ({str(error)[:120] or type(error).__name__})") from error


class _Forwards(io.BytesIO):
    def read(self, size: int | None = -1, /) -> bytes:
        # A negative length in a file's parameters would read all the rest as one of them.
        if size is not None and size < 0:
            raise ValueError("a parameter has no length")
        return super().read(size)


def _read(reader: c3d.Reader, size_bytes: int) -> Capture:
    count, rate_hz = int(reader.point_used), check_rate(float(reader.point_rate))
    check_markers(count)
    # The header's count of frames is not to be trusted with memory.
    positions = np.empty(
        (max(min(int(reader.frame_count), size_bytes // (8 * count)), 0), count, 3), np.float32
    )
    frames = 0
    for row, (_, points, _) in zip(positions, reader.read_frames(copy=False), strict=False):
        row[:] = np.where(points[:, 3:4] < 0, np.nan, points[:, :3])
        frames += 1
    # One parameter holds 255 labels at most.
    lists = filter(None, (reader.get("POINT:LABELS"), reader.get("POINT:LABELS2")))
    names = [str(name) for each in lists for name in np.ravel(each.string_array)] + [""] * count
    unit = reader.get("POINT:UNITS")
    times_s = (max(int(reader.first_frame) - 1, 0) + np.arange(frames)) / rate_hz
    unit_name = unit.string_value.strip(" \0") if unit else ""
    return gather("C3D", names[:count], times_s, positions[:frames], unit_name, reader.frame_count)
