"""HTTPS with no domain and no internet: the site is its own certificate authority.

A device trusts the authority once. The site's certificate is made afresh at each start, so a new address
needs nothing of anybody. The authority can vouch only for private networks: were its key stolen, it could
not pose as a bank.
"""

import ipaddress
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from vision.errors import CamitError
from vision.io.atomic import replacing

AUTHORITY, SITE = "authority.crt", "site.pem"
_AUTHORITY_KEY = "authority.key"
_NETWORKS = (
    "127.0.0.0/8",
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
    "::1",
    "fc00::/7",
)
_DOMAINS = ("localhost", "local", "lan", "internal", "home.arpa")
_AUTHORITY_DAYS = 20 * 365
_SITE_DAYS = 800
"""Apple's devices refuse more than 825."""


def issue(folder: Path, names: Iterable[str]) -> list[str]:
    """Write the site's key and certificate for those of the names that are private, which are returned."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / AUTHORITY).exists():
        _make_authority(folder)
    try:
        authority = x509.load_pem_x509_certificate((folder / AUTHORITY).read_bytes())
        signer = serialization.load_pem_private_key((folder / _AUTHORITY_KEY).read_bytes(), None)
    except (OSError, ValueError) as error:
        raise CamitError(
            f"{folder} is damaged. Delete it, and have each device trust the site anew."
        ) from error
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    private = {name: entry for name in names if (entry := _private_name(name))}
    key = ec.generate_private_key(ec.SECP256R1())
    certificate = (
        _builder(_called("CAMIT site"), authority.subject, key, _SITE_DAYS, signs_others=False)
        .add_extension(x509.SubjectAlternativeName([*private.values(), x509.DNSName("localhost")]), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
        .sign(signer, hashes.SHA256())
    )
    _write(folder / SITE, _pem(key) + certificate.public_bytes(serialization.Encoding.PEM))
    return list(private)


def _make_authority(folder: Path) -> None:
    key, name = ec.generate_private_key(ec.SECP256R1()), _called(f"CAMIT studio {secrets.token_hex(3)}")
    permitted = [*map(x509.DNSName, _DOMAINS), *(x509.IPAddress(ipaddress.ip_network(n)) for n in _NETWORKS)]
    certificate = (
        _builder(name, name, key, _AUTHORITY_DAYS, signs_others=True)
        .add_extension(x509.NameConstraints(permitted, None), True)
        .sign(key, hashes.SHA256())
    )
    _write(folder / _AUTHORITY_KEY, _pem(key))
    _write(folder / AUTHORITY, certificate.public_bytes(serialization.Encoding.PEM))


def _builder(
    subject: x509.Name, issuer: x509.Name, key: ec.EllipticCurvePrivateKey, days: int, signs_others: bool
) -> x509.CertificateBuilder:
    # From yesterday, for devices whose clocks are behind.
    start = datetime.now(UTC) - timedelta(days=1)
    usage = x509.KeyUsage(True, False, False, False, False, signs_others, signs_others, False, False)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=days))
        .add_extension(x509.BasicConstraints(signs_others, 0 if signs_others else None), True)
        .add_extension(usage, True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    )


def _private_name(name: str) -> x509.GeneralName | None:
    try:
        address = ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        is_private = name.isascii() and any(name.endswith(f".{domain}") for domain in _DOMAINS)
        return x509.DNSName(name) if is_private else None
    is_private = any(address in ipaddress.ip_network(network) for network in _NETWORKS)
    return x509.IPAddress(address) if is_private else None


def _called(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.touch(mode=0o600)
        unfinished.write_bytes(data)
