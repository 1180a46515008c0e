"""Trading a short code for a token, and remembering it."""

import json
import ssl
import urllib.error
import urllib.request
from dataclasses import asdict, dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Self
from urllib.parse import urlencode, urlsplit

from vision.capture import trust
from vision.capture.protocol import PAIR_PATH, SOCKET_PATH
from vision.errors import CamitError


@dataclass(frozen=True)
class Pairing:
    site: str
    """Its address, ending in a slash."""
    token: str = field(repr=False)
    authority: str = ""
    """The PEM certificate that vouches for the site, if the system's do not."""

    @property
    def tls(self) -> ssl.SSLContext | None:
        return trust.context(self.authority) if self.site.startswith("https:") else None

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


def pair(site: str, code: str, name: str, trusted: str = "") -> Pairing:
    """`trusted` is the fingerprint of the site's own certificate, or a file with its authority's."""
    address = urlsplit(site)
    if address.scheme not in ("http", "https") or not address.hostname:
        raise CamitError(f"{site} is not a site's address, which looks like http://127.0.0.1:8000")
    site = f"{address.scheme}://{address.netloc}/"
    # Straight to the site, as the socket goes: a proxy set for the web should see neither token nor frames.
    direct = urllib.request.ProxyHandler({})
    authority = trust.authority(site, trusted) if trusted else ""
    opener = urllib.request.build_opener(
        direct, urllib.request.HTTPSHandler(context=trust.context(authority))
    )
    form = urlencode({"code": code, "name": name}).encode()
    try:
        with opener.open(site + PAIR_PATH, form, timeout=20) as answer:
            return Pairing(site, json.load(answer)["token"], authority)
    except urllib.error.HTTPError as error:
        with error:
            explained = error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
            reason = error.read(200).decode(errors="replace") if explained else error.reason
        raise CamitError(f"{site} refused to pair: {' '.join(reason.split())}") from error
    except (OSError, HTTPException) as error:
        if isinstance(doubt := getattr(error, "reason", None), ssl.SSLCertVerificationError):
            raise CamitError(
                f"this computer does not trust {site} ({doubt.verify_message}). Copy the whole line from "
                "its Cameras page, or give its authority's certificate with --trust FILE."
            ) from error
        raise CamitError(f"cannot reach {site}: {getattr(error, 'reason', error)}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise CamitError(f"{site} is not a CAMIT site") from error
