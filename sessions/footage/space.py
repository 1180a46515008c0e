"""How much room the disk has left."""

import errno
import shutil
from dataclasses import dataclass

from django.conf import settings

from vision.errors import CamitError

RESERVE_BYTES = 250 * 10**6
"""Live takes stop short of this, so that the database still has room."""
UPLOAD_RESERVE_BYTES = 2 * RESERVE_BYTES

_LOW_BYTES, _LOW_SHARE, _PLENTY_BYTES = 5 * 10**9, 0.05, 100 * 10**9


@dataclass(frozen=True)
class Disk:
    free_bytes: int
    total_bytes: int

    @property
    def is_full(self) -> bool:
        return self.free_bytes < RESERVE_BYTES

    @property
    def is_low(self) -> bool:
        """5 GB is some two hours of depth takes."""
        return self.free_bytes < max(_LOW_BYTES, min(_LOW_SHARE * self.total_bytes, _PLENTY_BYTES))


def disk() -> Disk:
    """With media in a bucket, this is the disk of the web process's cache."""
    usage = shutil.disk_usage(settings.MEDIA_DIR)
    return Disk(usage.free, usage.total)


def require_room() -> None:
    """For a live take, to which a full disk is one more reason why a write fails."""
    if disk().is_full:
        raise OSError(errno.ENOSPC, "the disk is full")


def require_room_for(upload_bytes: int) -> None:
    # On its way to a bucket, a file is here only a chunk at a time.
    needed = 0 if settings.MEDIA_IN_BUCKET else upload_bytes
    if disk().free_bytes < needed + UPLOAD_RESERVE_BYTES:
        raise CamitError("The site's disk has no room for this file.")
