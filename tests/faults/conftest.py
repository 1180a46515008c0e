"""Real processes are killed, and real services and disks taken away, on whichever set-up the tests have."""

import sqlite3
from contextlib import closing

import psycopg
import pytest


@pytest.fixture
def sql():
    """Asks a running site's database, from outside."""

    def ask(site, query):
        url = site.environment.get("CAMIT_DATABASE_URL")
        database = (
            psycopg.connect(url) if url else sqlite3.connect(site.data_dir / "camit.sqlite3", timeout=60)
        )
        with closing(database), database:
            cursor = database.execute(query)
            return cursor.fetchall() if cursor.description else []

    return ask


@pytest.fixture
def time_passes(sql):
    """Spares a test the minutes after which the sweeper takes a run for dead, or its message for lost."""
    return lambda site: sql(site, "UPDATE takes_run SET heartbeat_at = '2000-01-01 00:00:00'")
