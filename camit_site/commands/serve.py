"""`camit serve`: the site and its workers, with no other service."""

import argparse
import os

from filelock import FileLock, Timeout

from camit_site.data_dir import data_dir
from camit_site.server import certificate, start
from vision.errors import CamitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="add a simulated studio with all four analyses")
    parser.add_argument("--host", help="the address to listen on (127.0.0.1, or every one with --https)")
    parser.add_argument("--port", type=start.port, default=8000, help="0 takes any free one (%(default)s)")
    parser.add_argument(
        "--https",
        metavar="PORT",
        type=start.port,
        nargs="?",
        const=8443,
        help="serve a home or studio network over HTTPS (on port %(const)s), with the site's own certificate",
    )


def run(args: argparse.Namespace) -> int:
    host = args.host or ("127.0.0.1" if args.https is None else start.EVERY_ADDRESS)
    names = start.allow_names_of(host)
    try:
        lock = FileLock(data_dir() / "serve.lock", timeout=0).acquire()
    except Timeout as error:
        raise CamitError(f"another `camit serve` is already using {data_dir()}") from error
    except OSError as error:
        raise CamitError(f"cannot keep data in {error.filename}: {error.strerror}") from error
    with lock:
        if args.https is not None:
            folder = data_dir() / "https"
            if not (names := certificate.issue(folder, names)):
                raise CamitError(f"--https is for a private network, and {host} is not an address on one")
            os.environ["CAMIT_OWN_CERTIFICATE"] = str(folder / certificate.AUTHORITY)
            # What other devices can reach, if there is such a thing.
            shown = min(names, key=lambda name: (name.startswith("127."), not name.startswith("192.168.")))
        else:
            shown = {start.EVERY_ADDRESS: "127.0.0.1", "::": "[::1]"}.get(host, names[-1])
        start.set_up_django()
        from camit_site.server.site import serve

        serve(host, shown, args.port, args.https, args.demo)
    return 0
