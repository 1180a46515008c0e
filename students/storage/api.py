"""All that the site knows of storage. With a media folder, all but `folder_of` and `remove` do nothing."""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models, transaction

if TYPE_CHECKING:
    from students.storage.visit import Visit, Whereabouts

log = logging.getLogger(__name__)

FOLLOW_EVERY_S = 1.0

current: ContextVar["Visit | None"] = ContextVar("visit", default=None)


def folder_of(shelf: str, owner: models.Model) -> Path:
    """`shelf` is "takes" or "students"."""
    return folder_named(f"{shelf}/{owner.pk}", type(owner)._base_manager.filter(pk=owner.pk).exists)


def folder_named(name: str, is_wanted: Callable[[], bool] = lambda: True) -> Path:
    if not settings.MEDIA_IN_BUCKET:
        return settings.MEDIA_DIR / name
    under_way = current.get()
    assert under_way, "with media in a bucket, files can be reached only inside `storage.api.visit()`"
    return under_way.folder(name, is_wanted)


def folders_on(shelf: str) -> list[str]:
    """The names of all that is there, whether or not a row owns it."""
    if not settings.MEDIA_IN_BUCKET:
        return sorted(path.name for path in (settings.MEDIA_DIR / shelf).glob("*"))
    from students.storage import bucket

    return bucket.folders_in(shelf)


@contextmanager
def visit() -> Iterator[None]:
    """Encloses whatever uses a folder. Requests, sockets and runs each have one already."""
    if not settings.MEDIA_IN_BUCKET:
        yield
        return
    from students.storage.visit import Visit

    save()
    token = current.set(new := Visit())
    try:
        yield
    finally:
        current.reset(token)
        look_again()
        try:
            new.settle()
        finally:
            new.close()


def save() -> None:
    """Let other machines see what was written. Call it before a row that tells of it is committed."""
    if under_way := current.get():
        under_way.send_changes()
        transaction.on_commit(under_way.send_deletions, robust=True)


def look_again() -> None:
    """From the next use of a `folder` on, see what other machines have saved."""
    if under_way := current.get():
        under_way.look_again()


def leave(folder: Path) -> None:
    """Save all, and drop this machine's copies of the folder. For a socket, whose visit may last for days."""
    if found := _whereabouts(folder):
        found.visit.settle()
        found.visit.forget(found.name)


def remove(shelf: str, owner_id: object) -> None:
    """Delete a folder, once its row has gone."""
    name = f"{shelf}/{owner_id}"
    if not settings.MEDIA_IN_BUCKET:
        return shutil.rmtree(settings.MEDIA_DIR / name, ignore_errors=True)
    from students.storage import bucket, cache

    if under_way := current.get():
        under_way.forget(name)
    cache.forget(name)
    bucket.delete_folder(name)


def read(path: Path, start: int, end: int) -> bytes:
    """A stretch of a file, without waiting for the rest of it."""
    found = _whereabouts(path)
    with (found and found.mirror.reader(found.name)) or path.open("rb") as file:
        file.seek(start)
        return file.read(end - start)


@contextmanager
def following(path: Path, size: Callable[[], int]) -> Iterator[None]:
    """Keep saving a file that is open to append, from a thread, so that no frame waits for the network."""
    if not (found := _whereabouts(path)):
        yield
        return
    mirror, name, over = found.mirror, found.name, threading.Event()

    def follow() -> None:
        while not over.wait(FOLLOW_EVERY_S):
            try:
                mirror.send_growth(name, size())
            except OSError as error:
                log.warning("%s is not yet saved: %s", name, error)

    mirror.send_growth(name, size())
    (thread := threading.Thread(target=follow, name="following", daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()
        mirror.send_growth(name, size())


def start_upkeep() -> None:
    if settings.MEDIA_IN_BUCKET:
        from students.storage import upkeep

        upkeep.start()


def _whereabouts(path: Path) -> "Whereabouts | None":
    if not settings.MEDIA_IN_BUCKET:
        return None
    from students.storage.visit import whereabouts

    return whereabouts(path)
