"""How an agent comes to trust a site that is its own certificate authority."""

import hashlib
import http.client
import re
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from vision.errors import CamitError

CERTIFICATE_PATH = "camit.crt"
_DIGITS = 32
_LARGEST_BYTES = 16_384


def fingerprint(pem: str) -> str:
    """The start of the SHA-256 that devices show for a certificate, in groups that can be read out."""
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).hexdigest().upper()
    return "-".join(digest[at : at + 4] for at in range(0, _DIGITS, 4))


def authority(site: str, given: str) -> str:
    """As PEM. `given` is a fingerprint that the site's certificate must have, or a certificate's file."""
    if not site.startswith("https://"):
        raise CamitError("--trust is only for a site whose address begins with https://")
    if re.fullmatch(rf"(?:[0-9A-F]-?){{{_DIGITS}}}", given.upper()):
        pem = _fetched(site)
        if fingerprint(pem).replace("-", "") != given.upper().replace("-", ""):
            raise CamitError(
                f"{site} is not the site with that fingerprint. Copy the line from its Cameras page."
            )
        return pem
    try:
        pem = Path(given).read_text("ascii")
        ssl.create_default_context(cadata=pem)
    except (OSError, ValueError) as error:
        raise CamitError(f"{given} is neither a whole fingerprint nor a certificate's PEM file") from error
    return pem


def context(pem: str) -> ssl.SSLContext:
    """Trusts that authority alone or, with none, those of the system."""
    return ssl.create_default_context(cadata=pem or None)


def _fetched(site: str) -> str:
    # Nothing is sent, and nothing that comes back is believed until its fingerprint has matched.
    unchecked = ssl.create_default_context()
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    connection = http.client.HTTPSConnection(urlsplit(site).netloc, timeout=20, context=unchecked)
    try:
        connection.request("GET", f"/{CERTIFICATE_PATH}")
        return ssl.DER_cert_to_PEM_cert(connection.getresponse().read(_LARGEST_BYTES))
    except (OSError, http.client.HTTPException) as error:
        raise CamitError(f"cannot reach {site}: {error}") from error
    finally:
        connection.close()
