"""Takes on the agent's own disk, each kept until the site says that it has all of it."""

import logging
import threading
from pathlib import Path
from uuid import UUID

from vision.errors import InputError
from vision.io.packets.recording import SUFFIX, RecordingWriter

log = logging.getLogger(__name__)


class SpooledTake:
    """One thread appends while another reads the first `count` packets from `path`."""

    def __init__(self, path: Path) -> None:
        self.id, self.path = path.stem, path
        self.ended = False
        self.problem: str | None = None
        """What ended it, if that was not the student or the end of a recording."""
        self._writer = RecordingWriter(path)
        self._lock = threading.Lock()

    @property
    def count(self) -> int:
        return self._writer.count

    def append(self, packet: bytes) -> None:
        with self._lock:
            if not self.ended:
                self._writer.append(packet)

    def end(self, problem: str | None = None) -> None:
        with self._lock:
            if not self.ended:
                self.problem, self.ended = problem, True
                self._writer.close()


class Spool:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self.takes: list[SpooledTake] = []
        """Oldest first, beginning with those that an earlier agent left undelivered."""
        for path in sorted(folder.glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime):
            try:
                self.takes.append(SpooledTake(path))
                self.takes[-1].end()
            except InputError as error:
                self._keep_aside(path, str(error))

    def begin(self, take_id: str) -> SpooledTake:
        self.takes.append(SpooledTake(self._folder / f"{UUID(take_id)}{SUFFIX}"))
        return self.takes[-1]

    def delivered(self, take: SpooledTake) -> None:
        self.takes.remove(take)
        take.path.unlink()

    def refused(self, take: SpooledTake, reason: str) -> None:
        self.takes.remove(take)
        self._keep_aside(take.path, reason)

    def _keep_aside(self, path: Path, reason: str) -> None:
        aside = self._folder / "undelivered" / path.name
        aside.parent.mkdir(exist_ok=True)
        path.replace(aside)
        log.warning(
            "A take could not be delivered: %s. It is kept as %s, which you can upload.", reason, aside
        )
