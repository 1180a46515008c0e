"""`camit agent`: stream a camera, or a recording played as one, to a site."""

import argparse
import logging
import signal
import socket
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from camit_site.data_dir import data_dir
from camit_site.demo.pianist import simulated_pianist
from vision.capture.agent import Agent
from vision.capture.feed import Feed, played
from vision.capture.pairing import Pairing, pair
from vision.capture.realsense import camera_frames
from vision.catalog import ANALYSES
from vision.errors import CamitError, InputError
from vision.frame import Frame
from vision.io.sources import open_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pair", metavar="CODE", help="the code from the site's Cameras page; needed once")
    parser.add_argument(
        "--site", metavar="URL", default="http://127.0.0.1:8000", help="the site to pair with (%(default)s)"
    )
    parser.add_argument("--name", default=socket.gethostname(), help="what the site calls this camera")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--play", metavar="RECORDING", type=Path, help="play this in real time, as the camera"
    )
    instead.add_argument("--simulate", action="store_true", help="stream a simulated pianist")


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
        pair(args.site, args.pair, args.name).save(pairing_path)
        print("Paired. From now on `camit agent` needs no code.", flush=True)
    pairing = Pairing.load(pairing_path)
    feed = _feed(args)
    posture = ANALYSES["posture"]
    posture.warm_up()
    Agent(pairing, feed, posture.trimmer, folder / "spool").run()


def _feed(args: argparse.Namespace) -> Feed:
    if args.simulate:
        return simulated_pianist()
    if args.play:
        feed = played(lambda: _frames_of(args.play))
        # A file that cannot be played will not mend itself, so say so now.
        _try(feed)
        return feed
    feed = Feed(camera_frames)
    try:
        _try(feed)
    except CamitError as error:
        logging.warning("%s\nThe agent will look again whenever the Play page is open.", error)
    return feed


def _try(feed: Feed) -> None:
    with closing(feed.frames()) as frames:
        next(frames)


def _frames_of(path: Path) -> Iterator[Frame]:
    try:
        yield from open_source(path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
