"""What `camit serve`, `web`, `worker` and `migrate` do before Django's models can be imported."""

import argparse
import os
import socket

import django
import psutil

from camit_site.data_dir import data_dir
from camit_site.environment import Environment
from vision.errors import CamitError

EVERY_ADDRESS = "0.0.0.0"


def set_up_django() -> None:
    # Children inherit all of this.
    os.environ["DJANGO_SETTINGS_MODULE"] = "camit_site.settings"
    # Takes and jobs already run side by side; thread pools inside each would only fight for the cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    try:
        data_dir()
        import camit_site.celery  # noqa: F401

        django.setup()
    except OSError as error:
        raise CamitError(f"cannot keep data in {error.filename}: {error.strerror}") from error


def require_shared_services(command: str) -> None:
    given = Environment()
    wanted = {"CAMIT_DATABASE_URL": given.database, "CAMIT_REDIS_URL": given.redis_url}
    if missing := [name for name, value in wanted.items() if not value]:
        raise CamitError(
            f"`camit {command}` is one of several processes, which meet in PostgreSQL and Redis. "
            f"Set {' and '.join(missing)}, or run `camit serve`, which needs neither."
        )


def allow_names_of(host: str) -> list[str]:
    """Let browsers use any name that reaches a site listening on `host`. Returns all that were allowed."""
    names = [*Environment().allowed_hosts, *_names_of(host)]
    os.environ["CAMIT_ALLOWED_HOSTS"] = ",".join(names)
    return names


def _names_of(host: str) -> list[str]:
    if host != EVERY_ADDRESS:
        return [f"[{host}]" if ":" in host else host]
    interfaces = psutil.net_if_addrs().values()
    addresses = [each.address for found in interfaces for each in found if each.family == socket.AF_INET]
    name = socket.gethostname().lower().removesuffix(".local")
    return [*addresses, f"{name}.local", name]


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)
