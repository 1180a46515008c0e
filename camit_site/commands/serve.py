"""`camit serve`: the site and its worker, with no other service."""

import argparse
import os
import socket

import django
import psutil
from filelock import FileLock, Timeout

from camit_site.data_dir import data_dir
from vision.errors import CamitError

_EVERY_ADDRESS = "0.0.0.0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="add simulated students, takes and a pianist")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=_port, default=8000, help="0 takes any free one (%(default)s)")


def run(args: argparse.Namespace) -> int:
    # The children inherit all of this.
    os.environ["DJANGO_SETTINGS_MODULE"] = "camit_site.settings"
    allowed = [os.environ.get("CAMIT_ALLOWED_HOSTS", ""), *_names_for(args.host)]
    os.environ["CAMIT_ALLOWED_HOSTS"] = ",".join(allowed)
    # Takes and jobs already run side by side; thread pools inside each would only fight for the cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    try:
        lock = FileLock(data_dir() / "serve.lock", timeout=0).acquire()
    except Timeout as error:
        raise CamitError(f"another `camit serve` is already using {data_dir()}") from error
    except OSError as error:
        raise CamitError(f"cannot keep data in {error.filename}: {error.strerror}") from error
    with lock:
        django.setup()
        from camit_site.server.site import serve

        serve(args.host, args.port, args.demo)
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)


def _names_for(host: str) -> list[str]:
    """What browsers may call a site that listens on `host`."""
    if host != _EVERY_ADDRESS:
        return [f"[{host}]" if ":" in host else host]
    interfaces = psutil.net_if_addrs().values()
    addresses = [each.address for found in interfaces for each in found if each.family == socket.AF_INET]
    return [socket.gethostname(), f"{socket.gethostname()}.local", *addresses]
