"""Mended copies of RealSense recordings that the SDK refuses whole because their end is missing.

That is how a recorder leaves them when it is killed, and how a broken download leaves them.
"""

import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import IO

import lz4.frame

_BAG_START = b"#ROSBAG V2.0\n"
_BAG_HEADER_BYTES = 4096
_MAX_RECORD_BYTES = 64 * 2**20
# The kinds of record in ROS bag format 2.0.
_MESSAGE, _BAG_HEADER, _INDEX, _CHUNK, _CHUNK_INFO, _CONNECTION = (bytes([op]) for op in range(2, 8))
_U32, _U64 = struct.Struct("<I"), struct.Struct("<Q")
_DAMAGE = (KeyError, ValueError, RuntimeError, struct.error)

Fields = dict[str, bytes]


def is_damaged_bag(path: Path) -> bool:
    """Whether any record or chunk of a .bag is unreadable. This reads the whole file."""
    with path.open("rb") as file:
        file.seek(len(_BAG_START))
        try:
            for _, fields, data in _records(file):
                if fields["op"] == _CHUNK:
                    _unpacked(fields, data)
        except _DAMAGE:
            return True
    return False


def salvage(damaged: Path, mended: Path) -> None:
    """Write all that comes before the damage as a whole recording. That may be nothing."""
    if mended.suffix == ".bag":
        with damaged.open("rb") as source, mended.open("wb") as target:
            if source.read(len(_BAG_START)) == _BAG_START:
                _reindex_bag(source, target)
    else:
        _copy_rows(damaged, mended)


def _copy_rows(damaged: Path, mended: Path) -> None:
    """A .db3 is an SQLite database whose messages are rows in order of time."""
    # Immutable, so that SQLite neither changes the user's file nor puts a journal beside it.
    source = sqlite3.connect(f"{damaged.resolve().as_uri()}?immutable=1", uri=True)
    with closing(source), closing(sqlite3.connect(mended)) as target:
        with suppress(sqlite3.DatabaseError):
            # This makes SQLite read a file that is shorter than its header says.
            source.execute("PRAGMA writable_schema = ON")
            for table in ("topics", "messages"):
                columns = [row[1] for row in source.execute(f"PRAGMA table_info({table})")]
                names = ", ".join(name for name in columns if name.isidentifier())
                target.execute(f"CREATE TABLE {table} ({names.replace('id', 'id INTEGER PRIMARY KEY', 1)})")
                rows = source.execute(f"SELECT {names} FROM {table} NOT INDEXED")
                target.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        target.commit()


def _reindex_bag(source: IO[bytes], target: IO[bytes]) -> None:
    """A .bag is a run of chunks of messages, followed by the index that is missing."""
    target.write(_BAG_START + bytes(_BAG_HEADER_BYTES))
    connections: dict[bytes, bytes] = {}
    chunk_infos = []
    with suppress(*_DAMAGE):
        for _, fields, data in _records(source):
            if fields["op"] == _CHUNK:
                chunk_infos.append(_copy_chunk(fields, data, connections, target))
    index_at = target.tell()
    target.writelines([*connections.values(), *chunk_infos])
    header = {
        "op": _BAG_HEADER,
        "index_pos": _U64.pack(index_at),
        "conn_count": _U32.pack(len(connections)),
        "chunk_count": _U32.pack(len(chunk_infos)),
    }
    target.seek(len(_BAG_START))
    target.write(_record(header, b" " * (_BAG_HEADER_BYTES - len(_record(header, b"")))))


def _copy_chunk(fields: Fields, data: bytes, connections: dict[bytes, bytes], target: IO[bytes]) -> bytes:
    """Write a chunk with the index of its messages, note its connections, and return its summary record."""
    entries: dict[bytes, list[bytes]] = defaultdict(list)
    for offset, inner, inner_data in _records(BytesIO(_unpacked(fields, data))):
        if inner["op"] == _CONNECTION:
            connections[inner["conn"]] = _record(inner, inner_data)
        elif inner["op"] == _MESSAGE:
            entries[inner["conn"]].append(inner["time"] + _U32.pack(offset))
    times = [entry[:8] for each in entries.values() for entry in each]
    in_order = struct.Struct("<II").unpack
    summary = {
        "op": _CHUNK_INFO,
        "ver": _U32.pack(1),
        "chunk_pos": _U64.pack(target.tell()),
        "start_time": min(times, key=in_order),
        "end_time": max(times, key=in_order),
        "count": _U32.pack(len(entries)),
    }
    target.write(_record(fields, data))
    for connection, each in entries.items():
        index = {"op": _INDEX, "ver": _U32.pack(1), "conn": connection, "count": _U32.pack(len(each))}
        target.write(_record(index, b"".join(each)))
    return _record(
        summary, b"".join(connection + _U32.pack(len(each)) for connection, each in entries.items())
    )


def _unpacked(fields: Fields, data: bytes) -> bytes:
    (size,) = _U32.unpack(fields["size"])
    if fields["compression"] != b"none":
        # One byte more than is due, so that the checksum after the last one is reached.
        data = lz4.frame.LZ4FrameDecompressor().decompress(data, min(size + 1, _MAX_RECORD_BYTES))
    if len(data) != size:
        raise ValueError("The chunk is not of its stated size.")
    return data


def _records(file: IO[bytes]) -> Iterator[tuple[int, Fields, bytes]]:
    """The offset, header and data of each record."""
    while True:
        offset = file.tell()
        if (header := _read_sized(file)) is None:
            return
        fields, listed = {}, BytesIO(header)
        while field := _read_sized(listed):
            name, value = field.split(b"=", 1)
            fields[name.decode()] = value
        yield offset, fields, _read_sized(file) or b""


def _read_sized(file: IO[bytes]) -> bytes | None:
    """Bytes that follow their length. None at the end of the file."""
    if not (prefix := file.read(_U32.size)):
        return None
    (size,) = _U32.unpack(prefix)
    if size > _MAX_RECORD_BYTES or len(data := file.read(size)) < size:
        raise ValueError("The record is cut short.")
    return data


def _record(fields: Fields, data: bytes) -> bytes:
    header = b"".join(_sized(name.encode() + b"=" + value) for name, value in fields.items())
    return _sized(header) + _sized(data)


def _sized(data: bytes) -> bytes:
    return _U32.pack(len(data)) + data
