"""Lossless packing of a trimmed depth picture.

The coarse blocks become one small picture and the exact blocks stay full size. Each pixel of either is
predicted from its neighbours above and to the left, and the error becomes one byte. The bytes are sorted
into streams by how rough those neighbours are, because zstd gives each stream a code table of its own:
smooth keys then do not pay for the edges of fingers.
"""

import struct

import numpy as np
import zstandard
from numba import njit
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import Detail

Bytes = NDArray[np.uint8]
Depth = NDArray[np.uint16]
Flags = NDArray[np.bool_]

_HOLE, _ESCAPE = 0, 255
_ROUGHNESS_STREAM = np.searchsorted([0, 2, 5, 12, 30, 80], np.arange(82)).astype(np.uint8)
_BESIDE_HOLE, _AMONG_HOLES, _LOW_BYTES, _HIGH_BYTES = 7, 8, 9, 10
_STREAMS = 11
_HEADER = struct.Struct(f"<HH{2 * _STREAMS}I")
# Short matches in noise cost more than the bytes that they replace.
_ZSTD = zstandard.ZstdCompressionParameters.from_level(1, min_match=7, hash_log=6)
_DAMAGED = "the packet's depth is damaged"


def pack_depth(depth: Depth, detail: Detail) -> bytes:
    """Raises ValueError if `depth` is not trimmed as `detail` says, since it could not come back exactly."""
    block_px, exact = detail.block_px, np.ascontiguousarray(detail.exact)
    coarse = depth[::block_px, ::block_px] // np.uint16(detail.step)
    if exact.shape != coarse.shape:
        raise ValueError("The frame's detail does not have one flag for each block.")
    coarse[exact] = 0
    if not _is_trimmed(depth, coarse * np.uint16(detail.step), exact, block_px):
        raise ValueError("A coarse block is not filled with one multiple of the step.")
    streams = _to_streams(coarse, ~exact, 1) + _to_streams(depth, exact, block_px)
    pieces = [np.packbits(exact), *streams]
    packer = zstandard.ZstdCompressor(compression_params=_ZSTD).compressobj(sum(map(len, pieces)))
    packed = [
        packer.compress(piece.data) + packer.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for piece in pieces
    ]
    return b"".join([_HEADER.pack(block_px, detail.step, *map(len, streams)), *packed, packer.flush()])


