"""The site's tables as lines of JSON, which either database can take back.

Django's own dump rounds times to the millisecond, and loads only into the newest models.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.apps import apps as newest
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from vision.errors import InputError

APPS = ("students", "takes")
"""Sign-ins and failed attempts are left out: people sign in again."""

_MAX_LINE_BYTES = 128 * 2**20
_BATCH_BYTES = 2**20


@contextmanager
def snapshot() -> Iterator[None]:
    """All queries see one moment, and hold up no writer. `atomic` would take SQLite's write lock."""
    begin = "BEGIN ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "BEGIN DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def migrations() -> dict[str, str]:
    """Each app's newest."""
    return {app: name for app, name in MigrationExecutor(connection).loader.graph.leaf_nodes() if app in APPS}


def tables(apps: Apps = newest) -> dict[str, type[Model]]:
    found = apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in found if model._meta.app_label in APPS}


def dump(file: IO[bytes]) -> None:
    for label, model in sorted(tables().items()):
        for row in model._base_manager.order_by("pk").values().iterator(200):
            file.write(json.dumps([label, row], default=str).encode() + b"\n")


def load(file: IO[bytes], apps: Apps) -> None:
    """Into empty tables of these models, inside the caller's transaction."""
    models = tables(apps)
    for label, rows in _batches(file):
        fields = {field.attname: field for field in models[label]._meta.concrete_fields}
        made = [models[label](**{name: fields[name].to_python(row[name]) for name in fields}) for row in rows]
        models[label]._base_manager.bulk_create(made)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _batches(file: IO[bytes]) -> Iterable[tuple[str, list[dict[str, Any]]]]:
    rows: list[dict[str, Any]] = []
    current, size_bytes = "", 0
    while line := file.readline(_MAX_LINE_BYTES):
        if not line.endswith(b"\n"):
            raise InputError("one of its rows is cut short, or too long")
        label, row = json.loads(line)
        if rows and (label != current or size_bytes > _BATCH_BYTES):
            yield current, rows
            rows, size_bytes = [], 0
        rows.append(row)
        current, size_bytes = label, size_bytes + len(line)
    if rows:
        yield current, rows
