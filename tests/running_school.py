"""The second set-up: PostgreSQL, Redis, two `camit web` and two `camit worker`. The benchmarks share this.

`.ci/with-services` starts the two services and names them in the environment.
"""

import logging
import os
import secrets
from contextlib import contextmanager

import psycopg
import requests

from tests.running_site import Camit, Site

POSTGRES, REDIS = os.environ.get("CAMIT_TEST_POSTGRES"), os.environ.get("CAMIT_TEST_REDIS")
IN_BUCKET = os.environ.get("CAMIT_TEST_BUCKET") == "1"


def new_database():
    """The settings of an empty one. Its name also keeps the site's keys in Redis apart from others'."""
    name = f"camit_{secrets.token_hex(6)}"
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return {
        "CAMIT_DATABASE_URL": f"{POSTGRES}/{name}",
        "CAMIT_REDIS_URL": REDIS,
        "CAMIT_SECRET_KEY": secrets.token_hex(32),
    }


@contextmanager
def s3_server():
    """Moto's, on loopback. Gives a function that makes a bucket and returns its settings."""
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()

    def new_bucket():
        url = f"http://127.0.0.1:{server.get_host_and_port()[1]}/camit-{secrets.token_hex(6)}"
        with requests.Session() as http:
            http.trust_env = False
            http.put(url).raise_for_status()
        return {"CAMIT_S3_URL": f"{url}/media", "CAMIT_S3_ACCESS_KEY": "test", "CAMIT_S3_SECRET_KEY": "test"}

    try:
        yield new_bucket
    finally:
        server.stop()


class Together:
    """Several commands, which a test may stop as it would stop `camit serve`."""

    def __init__(self, commands):
        self.commands, self.process, self.expect = commands, commands[0].process, commands[0].expect

    @property
    def output(self):
        return "".join(each.output for each in self.commands)

    def stop(self):
        for each in self.commands:
            if each.process.poll() is None:
                each.process.terminate()
        return max(abs(each.wait()) for each in self.commands)

    def kill(self):
        for each in self.commands:
            if each.process.poll() is None:
                each.kill()


class School(Site):
    """Every command has a data folder of its own, as on a machine of its own.

    People use the first web process and agents the second. `data_dir` holds the media, unless a bucket does.
    """

    def __init__(self, data_dir, workers=(("quick", "short"), ("short", "long")), **environment):
        data_dir.mkdir(parents=True, exist_ok=True)
        media = {} if "CAMIT_S3_URL" in environment else {"CAMIT_MEDIA_DIR": str(data_dir)}
        self._queues, self._ports = workers, [0, 0]
        super().__init__(data_dir, **new_database() | media | environment)

    def run(self, machine, *args):
        return Camit(self.data_dir / machine, *args, **self._environment)

    def start(self):
        if not self.port:
            migration = self.run("first", "migrate")
            assert migration.wait() == 0, migration.output
        self.webs = [self.run(f"web-{n}", "web", "--port", port) for n, port in enumerate(self._ports)]
        self.workers = [
            self.run(f"worker-{n}", "worker", "--queues", *queues) for n, queues in enumerate(self._queues)
        ]
        self.server = Together(self.webs + self.workers)
        self._ports = [int(web.expect(r"(?s)http://127.0.0.1:(\d+)/.*Ctrl\+C")[1]) for web in self.webs]
        self.port = self._ports[0]
        self.url, self.agents_url = (f"http://127.0.0.1:{port}" for port in self._ports)
        for worker in self.workers:
            worker.expect("Working on")


def new_site(folder, *args, **environment):
    """`camit serve` or, where there are services for it, a school. Only `serve` takes arguments."""
    if not POSTGRES:
        return Site(folder, *args, **environment)
    return Site(folder, *args, **new_database() | environment) if args else School(folder, **environment)
