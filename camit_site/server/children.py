"""Child processes that are started again if they fail, and never outlive their parent."""

import importlib
import logging
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from camit_site.environment import Environment

log = logging.getLogger(__name__)

_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 1.0, 30.0


@dataclass(frozen=True)
class Child:
    function: str
    """As "module:name": its module can be imported only once the child has set Django up."""
    args: tuple[object, ...] = ()
    background: bool = True
    """Whether it gives way to live takes and pages."""
    after: Callable[[int, bool], None] | None = None
    """Called in the parent with the id of a process that has ended, and whether it crashed."""


class Supervisor:
    def __init__(self) -> None:
        self._context = _context()
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._running: set[BaseProcess] = set()
        self._keepers: list[threading.Thread] = []

    def start(self, child: Child) -> None:
        keeper = threading.Thread(target=self._keep, args=[child], name=child.function, daemon=True)
        keeper.start()
        self._keepers.append(keeper)

    def stop(self) -> None:
        """End every child at once. Their work is made to survive that."""
        with self._lock:
            self._stopping.set()
            for process in self._running:
                process.terminate()
        for keeper in self._keepers:
            keeper.join()

    def _keep(self, child: Child) -> None:
        pause_s = _FIRST_PAUSE_S
        while True:
            process = self._context.Process(target=_main, args=(child.function, child.args, child.background))
            with self._lock:
                if self._stopping.is_set():
                    return
                try:
                    process.start()
                except (OSError, EOFError) as error:
                    # Forks are asked for through a socket in the temporary folder, which may be cleared.
                    log.warning("%s did not start (%s), and will be started afresh", child.function, error)
                    self._context = multiprocessing.get_context("spawn")
                    self._stopping.wait(_FIRST_PAUSE_S)
                    continue
                self._running.add(process)
            process.join()
            with self._lock:
                self._running.remove(process)
            # A service manager signals parent and children together, and the parent may be the slower.
            crashed = process.exitcode != 0 and not self._stopping.wait(_FIRST_PAUSE_S)
            if child.after and process.pid:
                child.after(process.pid, crashed)
            if not crashed:
                return
            log.warning(
                "%s ended with status %s, and will be started again", child.function, process.exitcode
            )
            self._stopping.wait(pause_s - _FIRST_PAUSE_S)
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)


def _context() -> Any:
    """Neither way of starting a child hands down threads or sockets. Only on Linux is a fork safe."""
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    # Children are forks of one process that has imported what they need: they start at once, and share its
    # memory. Unless told, it would look for our packages in the working folder first.
    os.environ |= {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["camit_site.server.preload"])
    return context


def _main(function: str, args: tuple[object, ...], background: bool) -> None:
    # Ctrl+C reaches every process in the terminal; the parent decides what ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if background and Environment().work_gives_way:
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(10)
    importlib.import_module("camit_site.server.preload")
    pkgutil.resolve_name(function)(*args)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
