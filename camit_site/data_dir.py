"""The one folder that holds all that a site or an agent keeps."""

import secrets
from pathlib import Path

from filelock import FileLock

from vision.data_folder import data_folder


def data_dir() -> Path:
    """The data folder, made for this user's eyes only."""
    folder = data_folder().resolve()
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
