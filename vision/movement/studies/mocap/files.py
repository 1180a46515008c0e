"""Any motion capture file, known by what it holds and not by its name."""

import re
from pathlib import Path

from vision.errors import InputError
from vision.movement.studies.mocap.c3d_file import is_c3d, parse_c3d
from vision.movement.studies.mocap.capture import MAX_CAPTURE_BYTES, Capture
from vision.movement.studies.mocap.plain_table import parse_plain
from vision.movement.studies.mocap.text_files import Export, parse_qualisys, parse_trc, parse_vicon

_HEAD_BYTES = 65536
_START = rb'(?:^|(?<=[\r\n]))(?:\xef\xbb\xbf)? *"?'
_SEPARATOR = rb'"? *([,;\t|])'
_TRC = re.compile(_START + rb"PathFileType" + _SEPARATOR, re.IGNORECASE)
_QUALISYS = re.compile(_START + rb"NO_OF_FRAMES" + _SEPARATOR, re.IGNORECASE)
# Its section may follow megabytes of force plates. The separator is that of the row of axes.
_VICON = re.compile(rb'Trajectories"?[,;|"\s]+\d(?s:.{1,65536}?)[\r\n] *"?Frame' + _SEPARATOR)


def read_capture(path: Path) -> Capture:
    if path.stat().st_size > MAX_CAPTURE_BYTES:
        raise InputError(f"it is over the limit of {MAX_CAPTURE_BYTES >> 20} MB: export fewer markers")
    with path.open("rb") as file:
        return parse_capture(file.read(MAX_CAPTURE_BYTES))


def parse_capture(data: bytes) -> Capture:
    if is_c3d(data):
        return parse_c3d(data)
    for pattern, parse in ((_TRC, parse_trc), (_QUALISYS, parse_qualisys)):
        if match := pattern.search(data[:_HEAD_BYTES]):
            return parse(Export(data, match.start(), match[1].decode()))
    start = data.rfind(b"Trajectories")
    if start >= 0 and (match := _VICON.match(data, start)):
        line_start = max(data.rfind(b"\n", 0, start), data.rfind(b"\r", 0, start)) + 1
        return parse_vicon(Export(data, line_start, match[1].decode()))
    return parse_plain(data)
