"""The one folder that holds all that a site or an agent keeps."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_dir() -> Path:
    """$CAMIT_DATA_DIR or the system's place for a user's data, made for this user's eyes only."""
    folder = Path(os.environ.get("CAMIT_DATA_DIR") or user_data_path("camit", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The site's secret, made on first use."""
    path = folder / "secret.key"
    with FileLock(folder / "secret.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
