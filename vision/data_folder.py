"""Where CAMIT keeps things on this computer."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """$CAMIT_DATA_DIR, or else the system's place for a user's data. It may not exist yet."""
    return Path(os.environ.get("CAMIT_DATA_DIR") or user_data_path("camit", appauthor=False)).expanduser()
