import errno
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.running_school import POSTGRES, new_site
from tests.running_site import LivePage, eventually


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=600m", "camit", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Only root on Linux can mount a small disk.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with (path := disk / "ballast").open("wb", buffering=0) as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - 10**7)
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            while True:
                file.write(bytes(4096))
    yield
    path.unlink()


@contextmanager
def in_mid_take(site, start_agent, recording):
    teacher = site.first_teacher()
    student = teacher.add_student("Amara")
    agent = start_agent(teacher, "--play", recording)
    with teacher.page_socket(teacher.live_path(student)) as connection:
        page = LivePage(connection)
        take = page.start()
        path = site.folder(take) / "recording.camit"
        eventually(lambda: path.exists() and path.stat().st_size)
        # Or a stalled machine could let the take end before the fault begins.
        agent.process.suspend()
        try:
            yield teacher, student, take, page, agent.process.resume
        finally:
            agent.process.resume()


def test_a_full_disk_is_explained_and_loses_nothing(small_disk, start_agent, lesson_zip, lesson_packets):
    site = new_site(small_disk / "site")
    try:
        with (
            in_mid_take(site, start_agent, lesson_zip) as (teacher, student, take, page, go_on),
            filled(small_disk),
        ):
            go_on()
            page.until(lambda: page.status["disk_full"])
            refusal = teacher.submit(f"{student}upload/", name="a.mp4.zip", size=1000, fingerprint="1")
            assert "no room" in refusal.json()["error"]
            assert "disk is nearly full" in teacher.get("/").text
            page.until(lambda: not page.status["online"])
        teacher.await_stage(take)
        assert (site.folder(take) / "recording.camit").read_bytes() == b"".join(lesson_packets)
    finally:
        site.server.stop()


@pytest.mark.skipif(
    not POSTGRES, reason="This needs PostgreSQL and Redis: .ci/with-services pytest tests/faults"
)
def test_a_take_and_its_work_outlive_redis(
    own_site, start_agent, lesson_zip, lesson_packets, tmp_path, time_passes
):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    @contextmanager
    def redis():
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert any("Ready to accept" in line for line in server.stdout)
                yield server
            finally:
                server.kill()

    with redis() as server:
        site = own_site(CAMIT_REDIS_URL=f"redis://127.0.0.1:{port}")
        with in_mid_take(site, start_agent, lesson_zip) as (teacher, student, take, _, go_on):
            server.kill()
            go_on()
            uploaded = teacher.upload(student, lesson_zip)
    with redis():
        time_passes(site)
        for each in (uploaded, take):
            teacher.await_stage(each)
            assert (site.folder(each) / "recording.camit").read_bytes() == b"".join(lesson_packets)
