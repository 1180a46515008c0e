import io
import math
import struct
import time
import zlib
from dataclasses import replace

import cv2
import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.vision.io.samples import raw_frame, trimmed, trimmed_frame
from vision.errors import InputError
from vision.io.packets.codec import HEADER, MAGIC, MAX_PACKET_BYTES, Encoder, colour_jpeg, decode

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def sealed(body, version=1):
    return HEADER.pack(MAGIC, version, HEADER.size + len(body), zlib.crc32(body)) + body


def part(tag, data):
    return tag + struct.pack("<I", len(data)) + data


def body_of(frame):
    return Encoder().encode(frame)[HEADER.size :]


def with_part(tag, data):
    """A packet whose checksum is right, with one part swapped."""
    body, parts = body_of(trimmed_frame()), {}
    while body:
        end = 5 + struct.unpack_from("<I", body, 1)[0]
        parts[body[:1]], body = body[5:end], body[end:]
    parts[tag] = data(parts[tag]) if callable(data) else data
    return sealed(b"".join(part(*item) for item in parts.items()))


@seeded
@given(
    shape=st.tuples(st.integers(1, 40), st.integers(1, 40)),
    block_px=st.integers(1, 9),
    step=st.sampled_from([1, 2, 16, 65535]),
    spread=st.sampled_from([1, 5, 130, 65535]),
    holes=st.sampled_from([0, 0.2, 1]),
    exact_share=st.sampled_from([0, 0.5, 1]),
    time_s=st.floats(0, 86400),
    seed=st.integers(0, 999),
)
def test_any_trimmed_frame_comes_back_exactly(
    shape, block_px, step, spread, holes, exact_share, time_s, seed
):
    rng = np.random.default_rng(seed)
    depth = (65535 - rng.integers(0, spread, shape, endpoint=True)) * (rng.random(shape) >= holes)
    exact = rng.random([math.ceil(side / block_px) for side in shape]) < exact_share
    frame = trimmed(depth, exact, block_px, step, time_s)
    back = decode(Encoder().encode(frame))
    assert back.depth.dtype == np.uint16
    assert back.depth.flags.c_contiguous
    np.testing.assert_array_equal(back.depth, frame.depth)
    np.testing.assert_array_equal(back.detail.exact, exact)
    assert (back.detail.block_px, back.detail.step) == (block_px, step)
    assert (back.time_s, back.camera, back.surface, back.colour) == (
        time_s,
        frame.camera,
        frame.surface,
        None,
    )


def test_a_frame_without_a_surface_stays_without():
    assert decode(Encoder().encode(replace(trimmed_frame(), surface=None))).surface is None


def test_depth_that_would_not_come_back_is_refused():
    with pytest.raises(ValueError, match="trimmed"):
        Encoder().encode(raw_frame())
    frame = trimmed_frame()
    frame.depth[47, 63] += 2
    with pytest.raises(ValueError, match="coarse block"):
        Encoder().encode(frame)


def test_a_noisy_frame_fits_the_depth_budget():
    rng = np.random.default_rng(0)
    depth = np.rint(np.linspace(650, 800, 480)[:, None] + rng.normal(0, 1.5, (480, 640)))
    exact = np.zeros((120, 160), bool)
    exact[30:80, 50:100] = True
    assert len(Encoder().encode(trimmed(depth, exact))) < 22_000


def test_colour_comes_back_or_is_skipped_on_request():
    packet = Encoder().encode(trimmed_frame(colour=np.full((720, 1280, 3), (200, 90, 30), np.uint8)))
    assert decode(packet).colour.shape == (270, 480, 3)
    np.testing.assert_allclose(decode(packet).colour[100, 100], (200, 90, 30), atol=8)
    assert decode(packet, colour=False).colour is None
    assert Image.open(io.BytesIO(colour_jpeg(packet))).size == (480, 270)
    assert colour_jpeg(Encoder().encode(trimmed_frame())) is None


@pytest.mark.parametrize(("fps", "blur_px"), [(30, 1), (30, 9), (90, 1), (6, 1), (30, 61)])
def test_colour_keeps_to_its_budget_and_keeps_coming(fps, blur_px):
    noise = np.random.default_rng(0).integers(0, 256, (360, 480, 3), np.uint8)
    frame, encoder, seconds = trimmed_frame(colour=cv2.blur(noise, (blur_px, blur_px))), Encoder(), 5
    pictures = [colour_jpeg(encoder.encode(replace(frame, time_s=i / fps))) for i in range(seconds * fps)]
    assert sum(len(each) for each in pictures if each) * 60 / seconds < 15e6
    assert all(any(pictures[second * fps : (second + 1) * fps]) for second in range(seconds))


def test_an_unknown_part_is_passed_over():
    assert decode(sealed(body_of(trimmed_frame(3)) + part(b"A", b"sound"))).time_s == 0.1


def huge_jpeg():
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "JPEG")
    return file.getvalue().replace(b"\x08\x00\x08\x00\x08", b"\x08\xff\x00\xff\x00")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "cut short"),
        (lambda: b"GET / HTTP/1.1\r\n", "not a CAMIT packet"),
        (lambda: sealed(body_of(trimmed_frame()))[:-1], "cut short"),
        (lambda: sealed(body_of(trimmed_frame())) + b"!", "overlong"),
        (lambda: sealed(body_of(trimmed_frame()))[:-1] + b"!", "checksum"),
        (lambda: sealed(body_of(trimmed_frame()), version=2), "version 2"),
        (lambda: sealed(bytes(MAX_PACKET_BYTES)), "limit"),
        (lambda: sealed(bytes(MAX_PACKET_BYTES // 2)), "twice"),
        (lambda: sealed(b""), "time is missing"),
        (lambda: with_part(b"T", struct.pack("<d", math.nan)), "limit"),
        (lambda: with_part(b"K", lambda old: b"\xff" * 4 + old[4:]), "65535x65535"),
        (lambda: with_part(b"K", lambda old: old[:4] + bytes(8) + old[12:]), "focal lengths"),
        (lambda: with_part(b"S", bytes(56)), "surface"),
        (lambda: with_part(b"D", lambda old: old[:92] + zstandard.compress(bytes(10**7))), "depth"),
        (lambda: with_part(b"C", b"<svg>"), "not JPEG"),
        (lambda: with_part(b"C", huge_jpeg()), "over the limit"),
    ],
)
def test_a_bad_packet_is_refused_quickly_with_its_cause(make, cause):
    packet, started = make(), time.process_time()
    with pytest.raises(InputError, match=cause):
        decode(packet, colour=False)
    assert time.process_time() - started < 0.5


def test_a_frame_too_large_to_send_is_refused():
    noise = np.random.default_rng(0).integers(1, 65536, (720, 1280))
    with pytest.raises(InputError, match="limit"):
        Encoder().encode(trimmed(noise, np.ones((180, 320), bool)))


@settings(seeded, max_examples=600)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=3))
def test_altered_contents_under_a_right_checksum_give_a_sound_frame_or_a_clear_error(changes):
    body = bytearray(body_of(trimmed_frame(colour=raw_frame(colour=True).colour)))
    for at, value in changes:
        body[at % len(body)] = value
    try:
        frame = decode(sealed(bytes(body)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert frame.depth.shape == (frame.camera.height, frame.camera.width)
