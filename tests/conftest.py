"""The fixed cast and the recordings that the site's tests share."""

import json
import os
import tempfile
import zipfile
from dataclasses import asdict
from types import SimpleNamespace
from unittest import mock

import cv2
import django
import pytest

from tests.running_school import IN_BUCKET, POSTGRES, new_database, new_site, s3_server
from tests.running_site import PASSWORD
from vision.catalog import ANALYSES
from vision.io.packets.codec import Encoder
from vision.simulate.piano.pianist import Passage, perform

pytest_plugins = ["tests.landmark_weights", "tests.webcam_footage"]

FPS = 15


def pytest_configure(config):
    # The process that only hands tests out must set nothing: the others would inherit its settings.
    if config.getoption("dist") != "no" and not hasattr(config, "workerinput"):
        return
    # Before the settings are first read, so that no test can touch a real site's data.
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    for name in list(os.environ):
        if name.startswith("CAMIT_") and not name.startswith(
            ("CAMIT_TEST_", "CAMIT_CHROMIUM", "CAMIT_MODELS")
        ):
            del os.environ[name]
    os.environ |= {"CAMIT_DATA_DIR": folder.name, "DJANGO_SETTINGS_MODULE": "camit_site.settings"}
    # Beside other tests, a worker at low priority would hardly run at all.
    os.environ["CAMIT_WORK_GIVES_WAY"] = "0"
    import camit_site.celery  # noqa: F401

    # For this process alone: the sites that tests start have databases of their own.
    with mock.patch.dict(os.environ, new_database() if POSTGRES else {}):
        django.setup()
    if not POSTGRES:
        from django.conf import settings

        # In memory, SQLite refuses a second thread at once instead of making it wait.
        database = settings.DATABASES["default"]
        database["TEST"]["NAME"] = f"{folder.name}/test.sqlite3"
        database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Which tests share a process. Each process that needs the shared site has to start one of its own."""
    for item in items:
        shares_site = "site" in item.fixturenames
        in_browser = item.path.parent.name == "browser"
        group = ("browser" if in_browser else "site") if shares_site else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def new_bucket():
    with s3_server() as make:
        yield make


@pytest.fixture
def bucket_media(new_bucket, settings, tmp_path, monkeypatch):
    """Media are in an S3 bucket. The test, each request and each run see them as separate machines would."""
    from django.test import Client

    from camit_site.environment import Environment
    from students.storage import api as storage

    options = Environment(new_bucket()).bucket.storage_options()
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options},
    }
    settings.DATA_DIR, settings.MEDIA_IN_BUCKET = tmp_path, True
    monkeypatch.setattr(Client, "request", storage.visit()(Client.request))
    with storage.visit():
        yield


@pytest.fixture
def cast(transactional_db, settings, tmp_path, request):
    """Clara teaches Amara and Ben; Franz teaches nobody here. Ngozi is Amara's parent; Rosa is a researcher.

    Each has a signed-in client.
    """
    from django.test import Client
    from django.utils import timezone

    from students.models import Student, User

    settings.DATA_DIR = settings.MEDIA_DIR = tmp_path
    if IN_BUCKET:
        request.getfixturevalue("bucket_media")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

    def person(name, role):
        user = User.objects.create_user(name, password=PASSWORD, role=role)
        user.client = Client()
        user.client.force_login(user)
        return user

    clara, franz = person("clara", "teacher"), person("franz", "teacher")
    amara, ben = person("amara", "student"), person("ben", "student")
    for account in (amara, ben):
        clara.students.create(name=account.username.title(), account=account, consented_at=timezone.now())
    ngozi, rosa = person("ngozi", "parent"), person("rosa", "researcher")
    ngozi.children.add(amara.student)
    Student.objects.create(name="Uploads", account=rosa, holds_uploads=True, consented_at=timezone.now())
    return SimpleNamespace(clara=clara, franz=franz, amara=amara, ben=ben, ngozi=ngozi, rosa=rosa)


@pytest.fixture(scope="session")
def lesson():
    """Seven simulated seconds, in which the left wrist sinks and stays down."""
    passages = [Passage(2, "correct", "correct"), Passage(5, "low_wrists", "correct")]
    return [shot.frame for shot in perform(18, passages, FPS, camera_turn_deg=0)]


@pytest.fixture(scope="session")
def lesson_packets(lesson):
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    return [encoder.encode(trim(frame)) for frame in lesson]


@pytest.fixture(scope="session")
def lesson_zip(lesson, tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("camera.json", json.dumps(asdict(lesson[0].camera) | {"fps": FPS}))
        for index, frame in enumerate(lesson):
            archive.writestr(f"depth/{index:06}.png", cv2.imencode(".png", frame.depth)[1].tobytes())
    return path


@pytest.fixture
def new_take(cast):
    """Makes a take of Amara's out of these bytes, with its analysis queued."""
    from sessions.models import Run, Take
    from sessions.runs import lifecycle

    def make(recording, **fields):
        take = Take.objects.create(student=cast.amara.student, made_by=cast.clara, **fields)
        take.folder.mkdir(parents=True)
        take.recording_path.write_bytes(recording)
        lifecycle.start_run(take, Run.Job.ANALYSE)
        return take

    return make


@pytest.fixture
def work_off():
    """Does the queued runs as a worker would, and those that they queue in turn."""
    from sessions.models import Run
    from sessions.worker.jobs import execute

    def work(take):
        while run := take.runs.filter(state=Run.State.QUEUED).first():
            execute(run.pk)
        take.refresh_from_db()
        return take

    return work


@pytest.fixture
def done_take(new_take, work_off, lesson_packets):
    return work_off(new_take(b"".join(lesson_packets[20:45])))


@pytest.fixture(scope="session")
def site(tmp_path_factory, fetched_weights):
    """One site for all the tests that leave it running."""
    running = new_site(
        tmp_path_factory.mktemp("site") / "Zoë; 100%20 data", CAMIT_MODELS_DIR=str(fetched_weights[0])
    )
    yield running
    running.server.stop()


@pytest.fixture(scope="session")
def teacher(site):
    return site.first_teacher()


@pytest.fixture
def own_site(tmp_path):
    """Starts a site for a test that stops it, breaks it or needs it new."""
    sites = []

    def start(*args, **environment):
        sites.append(new_site(tmp_path / "site", *args, **environment))
        return sites[-1]

    yield start
    for each in sites:
        each.server.stop()


@pytest.fixture
def start_agent(tmp_path):
    agents = []

    def start(owner, *args):
        agents.append(owner.start_agent(tmp_path / "camera", *args))
        return agents[-1]

    yield start
    for agent in agents:
        agent.stop()
