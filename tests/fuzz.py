"""Spoils sound files at random, and hands them to our parsers: `python -m tests.fuzz [ROUNDS [PARSER…]]`.

Each must give a result or a CamitError, within a cap on memory. Checksums and zip structure are mended after
the spoiling, or little would get past them. What it finds is kept in test_fuzz.py.
"""

import io
import json
import random
import re
import sys
import tempfile
import time
import warnings
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from tests import mocap_files
from tests.vision.io.samples import camera, raw_frame, trimmed_frame
from vision.catalog import ANALYSES
from vision.errors import CamitError
from vision.frame import ColourFrame, Landmarks, Pose
from vision.io.drawing.shading import picture
from vision.io.elan.reader import parse_eaf
from vision.io.elan.writer import write_eaf
from vision.io.formats import open_source
from vision.io.labels import parse_spans
from vision.io.packets import codec
from vision.io.tables.landmarks import COLUMNS, parse_landmarks
from vision.io.tables.series import parse_series
from vision.movement.studies.mocap.files import parse_capture
from vision.results import Span
from vision.simulate import behaviour
from vision.simulate.conducting import paths as conducting

WORDS = [
    b"",
    b"-1",
    b"0",
    b"1e308",
    b"nan",
    b"inf",
    b"9" * 30,
    b"2147483648",
    b"null",
    b"[]",
    b'"',
    b"\n",
    b"\0",
]
WORDS += [
    b"\r",
    b",",
    b";",
    b"\t",
    b"\xff\xff\xff\xff",
    b"\x00\x00\xc0\x7f",
    b"\xff\x7f",
    "²٣".encode(),
    b"<U1",
]
SPANS = [Span(0, 1.5, "left", "correct"), Span(2, 3, "right", "low, wrists")]


def spoilt(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        # Headers decide the most, so the start is hit most often.
        at = int(len(data) * rng.random() ** rng.choice([1, 4]))
        word, length = rng.choice(WORDS), rng.choice([1, 2, 8, 64])
        match rng.randrange(6):
            case 0:
                data[at : at + 1] = rng.randbytes(1)
            case 1:
                data[at : at + len(word)] = word
            case 2:
                data[at:at] = data[at : at + length] if rng.random() < 0.5 else word
            case 3:
                del data[at : None if rng.random() < 0.2 else at + length]
            case _ if number := re.compile(rb"[\d.]+").search(bytes(data), at):
                data[slice(*number.span())] = word
    return bytes(data)


def spoilt_packet(packet, rng):
    body = spoilt(packet[codec.HEADER.size :], rng)
    return codec.HEADER.pack(codec.MAGIC, 1, codec.HEADER.size + len(body), zlib.crc32(body)) + body


def spoilt_zip(data, rng):
    if rng.random() < 0.3:
        return spoilt(data[::-1], rng)[::-1]
    with zipfile.ZipFile(io.BytesIO(data)) as sound:
        entries = {name: sound.read(name) for name in sound.namelist()}
    name = rng.choice(sorted(entries))
    return zipped(entries | {name: spoilt(entries[name], rng)})


def zipped(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return file.getvalue()


def written(write):
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / "sample")
        return path.read_bytes()


def from_file(suffix, read):
    def parse(data):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / f"file{suffix}").write_bytes(data)
            read(path)

    return parse


def sound_packets():
    rgb, ones = raw_frame(colour=True).colour, np.ones((2, 21, 3), np.float32)
    seen = {"landmarks": Landmarks(ones, ones[0, :2, :2], 0.5), "pose": Pose.unseen()}
    frames = [replace(trimmed_frame(0, colour=rgb), pose=Pose.unseen()), trimmed_frame(1)]
    return [
        codec.Encoder().encode(each) for each in (*frames, ColourFrame(0.1, (64, 48), rgb.view, True, **seen))
    ]


def frame_folder():
    depth = {f"depth/{n:06}.png": cv2.imencode(".png", raw_frame(n).depth)[1].tobytes() for n in range(2)}
    colour = {"colour/000000.jpg": cv2.imencode(".jpg", raw_frame(colour=True).colour)[1].tobytes()}
    return [zipped({"camera.json": json.dumps(asdict(camera()) | {"fps": 30})} | depth | colour)]


