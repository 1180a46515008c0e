"""Whether the services that the settings name are there and fit. Each fault is one plain line."""

import errno
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import salted_hmac

from students.turns import alone
from vision.errors import CamitError

_MARK = "site/mark-v1"
"""In the media. It tells each machine that it has the same media and secret as the one that migrated."""


def migrate() -> None:
    _check_services()
    with alone("migrating"):
        call_command("migrate", interactive=False, verbosity=0)
    _write_mark()


def check() -> None:
    """For one process of several, which changes nothing that the others rely on."""
    _check_services()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CamitError("the database is new, or older than this CAMIT. Run `camit migrate` first.")
    if (found := _read_mark()) is None:
        raise CamitError(
            f"{_media()} is not where `camit migrate` put the site's media. Give every machine the same "
            "shared folder in CAMIT_MEDIA_DIR, or the same CAMIT_S3_URL."
        )
    if found != _mark():
        raise CamitError(
            "CAMIT_SECRET_KEY is not the one that `camit migrate` had. It must be the same on every machine."
        )


def check_stored() -> None:
    """For a command that only reads the site."""
    try:
        check()
    except CamitError as error:
        raise CamitError(f"no site is ready with its data in {settings.DATA_DIR}: {error}") from error


def _check_services() -> None:
    if connection.vendor == "postgresql":
        import psycopg

        try:
            # Not through the pool, which would keep trying and then not say why.
            psycopg.connect(**connection.get_connection_params()).close()
        except psycopg.Error as error:
            raise CamitError(f"cannot use the database in CAMIT_DATABASE_URL: {_one_line(error)}") from error
    for name, url in {
        "CAMIT_REDIS_URL": settings.REDIS_URL,
        "CAMIT_BROKER_URL": settings.CELERY_BROKER_URL,
    }.items():
        if url and urlsplit(url).scheme.startswith("redis"):
            _check_redis(name, url)
    if settings.POSTURE_MODEL and not settings.POSTURE_MODEL.is_file():
        raise CamitError(f"CAMIT_POSTURE_MODEL names {settings.POSTURE_MODEL}, which is not a file here")
    # Never made here: a share that is not mounted would fill the machine's own disk.
    try:
        tempfile.TemporaryFile(dir=settings.MEDIA_DIR).close()
    except OSError as error:
        raise CamitError(f"cannot keep media in {settings.MEDIA_DIR}: {error.strerror}") from error


def _check_redis(name: str, url: str) -> None:
    import redis

    try:
        with redis.Redis.from_url(url, socket_connect_timeout=10) as client:
            client.ping()
    except (redis.RedisError, TypeError, ValueError) as error:
        raise CamitError(f"cannot use the Redis in {name}: {_one_line(error)}") from error


def _write_mark() -> None:
    path = settings.MEDIA_DIR / _MARK
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(_mark())
    if settings.MEDIA_IN_BUCKET:
        from students.storage import bucket

        try:
            bucket.put(_MARK, path)
        except OSError as error:
            raise CamitError(f"cannot keep media in {_media()}: {error.strerror}") from error


def _read_mark() -> bytes | None:
    try:
        if not settings.MEDIA_IN_BUCKET:
            return Path(settings.MEDIA_DIR / _MARK).read_bytes()
        from students.storage import bucket

        return bucket.read(_MARK, 0, len(_mark()))
    except OSError as error:
        if error.errno == errno.ENOENT:
            return None
        raise CamitError(f"cannot read the media in {_media()}: {error.strerror}") from error


def _mark() -> bytes:
    return salted_hmac("media mark", "", algorithm="sha256").hexdigest().encode()


def _media() -> str:
    return "the bucket of CAMIT_S3_URL" if settings.MEDIA_IN_BUCKET else str(settings.MEDIA_DIR)


def _one_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
