"""What a job writes before it publishes. Each attempt has a name of its own, as two may overlap."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_folder(parent: Path, stem: str) -> Iterator[Path]:
    """An empty folder, which is removed if the block fails."""
    (folder := parent / f"{stem}-{secrets.token_hex(6)}").mkdir()
    try:
        yield folder
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise


@contextmanager
def draft_file(parent: Path, stem: str, suffix: str) -> Iterator[Path]:
    """A path to write to, which is removed if the block fails."""
    path = parent / f"{stem}-{secrets.token_hex(6)}{suffix}"
    try:
        yield path
    except Exception:
        path.unlink(missing_ok=True)
        raise
