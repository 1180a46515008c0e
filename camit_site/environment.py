"""What an operator sets, read once and checked. docs/operations.md lists it. No message repeats a secret."""

import ipaddress
import os
import re
import zoneinfo
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from tzlocal import get_localzone_name

from vision.errors import CamitError

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

SHORTEST_SECRET = 50
_PLACES_A_CORE, _MOST_PLACES = 2, 4
"""One process falls behind at about six cameras, with processor time to spare."""
_BUCKET = re.compile(r"[a-z0-9][a-z0-9.-]{1,62}")


@dataclass(frozen=True)
class Bucket:
    endpoint: str
    name: str
    prefix: str
    region: str
    access_key: str
    secret_key: str = field(repr=False)

    def storage_options(self) -> dict[str, object]:
        from botocore.config import Config

        config = Config(
            connect_timeout=5,
            retries={"mode": "standard"},
            max_pool_connections=32,
            s3={"addressing_style": "path"},
            # Straight to the store: a proxy that is set for the web should see no recording.
            proxies={},
            # Not every store that speaks S3 knows Amazon's newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        return {
            "endpoint_url": self.endpoint,
            "bucket_name": self.name,
            "location": self.prefix,
            "region_name": self.region,
            "access_key": self.access_key,
            "secret_key": self.secret_key,
            "security_token": None,
            "session_profile": None,
            "client_config": config,
        }


class Environment:
    """CamitError, which names the variable, if one is malformed or they do not go together."""

    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._variables = variables
        self.debug = self._text("CAMIT_DEBUG") == "1"
        self.secret_key = self._text("CAMIT_SECRET_KEY")
        self.allowed_hosts = self._words("CAMIT_ALLOWED_HOSTS")
        self.url = self._url("CAMIT_URL", "https://camit.example.org", ("https", "http"))
        # `camit serve --https` sets this one for itself.
        self.own_certificate = self._path("CAMIT_OWN_CERTIFICATE")
        self.is_https = bool(self.own_certificate or (self.url and self.url.scheme == "https"))
        self.proxies = [self._network(word) for word in self._words("CAMIT_PROXIES")]
        self.database = self._database()
        self.redis_url = self._redis("CAMIT_REDIS_URL")
        self.broker_url = self._redis("CAMIT_BROKER_URL") or self.redis_url
        self.media_dir = self._path("CAMIT_MEDIA_DIR")
        self.bucket = self._bucket()
        self.cache_bytes = self._count("CAMIT_CACHE_MB", 5000) * 10**6
        cores = os.cpu_count() or 1
        self.live_places = self._count("CAMIT_LIVE_PLACES", min(_PLACES_A_CORE * cores, _MOST_PLACES))
        self.work_gives_way = self._text("CAMIT_WORK_GIVES_WAY") != "0"
        self.posture_model = self._path("CAMIT_POSTURE_MODEL")
        self.time_zone = self._time_zone()
        self._check_together()

    def _check_together(self) -> None:
        if self.url and (self.url.path.strip("/") or self.url.query or self.url.username):
            raise CamitError(
                "CAMIT_URL must end with the site's name or port: the site cannot live in a path"
            )
        if self.bucket and os.name != "posix":
            raise CamitError("CAMIT_S3_URL needs Linux or macOS. Use CAMIT_MEDIA_DIR here.")
        if self.bucket and self.media_dir:
            raise CamitError("set CAMIT_S3_URL or CAMIT_MEDIA_DIR, not both")
        if (self.secret_key or self.database) and (
            len(self.secret_key) < SHORTEST_SECRET or len(set(self.secret_key)) < 5
        ):
            raise CamitError(
                f"CAMIT_SECRET_KEY must be at least {SHORTEST_SECRET} random characters, the same on every "
                'machine. Make one with: python -c "import secrets; print(secrets.token_hex(32))"'
            )

    def _text(self, name: str) -> str:
        return self._variables.get(name, "").strip()

    def _words(self, name: str) -> list[str]:
        return self._text(name).replace(",", " ").split()

    def _path(self, name: str) -> Path | None:
        return Path(text).expanduser().resolve() if (text := self._text(name)) else None

    def _count(self, name: str, default: int) -> int:
        text = self._text(name) or str(default)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
            raise CamitError(f"{name} must be a whole number above 0, not “{text}”")
        return int(text)

    def _url(self, name: str, example: str, schemes: tuple[str, ...]) -> SplitResult | None:
        if not (text := self._text(name)):
            return None
        try:
            url = urlsplit(text)
            if url.scheme in schemes and url.hostname and url.port != 0:
                return url
        except ValueError:
            pass
        raise CamitError(f"{name} must look like {example}")

    def _network(self, word: str) -> Network:
        try:
            return ipaddress.ip_network(word, strict=False)
        except ValueError as error:
            raise CamitError(
                f"CAMIT_PROXIES takes addresses such as 127.0.0.1 or 10.0.0.0/24, not “{word}”"
            ) from error

    def _database(self) -> dict[str, Any] | None:
        example = "postgres://USER:PASSWORD@HOST:5432/DATABASE, with any odd sign in the password %-encoded"
        if not (url := self._url("CAMIT_DATABASE_URL", example, ("postgres", "postgresql"))):
            return None
        if not url.path.strip("/"):
            raise CamitError(f"CAMIT_DATABASE_URL must look like {example}")
        return dict(dj_database_url.parse(url.geturl(), conn_health_checks=True))

    def _redis(self, name: str) -> str | None:
        example = "redis://:PASSWORD@HOST:6379/0"
        url = self._url(name, example, ("redis", "rediss"))
        if url and not re.fullmatch(r"/?[0-9]*", url.path):
            raise CamitError(f"{name} must look like {example}")
        return url.geturl() if url else None

    def _bucket(self) -> Bucket | None:
        example = "https://s3.example.org/BUCKET or https://s3.example.org/BUCKET/FOLDER"
        if not (url := self._url("CAMIT_S3_URL", example, ("https", "http"))):
            return None
        name, _, prefix = url.path.strip("/").partition("/")
        if not _BUCKET.fullmatch(name) or url.username:
            raise CamitError(f"CAMIT_S3_URL must look like {example}")
        # Without keys of its own, boto3 would go looking for some on the computer and the network.
        keys = self._text("CAMIT_S3_ACCESS_KEY"), self._text("CAMIT_S3_SECRET_KEY")
        if not all(keys):
            raise CamitError("CAMIT_S3_URL needs CAMIT_S3_ACCESS_KEY and CAMIT_S3_SECRET_KEY")
        region = self._text("CAMIT_S3_REGION") or "us-east-1"
        if not re.fullmatch(r"[\w-]+", region, re.ASCII):
            raise CamitError(f"CAMIT_S3_REGION must be a name such as eu-west-2, not “{region}”")
        return Bucket(f"{url.scheme}://{url.netloc}", name, prefix, region, *keys)

    def _time_zone(self) -> str:
        if not (name := self._text("CAMIT_TIME_ZONE")):
            return get_localzone_name() or "UTC"
        try:
            return zoneinfo.ZoneInfo(name).key
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise CamitError(f"CAMIT_TIME_ZONE must be a zone such as Europe/London, not “{name}”") from error
