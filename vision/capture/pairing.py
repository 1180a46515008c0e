"""Trading a short code for a token, and remembering it."""

import json
import urllib.error
import urllib.request
from dataclasses import asdict, dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Self
from urllib.parse import urlencode, urlsplit

from vision.capture.protocol import PAIR_PATH, SOCKET_PATH
from vision.errors import CamitError


@dataclass(frozen=True)
class Pairing:
    site: str
    """Its address, ending in a slash."""
    token: str = field(repr=False)

    @property
    def socket_url(self) -> str:
        return f"ws{self.site.removeprefix('http')}{SOCKET_PATH}"

    def save(self, path: Path) -> None:
        path.touch(mode=0o600)
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_text()))
        except (FileNotFoundError, ValueError, TypeError) as error:
            raise CamitError(
                "this computer is not paired. Open Cameras on the site, and run the line that it shows."
            ) from error


def pair(site: str, code: str, name: str) -> Pairing:
    address = urlsplit(site)
    if address.scheme not in ("http", "https") or not address.hostname:
        raise CamitError(f"{site} is not a site's address, which looks like http://127.0.0.1:8000")
    site = f"{address.scheme}://{address.netloc}/"
    # Straight to the site, as the socket goes: a proxy set for the web should see neither token nor frames.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    form = urlencode({"code": code, "name": name}).encode()
    try:
        with opener.open(site + PAIR_PATH, form, timeout=20) as answer:
            return Pairing(site, json.load(answer)["token"])
    except urllib.error.HTTPError as error:
        with error:
            explained = error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
            reason = error.read(200).decode(errors="replace") if explained else error.reason
        raise CamitError(f"{site} refused to pair: {' '.join(reason.split())}") from error
    except (OSError, HTTPException) as error:
        raise CamitError(f"cannot reach {site}: {getattr(error, 'reason', error)}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise CamitError(f"{site} is not a CAMIT site") from error
