"""What `analyse` and `train` share: reading inputs one by one, where a bad one does not stop the rest."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from camit_site.commands.kinds import KINDS
from camit_site.commands.progress import progress_line
from vision.errors import CamitError, OptionError


def add_kinds(parser: argparse.ArgumentParser, command: str) -> Iterator[tuple[argparse.ArgumentParser, Any]]:
    """A parser and the module of options for each analysis that has this command."""
    parsers = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    for name, kind in KINDS.items():
        if inputs := kind.INPUTS.get(command):
            each = parsers.add_parser(name, help=kind.PURPOSE, description=f"{kind.PURPOSE.capitalize()}.")
            each.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help=inputs)
            yield each, kind


class Batch:
    """One command's inputs. Each failure is one line on standard error, and sets the exit status."""

    def __init__(self) -> None:
        self.exit_status = 0
        # Redirected output on Windows cannot hold every file name and label.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    @contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """Report a failure inside the block as one of `path`, and go on after the block."""
        try:
            yield
        except OptionError:
            # It would fail every other input too.
            raise
        except CamitError as error:
            self._fail(path, str(error))
        except OSError as error:
            other_file = f" ({error.filename})" if error.filename not in (None, str(path)) else ""
            self._fail(path, f"{error.strerror or error}{other_file}")

    @contextmanager
    def reading(self, path: Path) -> Iterator[dict[str, Any]]:
        """Keywords for `vision.api` that show progress. Damage is reported once that line is wiped."""
        damage: list[Exception] = []
        try:
            with progress_line(path.name) as progress:
                yield {"progress": progress, "on_damage": damage.append}
        finally:
            for error in damage:
                self._fail(path, str(error))

    def _fail(self, path: Path, cause: str) -> None:
        print(" ".join(f"camit: {path}: {cause}".splitlines()), file=sys.stderr)
        self.exit_status = 1
