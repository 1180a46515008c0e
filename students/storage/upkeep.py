"""Keeps a machine's cache within bounds, and clears up after the visits of processes that were killed."""

import logging
import shutil
import threading
import time
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from students.storage import bucket, cache
from students.storage.visit import PREFIX

log = logging.getLogger(__name__)

_EVERY_S = 60
_JUST_BEGUN_S = 2


def start() -> None:
    threading.Thread(target=_for_ever, name="upkeep", daemon=True).start()


def tidy() -> None:
    cache.trim()
    for root in (settings.DATA_DIR / "visits").glob(f"{PREFIX}*"):
        try:
            if root.stat().st_mtime < time.time() - _JUST_BEGUN_S:
                with FileLock(root / "alive.lock", timeout=0):
                    _rescue(root)
                    shutil.rmtree(root, ignore_errors=True)
        except (Timeout, FileNotFoundError):
            continue


def _rescue(root: Path) -> None:
    """What the bucket lacks of a live take, which a browser's camera cannot send again."""
    for path in root.glob("takes/*/recording.camit"):
        name, size = str(path.relative_to(root)), path.stat().st_size
        stored = bucket.listing(str(path.parent.relative_to(root))).get(name)
        if stored and not stored.is_whole and stored.size < size:
            bucket.append(name, path, stored.size, size)


def _for_ever() -> None:
    while True:
        try:
            tidy()
        except OSError as error:
            log.warning("The cache was not tidied: %s", error)
        time.sleep(_EVERY_S)