def unpack_depth(data: bytes, width: int, height: int) -> tuple[Depth, Detail]:
    """The picture, shape (height, width), and its detail. Raises InputError for damaged data."""
    if len(data) < _HEADER.size:
        raise InputError(_DAMAGED)
    block_px, step, *lengths = _HEADER.unpack_from(data)
    # No pixel takes more than three bytes.
    if block_px == 0 or step == 0 or sum(lengths) > 3 * width * height:
        raise InputError(_DAMAGED)
    rows, columns = -(-height // block_px), -(-width // block_px)
    bounds = np.cumsum([-(-rows * columns // 8), *lengths])
    symbols = _inflate(data[_HEADER.size :], int(bounds[-1]))
    exact = np.unpackbits(symbols[: bounds[0]], count=rows * columns).view(np.bool_).reshape(rows, columns)
    coarse = np.zeros((rows, columns), np.uint16)
    if not _from_streams(coarse, ~exact, 1, symbols, bounds[: _STREAMS + 1]):
        raise InputError(_DAMAGED)
    depth = np.empty((height, width), np.uint16)
    _fill_blocks(depth, coarse * np.uint16(step), block_px)
    if not _from_streams(depth, exact, block_px, symbols, bounds[_STREAMS:]):
        raise InputError(_DAMAGED)
    return depth, Detail(block_px, step, exact)


def _inflate(packed: bytes, size: int) -> Bytes:
    try:
        # zstandard allocates whatever size the data claims, so that is checked first.
        if zstandard.frame_content_size(packed) != size:
            raise InputError(_DAMAGED)
        return np.frombuffer(zstandard.decompress(packed), np.uint8)
    except zstandard.ZstdError as error:
        raise InputError(_DAMAGED) from error


def _to_streams(picture: Depth, wanted: Flags, block_px: int) -> list[Bytes]:
    streams = np.empty((_STREAMS, np.count_nonzero(wanted) * block_px**2), np.uint8)
    lengths = _write_symbols(picture, wanted, block_px, streams)
    return [stream[:length] for stream, length in zip(streams, lengths, strict=True)]


@njit(cache=True, nogil=True, inline="always")
def _at(picture: Depth, y: int, x: int) -> int:
    # To numba, `int` alone would leave it unsigned, and differences would wrap round.
    return int(np.int64(picture[y, x]))


@njit(cache=True, nogil=True, inline="always")
def _predict(picture: Depth, y: int, x: int, last: int) -> tuple[int, int]:
    """The likeliest value of a pixel and the stream for its error. `last` is the latest real reading."""
    left = _at(picture, y, x - 1) if x else 0
    up = _at(picture, y - 1, x) if y else 0
    up_left = _at(picture, y - 1, x - 1) if x and y else 0
    up_right = _at(picture, y - 1, x + 1) if y and x + 1 < picture.shape[1] else up
    if left == 0 or up == 0:
        if left or up:
            return left + up, _BESIDE_HOLE
        return up_right or up_left or last, _AMONG_HOLES
    up_left, up_right = up_left or up, up_right or up
    roughness = abs(left - up_left) + abs(up - up_left) + abs(up - up_right)
    stream = _ROUGHNESS_STREAM[min(roughness, len(_ROUGHNESS_STREAM) - 1)]
    return max(min(left, up), min(max(left, up), left + up - up_left)), int(stream)


@njit(cache=True, nogil=True)
def _write_symbols(picture: Depth, wanted: Flags, block_px: int, streams: Bytes) -> NDArray[np.int64]:
    height, width = picture.shape
    lengths = np.zeros(_STREAMS, np.int64)
    last = 0
    for y in range(height):
        row = wanted[y // block_px]
        for block in range(len(row)):
            if not row[block]:
                continue
            for x in range(block * block_px, min((block + 1) * block_px, width)):
                guess, stream = _predict(picture, y, x, last)
                value = _at(picture, y, x)
                symbol = _HOLE
                if value:
                    last, error = value, value - guess
                    symbol = min(((error << 1) ^ (error >> 63)) + 1, _ESCAPE)
                streams[stream, lengths[stream]] = symbol
                lengths[stream] += 1
                if symbol == _ESCAPE:
                    streams[_LOW_BYTES, lengths[_LOW_BYTES]] = value & 255
                    streams[_HIGH_BYTES, lengths[_LOW_BYTES]] = value >> 8
                    lengths[_LOW_BYTES] += 1
    lengths[_HIGH_BYTES] = lengths[_LOW_BYTES]
    return lengths


@njit(cache=True, nogil=True)
def _from_streams(picture: Depth, wanted: Flags, block_px: int, symbols: Bytes, bounds: NDArray) -> bool:
    """Fill in the wanted blocks. False unless that takes exactly the symbols between `bounds`."""
    height, width = picture.shape
    at, ends = bounds[:-1].copy(), bounds[1:]
    last = 0
    for y in range(height):
        row = wanted[y // block_px]
        for block in range(len(row)):
            if not row[block]:
                continue
            for x in range(block * block_px, min((block + 1) * block_px, width)):
                guess, stream = _predict(picture, y, x, last)
                if at[stream] == ends[stream]:
                    return False
                symbol = int(np.int64(symbols[at[stream]]))
                at[stream] += 1
                if symbol == _HOLE:
                    picture[y, x] = 0
                    continue
                if symbol == _ESCAPE:
                    if at[_LOW_BYTES] == ends[_LOW_BYTES] or at[_HIGH_BYTES] == ends[_HIGH_BYTES]:
                        return False
                    last = int(symbols[at[_LOW_BYTES]] + 256 * symbols[at[_HIGH_BYTES]])
                    at[_LOW_BYTES] += 1
                    at[_HIGH_BYTES] += 1
                else:
                    last = guess + (((symbol - 1) >> 1) ^ -((symbol - 1) & 1))
                picture[y, x] = last
    return bool((at == ends).all())


@njit(cache=True, nogil=True)
def _fill_blocks(depth: Depth, coarse: Depth, block_px: int) -> None:
    height, width = depth.shape
    blocks = np.arange(width) // block_px
    for y in range(height):
        row = depth[y]
        if y % block_px:
            above = depth[y - 1]
            for x in range(width):
                row[x] = above[x]
        else:
            values = coarse[y // block_px]
            for x in range(width):
                row[x] = values[blocks[x]]


@njit(cache=True, nogil=True)
def _is_trimmed(depth: Depth, coarse: Depth, exact: Flags, block_px: int) -> bool:
    height, width = depth.shape
    blocks = np.arange(width) // block_px
    expected, checked = np.empty(width, np.uint16), np.empty(width, np.uint16)
    wrong = 0
    for y in range(height):
        if y % block_px == 0:
            for x in range(width):
                expected[x] = coarse[y // block_px, blocks[x]]
                checked[x] = 0 if exact[y // block_px, blocks[x]] else 0xFFFF
        row = depth[y]
        for x in range(width):
            wrong |= (row[x] ^ expected[x]) & checked[x]
    return wrong == 0
