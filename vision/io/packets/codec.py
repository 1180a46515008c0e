"""One frame as bytes, the same on the wire and on disk. docs/formats.md gives the layout."""

import math
import struct
import zlib
from collections.abc import Callable
from dataclasses import astuple
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import (
    Camera,
    ColourFrame,
    DepthFrame,
    Frame,
    Landmarks,
    Pose,
    Surface,
    TableFrame,
    colour_of,
)
from vision.io import images
from vision.io.limits import MAX_LANDMARK_PX, MAX_VIDEO_SIDE_PX, check_camera, check_time
from vision.io.packets.depth_codec import pack_depth, unpack_depth

MAGIC = b"CAMIT"
VERSION = 1
MAX_PACKET_BYTES = 1_000_000
"""Under the 1 MiB at which Daphne drops a socket without a word."""
HEADER = struct.Struct("<5sBII")
"""Magic, version, length of the whole packet, CRC-32 of all that follows."""

_PART = struct.Struct("<cI")
_TIME, _CAMERA, _DEPTH, _SURFACE, _COLOUR = b"T", b"K", b"D", b"S", b"C"
_VIEW, _LANDMARKS, _POSE = b"V", b"L", b"P"
_POSE_FIELDS = struct.Struct("<16f")
_VIEW_FIELDS = struct.Struct("<HH?")
_LANDMARK_FIELDS = struct.Struct("<131f")
_TIME_FIELDS = struct.Struct("<d")
_CAMERA_FIELDS = struct.Struct("<HH5d")
_SURFACE_FIELDS = struct.Struct("<7d")

_COLOUR_SIDE_PX = 480
_MAX_COLOUR_SIDE_PX = 2048
# 13.8 MB a minute, which leaves room under 15 for savings and for one picture of debt.
_COLOUR_BYTES_PER_S = 230_000
_MAX_SAVINGS_BYTES = 60_000
_QUALITY_RANGE = (35, 85)


class Encoder:
    """Turns the trimmed frames of one recording into packets, and rations their colour."""

    def __init__(self) -> None:
        self._savings_bytes = 0.0
        self._time_s = math.inf

    def encode(self, frame: Frame) -> bytes:
        """Everything but the colour comes back from `decode` exactly."""
        if isinstance(frame, TableFrame) or not frame.trimmed:
            raise ValueError("Only a camera's trimmed frames can be encoded.")
        parts = {_TIME: _TIME_FIELDS.pack(check_time(frame.time_s))}
        parts |= _depth_parts(frame) if isinstance(frame, DepthFrame) else _view_parts(frame)
        if pose := frame.pose:
            parts[_POSE] = _POSE_FIELDS.pack(*pose.palms_m.flat, *pose.shoulders_m.flat, *pose.palms_px.flat)
        if (picture := colour_of(frame)) and (colour := self._rationed(picture, frame.time_s)):
            parts[_COLOUR] = colour
        body = b"".join(_PART.pack(tag, len(data)) + data for tag, data in parts.items())
        return HEADER.pack(MAGIC, VERSION, _check_length(HEADER.size + len(body)), zlib.crc32(body)) + body

    def _rationed(self, picture: Callable[[], NDArray[np.uint8]], time_s: float) -> bytes | None:
        """Time earns bytes and pictures spend them: savings raise the quality, and debt skips a picture."""
        earned = max(time_s - self._time_s, 0) * _COLOUR_BYTES_PER_S
        self._savings_bytes = min(self._savings_bytes + earned, _MAX_SAVINGS_BYTES)
        self._time_s = time_s
        if self._savings_bytes < 0:
            return None
        quality = np.interp(self._savings_bytes, (0, _MAX_SAVINGS_BYTES), _QUALITY_RANGE)
        data = images.jpeg(_shrunk(picture()), round(quality))
        self._savings_bytes -= len(data)
        return data


def _depth_parts(frame: DepthFrame) -> dict[bytes, bytes]:
    camera = check_camera(frame.camera)
    if frame.detail is None or frame.depth.shape != (camera.height, camera.width):
        raise ValueError("The frame's depth is not the size of its camera.")
    parts = {_CAMERA: _CAMERA_FIELDS.pack(*astuple(camera)), _DEPTH: pack_depth(frame.depth, frame.detail)}
    if surface := frame.surface:
        parts[_SURFACE] = _SURFACE_FIELDS.pack(*surface.up, *surface.forward, surface.camera_height_mm)
    return parts


def _view_parts(frame: ColourFrame) -> dict[bytes, bytes]:
    parts = {_VIEW: _VIEW_FIELDS.pack(*frame.size, frame.trimmed)}
    if found := frame.landmarks:
        parts[_LANDMARKS] = _LANDMARK_FIELDS.pack(
            *found.joints_px.flat, *found.elbows_px.flat, found.brightness
        )
    return parts


def decode(packet: bytes, *, colour: bool = True) -> Frame:
    """The frame in a packet. `colour=False` saves unpacking a picture that nobody will look at."""
    parts = _parts(packet)
    (time_s,) = _fields(_TIME_FIELDS, parts.get(_TIME), "time")
    if _VIEW in parts:
        return _colour_frame(check_time(time_s), parts)
    camera = check_camera(Camera(*_fields(_CAMERA_FIELDS, parts.get(_CAMERA), "camera")))
    surface = _surface(parts[_SURFACE]) if _SURFACE in parts else None
    picture = _checked_jpeg(parts)
    depth, detail = unpack_depth(parts.get(_DEPTH, b""), camera.width, camera.height)
    rgb = images.read_colour(picture) if colour and picture else None
    return DepthFrame(check_time(time_s), camera, depth, rgb, detail, surface, _pose(parts))