def landmarks():
    rows = [["time_s", *COLUMNS["right"]], *([time_s, *range(100, 163)] for time_s in (0, 0.5))]
    return ["\n".join(",".join(map(str, row)) for row in rows).encode()]


def captures():
    paths = np.random.default_rng(0).uniform(-900, 900, (2, 4, 3))
    forms = (mocap_files.qualisys, mocap_files.vicon, mocap_files.trc, mocap_files.plain, mocap_files.binary)
    return [form(["Head", "Hand"], paths, 100) for form in forms]


@cache
def lesson(kind):
    """Frames to teach a model on and to use it on, and their labels."""
    if kind == "posture":
        from tests.vision.posture.test_webcam import frames

        labels = ["correct", "low_wrists"]
        return list(frames(labels, 1, 0, None)), [
            Span(n, n + 1, "right", each) for n, each in enumerate(labels)
        ]
    if kind == "conducting":
        take = conducting.perform(0, [conducting.Passage(5, "3/4", 120)])
        return [take.table()], take.bars
    script = behaviour.script("ab", rounds=2, seconds=3)
    return [behaviour.series(script)[0]], behaviour.spans_of(script)[:1]


def models(kind):
    def sound():
        teaching = ANALYSES[kind].teaching
        return [written(lambda path: teaching.train([teaching.examples(*lesson(kind))], path))]

    def use(path):
        analyser = ANALYSES[kind].analyser(model=path)
        for frame in lesson(kind)[0][:5]:
            analyser.feed(frame)
        analyser.finish()

    return sound, spoilt_zip, from_file(".npz", use)


def show(path):
    return [picture(frame) for frame in open_source(path)]


PARSERS = {
    "packet": (sound_packets, spoilt_packet, lambda data: picture(codec.decode(data))),
    "recording": (lambda: [b"".join(sound_packets())], spoilt, from_file(".camit", show)),
    "frame_folder": (frame_folder, spoilt_zip, from_file(".zip", show)),
    "series": (
        lambda: [b"time_s,x,y,note\n0,1.5,2,a\n1,,3e2,b\n", b"Time (s);x\n0,5;1,250\n"],
        spoilt,
        parse_series,
    ),
    "labels": (
        lambda: [b'start_s,end_s,track,label,confidence\n0,1.5,left,"a, b",0.5\n'],
        spoilt,
        parse_spans,
    ),
    "landmarks": (landmarks, spoilt, parse_landmarks),
    "motion_capture": (captures, spoilt, parse_capture),
    "elan": (lambda: [written(lambda path: write_eaf(path, SPANS, ["a.mp4"]))], spoilt, parse_eaf),
    **{f"{kind}_model": models(kind) for kind in ("posture", "conducting", "behaviour")},
}


@cache
def samples(parser):
    return PARSERS[parser][0]()


def is_accepted(parser, seed):
    """Anything but a CamitError is a finding."""
    rng, (_, spoil, parse) = random.Random(seed), PARSERS[parser]
    data = spoil(rng.choice(samples(parser)), rng)
    with suppress(CamitError), warnings.catch_warnings(action="ignore"):
        parse(data)
        return True
    return False


def main(rounds="1000", *parsers):
    import resource
    import traceback

    resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
    findings = {}
    for parser in parsers or PARSERS:
        samples(parser)
        accepted, slowest_s = 0, 0
        for seed in range(int(rounds)):
            start_s = time.process_time()
            try:
                accepted += is_accepted(parser, seed)
            except Exception as error:
                ours = [
                    each for each in traceback.extract_tb(error.__traceback__) if "vision" in each.filename
                ]
                place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else ""
                if findings.setdefault((parser, type(error), place), seed) == seed:
                    print(f"{parser} {seed}: {place} {error!r:.150}", flush=True)
            slowest_s = max(slowest_s, time.process_time() - start_s)
        print(f"{parser}: {accepted} of {rounds} accepted; the slowest took {slowest_s:.2f} s", flush=True)
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
