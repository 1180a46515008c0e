"""`camit agent`: stream a camera, or a recording played as one, to a site."""

import argparse
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from camit_site.data_dir import data_dir
from camit_site.demo.camera import simulated_camera
from vision.analyser import Trimmer
from vision.capture.agent import Agent
from vision.capture.feed import Feed, played
from vision.capture.pairing import Pairing, pair
from vision.capture.ready import always_loaded
from vision.capture.realsense import camera_frames
from vision.capture.webcam import webcam_frames
from vision.catalog import ANALYSES, warm_trimmer, warm_up
from vision.errors import CamitError, InputError
from vision.frame import ColourFrame, Frame
from vision.io.formats import open_source
from vision.landmarks.weights import weights_ready


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pair", metavar="CODE", help="the code from the site's Cameras page; needed once")
    parser.add_argument(
        "--site", metavar="URL", default="http://127.0.0.1:8000", help="the site to pair with (%(default)s)"
    )
    parser.add_argument(
        "--trust",
        metavar="FINGERPRINT",
        default="",
        help="of a site with its own certificate, from its Cameras page; or a certificate's file",
    )
    parser.add_argument("--name", default=socket.gethostname(), help="what the site calls this camera")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--webcam",
        metavar="N",
        type=_number,
        nargs="?",
        const=0,
        help="use an ordinary camera; 0 is the first",
    )
    instead.add_argument(
        "--play",
        metavar="RECORDING",
        type=Path,
        help="play this recording or video in real time, as the camera",
    )
    instead.add_argument("--simulate", action="store_true", help="stream a simulated pianist or conductor")
    parser.add_argument("--mirrored", action="store_true", help="the webcam or video shows a mirror image")


def _number(text: str) -> int:
    # OpenCV takes 100 and more to name a kind of driver.
    if not (text.isdecimal() and int(text) < 100):
        raise argparse.ArgumentTypeError(f"{text!r} is not a camera's number, from 0 to 99")
    return int(text)


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("vision").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = data_dir() / "agent"
    folder.mkdir(exist_ok=True)
    try:
        with FileLock(folder / "agent.lock", timeout=0), suppress(KeyboardInterrupt):
            _stream(args, folder)
    except Timeout as error:
        raise CamitError(f"another agent is using {folder}. Give this one its own CAMIT_DATA_DIR.") from error
    return 0


def _stream(args: argparse.Namespace, folder: Path) -> None:
    pairing_path = folder / "pairing.json"
    if args.pair:
        pair(args.site, args.pair, args.name, args.trust).save(pairing_path)
        print("Paired. From now on `camit agent` needs no code.", flush=True)
    pairing = Pairing.load(pairing_path)
    feed, in_colour = _feed(args)
    new_trimmer: Callable[[str], Trimmer] = warm_trimmer
    if in_colour:
        if not weights_ready():
            print("Fetching the hand models. This happens once.", flush=True)
        new_trimmer = always_loaded(lambda kind: ANALYSES[kind].trimmer(mirrored=args.mirrored), "posture")
    elif args.mirrored:
        raise CamitError("--mirrored is only for --webcam, or --play of a video")
    else:
        warm_up("posture")
    Agent(pairing, feed, new_trimmer, folder / "spool").run()


def _feed(args: argparse.Namespace) -> tuple[Feed, bool]:
    """The feed, and whether hands have yet to be found in its colour pictures."""
    if args.simulate:
        return simulated_camera(), False
    if args.play:
        feed = played(lambda: _frames_of(args.play))
        # A file that cannot be played will not mend itself, so say so now.
        first = _first_frame(feed)
        if not all(first.size):
            raise InputError(f"{args.play.name}: a landmark table has no pictures to play")
        return feed, isinstance(first, ColourFrame) and not first.trimmed
    feed = Feed(camera_frames) if args.webcam is None else Feed(partial(webcam_frames, args.webcam))
    try:
        _first_frame(feed)
    except CamitError as error:
        logging.warning("%s\nThe agent will look again whenever the Play page is open.", error)
    return feed, args.webcam is not None


def _first_frame(feed: Feed) -> Frame:
    with closing(feed.frames()) as frames:
        return next(frames)


def _frames_of(path: Path) -> Iterator[Frame]:
    try:
        yield from open_source(path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
