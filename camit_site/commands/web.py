"""`camit web`: one web process of several."""

import argparse

from camit_site.server import start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=start.port, default=8000, help="0 takes any free one (%(default)s)")


def run(args: argparse.Namespace) -> int:
    start.require_shared_services("web")
    start.allow_names_of(args.host)
    start.set_up_django()
    from camit_site.server.site import serve_pages

    serve_pages(args.host, args.port)
    return 0