def _colour_frame(time_s: float, parts: dict[bytes, bytes]) -> ColourFrame:
    """A browser sends these untrimmed, with nothing but a picture."""
    width, height, trimmed = _fields(_VIEW_FIELDS, parts[_VIEW], "picture size")
    if not (0 < width <= MAX_VIDEO_SIDE_PX and 0 < height <= MAX_VIDEO_SIDE_PX):
        raise InputError(
            f"a picture of {width}x{height} is outside the limit of {MAX_VIDEO_SIDE_PX} pixels a side"
        )
    landmarks = None
    if _LANDMARKS in parts:
        values = np.array(_fields(_LANDMARK_FIELDS, parts[_LANDMARKS], "landmarks"), np.float32)
        if (np.abs(values) > MAX_LANDMARK_PX).any():
            raise InputError("the packet's landmarks are not in any picture")
        landmarks = Landmarks(
            values[:126].reshape(2, 21, 3), values[126:130].reshape(2, 2), float(values[130])
        )
    jpeg = _checked_jpeg(parts)
    picture = partial(images.read_colour, jpeg) if jpeg else None
    return ColourFrame(time_s, (width, height), picture, trimmed, landmarks, _pose(parts))


def _pose(parts: dict[bytes, bytes]) -> Pose | None:
    if _POSE not in parts:
        return None
    values = np.array(_fields(_POSE_FIELDS, parts[_POSE], "pose"), np.float32)
    if (np.abs(values) > MAX_LANDMARK_PX).any():
        raise InputError("the packet's pose is not in any picture")
    return Pose(values[:6].reshape(2, 3), values[6:12].reshape(2, 3), values[12:].reshape(2, 2))


def colour_jpeg(packet: bytes) -> bytes | None:
    """The packet's colour picture as it is stored, if it has one."""
    return _checked_jpeg(_parts(packet))


def packet_length(header: bytes) -> int:
    """The length of the packet that starts with these `HEADER.size` bytes."""
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise InputError("the data is not a CAMIT packet")
    if len(header) < HEADER.size:
        raise InputError("the packet is cut short")
    _, version, length, _ = HEADER.unpack_from(header)
    if version != VERSION:
        raise InputError(f"the packet has format version {version}, and this CAMIT reads version {VERSION}")
    return _check_length(length)


def check_packet(packet: bytes) -> bytes:
    """The same packet, if it is whole and unaltered. Far cheaper than decoding it."""
    length = packet_length(packet)
    if len(packet) != length:
        raise InputError("the packet is cut short" if len(packet) < length else "the packet is overlong")
    if zlib.crc32(packet[HEADER.size :]) != HEADER.unpack_from(packet)[-1]:
        raise InputError("the packet is damaged: its checksum is wrong")
    return packet


def _check_length(length: int) -> int:
    if not HEADER.size <= length <= MAX_PACKET_BYTES:
        raise InputError(f"a packet of {length:,} bytes is outside the limit of {MAX_PACKET_BYTES:,}")
    return length


def _parts(packet: bytes) -> dict[bytes, bytes]:
    """Parts by tag. Unknown ones are carried along unread, so that new kinds need no new version."""
    check_packet(packet)
    parts, at = {}, HEADER.size
    while at + _PART.size <= len(packet):
        tag, length = _PART.unpack_from(packet, at)
        if tag in parts:
            raise InputError("the packet holds the same part twice")
        at += _PART.size + length
        parts[tag] = packet[at - length : at]
    if at != len(packet):
        raise InputError("the packet's parts do not add up to its length")
    return parts


def _fields(layout: struct.Struct, data: bytes | None, name: str) -> tuple:
    if data is None or len(data) != layout.size:
        raise InputError(f"the packet's {name} is missing or damaged")
    return layout.unpack(data)


def _surface(data: bytes) -> Surface:
    values = _fields(_SURFACE_FIELDS, data, "surface")
    up, forward, height_mm = values[:3], values[3:6], values[6]
    if not (all(abs(math.hypot(*way) - 1) < 0.01 for way in (up, forward)) and abs(height_mm) < 1e7):
        raise InputError("the packet's surface is not a real one")
    return Surface(up, forward, height_mm)


def _checked_jpeg(parts: dict[bytes, bytes]) -> bytes | None:
    if _COLOUR not in parts:
        return None
    with images.opened(parts[_COLOUR], ("JPEG",), _MAX_COLOUR_SIDE_PX):
        return parts[_COLOUR]


def _shrunk(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    height, width = rgb.shape[:2]
    scale = _COLOUR_SIDE_PX / max(height, width)
    if scale >= 1:
        return rgb
    # Averaging over areas takes several times longer, and only a strong reduction needs it.
    method = cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA
    size = (math.ceil(width * scale - 0.01), math.ceil(height * scale - 0.01))
    return np.asarray(cv2.resize(rgb, size, interpolation=method), np.uint8)
