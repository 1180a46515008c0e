"""What docker/compose.yaml runs, as plain processes behind its own Caddyfile, and sharing no disk."""

import io
import os
import shutil
import socket
import ssl
import subprocess
import zipfile
from types import SimpleNamespace

import psycopg
import pytest
from requests.adapters import HTTPAdapter
from websockets.sync.client import connect

from tests.running_school import School, new_database
from tests.running_site import PASSWORD, PATIENCE_S, ROOT, Camit, LivePage, Visitor, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def school(tmp_path_factory, new_bucket):
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("No caddy was found on PATH.")
    folder, url = tmp_path_factory.mktemp("school"), f"https://localhost:{free_port()}"
    school = School(folder, CAMIT_URL=url, CAMIT_PROXIES="127.0.0.1", **new_bucket())
    settings = {
        "CAMIT_URL": url,
        "CAMIT_TLS": "internal",
        "CAMIT_WEBS": f"{school.url} {school.agents_url}",
        "CAMIT_BIND": "127.0.0.1",
        "CAMIT_HTTP_PORT": str(free_port()),
    } | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [shutil.which("caddy"), "run", "--config", ROOT / "docker/Caddyfile"]
    with (log := folder / "caddy.log").open("w") as file:
        proxy = subprocess.Popen(command, env=settings, stderr=file)
    try:
        eventually(lambda: proxy.poll() is not None or "certificate obtained" in log.read_text())
        assert proxy.poll() is None, log.read_text()
        school.public_url, school.authority = url, folder / "caddy/pki/authorities/local/root.crt"
        eventually(lambda: answers(school))
        yield school
    finally:
        proxy.kill()
        proxy.wait()
        school.server.stop()


def visitor(school):
    somebody = Visitor(SimpleNamespace(url=school.public_url))
    somebody.http.verify, somebody.http.headers["Origin"] = str(school.authority), school.public_url
    return somebody


def answers(school):
    try:
        return visitor(school).get("/healthz").ok
    except OSError:
        return False


@pytest.fixture(scope="module")
def clara(school):
    link = school.webs[1].expect(r"https://\S+(/welcome/\w+/)")[1]
    assert link == school.first_teacher_path
    (teacher := visitor(school)).submit(link, username="clara", password1=PASSWORD, password2=PASSWORD)
    return teacher


def test_only_https_is_served(school, clara):
    assert "max-age=31536000" in clara.get("/").headers["Strict-Transport-Security"]
    assert Visitor(school).get("/sign-in/", allow_redirects=False).headers["Location"].startswith("https://")


def test_a_wrong_code_counts_against_its_sender_and_not_the_proxy(school):
    class FromElsewhere(HTTPAdapter):
        def init_poolmanager(self, *args, **options):
            super().init_poolmanager(*args, **options, source_address=("127.0.0.7", 0))

    (stranger := visitor(school)).http.mount("https://", FromElsewhere())
    stranger.request("POST", "/agent/pair", data={"code": "?"}, headers={"X-Forwarded-For": "203.0.113.7"})
    with psycopg.connect(school.environment["CAMIT_DATABASE_URL"]) as database:
        assert database.execute("SELECT address FROM students_pairingfailure").fetchall() == [("127.0.0.7",)]


def test_a_lesson_and_an_upload_reach_the_bucket_whole(school, clara, lesson_zip, lesson_packets, tmp_path):
    student = clara.add_student("Amara")
    uploaded = clara.upload(student, lesson_zip)
    line = ["--site", school.public_url, "--trust", school.authority, "--pair", clara.pairing_code()]
    agent = Camit(tmp_path, "agent", *line, "--play", lesson_zip)
    try:
        agent.expect("Connected to")
        with connect(
            f"wss{school.public_url[5:]}{clara.live_path(student)}",
            origin=school.public_url,
            ssl=ssl.create_default_context(cafile=school.authority),
            additional_headers={"Cookie": f"camit_session={clara.http.cookies['camit_session']}"},
            proxy=None,
            open_timeout=PATIENCE_S,
            close_timeout=0.2,
        ) as connection:
            page = LivePage(connection)
            live = page.start()
            page.await_end()
    finally:
        agent.stop()
    assert page.readings
    for take in (live, uploaded):
        clara.await_stage(take)
        assert clara.get(f"{take}replay.mp4", headers={"Range": "bytes=4-7"}).content == b"ftyp"

    # Either web process is enough.
    school.webs[0].kill()
    archive = zipfile.ZipFile(io.BytesIO(clara.get(f"{student}export.zip").content))
    recordings = [archive.read(name) for name in archive.namelist() if name.endswith("recording.camit")]
    assert recordings == [b"".join(lesson_packets)] * 2
    assert not list(school.data_dir.glob("*/takes"))
    assert "Traceback" not in school.server.output


def test_a_machine_that_is_set_up_wrongly_says_how_in_one_line(school, new_bucket, tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    faults = {
        "cannot use the database": {"CAMIT_DATABASE_URL": f"postgres://me:hunter2@{closed}/camit"},
        "cannot use the Redis": {"CAMIT_REDIS_URL": f"redis://:hunter2@{closed}"},
        "Run `camit migrate` first": new_database(),
        "is not where `camit migrate` put": new_bucket(),
        "must be the same on every machine": {"CAMIT_SECRET_KEY": "another key" * 5},
    }
    for words, fault in faults.items():
        worker = Camit(tmp_path, "worker", **school.environment | fault | {"CAMIT_DATA_DIR": str(tmp_path)})
        assert worker.wait() == 1
        assert words in worker.output and worker.output.count("\n") == 1 and "hunter2" not in worker.output
