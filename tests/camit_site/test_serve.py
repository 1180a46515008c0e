import os
import re
import socket
import subprocess
import sys

import psutil
import pytest

from tests.running_site import PATIENCE_S, ROOT, Camit, LivePage, Visitor, eventually


def children(site):
    family = site.server.process.children(recursive=True)
    # On Linux they are forks of a child.
    return [each for each in family if each.parent() in family or "spawn_main" in " ".join(each.cmdline())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_listens_on_loopback_with_debug_off(site, teacher):
    listening = [each for each in site.server.process.net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    assert Visitor(site).get("/healthz").text == "ok"
    assert "Nothing here" in teacher.get("/no-such-page").text
    assert teacher.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400


@pytest.mark.parametrize(
    "framing", [b"Content-Length: 2000000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n"]
)
def test_a_huge_request_is_refused_before_it_has_arrived(site, framing):
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE_S) as connection:
        connection.sendall(b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\n" + framing)
        if b"chunked" in framing:
            connection.sendall(b"77359400\r\n" + bytes(4 * 2**20 + 1))
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_busy_port_or_data_folder_gets_one_line(site, tmp_path):
    for folder, port, reason in [
        (tmp_path, site.port, "Choose another"),
        (site.data_dir, 0, "already using"),
    ]:
        second = Camit(folder, "serve", "--port", port)
        assert second.wait() == 1
        assert reason in second.output
        assert "Traceback" not in second.output


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to stop it with.")
def test_it_replaces_a_dead_worker_stops_cleanly_and_keeps_its_data(own_site, lesson_zip):
    site = own_site()
    teacher = site.first_teacher()
    student = teacher.add_student("Amara")
    take = teacher.upload(student, lesson_zip)
    eventually(lambda: teacher.get(f"{take}progress").json()["progress"] is not None)
    for worker in children(site):
        worker.kill()
    teacher.await_stage(take)

    workers = children(site)
    interrupted = teacher.upload(student, lesson_zip)
    assert site.server.stop() == 0
    assert workers and all(map(has_ended, workers))
    assert "Traceback" not in site.server.output
    assert (site.data_dir / "secret.key").stat().st_mode & 0o077 == 0

    site.start()
    assert "/welcome/" not in site.server.output
    teacher.await_stage(interrupted)
    workers = children(site)
    assert len(workers) == 3
    site.server.kill()
    eventually(lambda: all(map(has_ended, workers)))


def test_the_demo_has_a_teacher_a_history_and_a_pianist_all_marked_simulated(own_site):
    site = own_site("--demo")
    name, password = site.server.expect(r"name: +(\S+)\s+password: +(\S+)").groups()
    teacher = Visitor(site).sign_in(name, password)
    student = re.search(r'href="(/students/[\w-]{36}/)live/[^>]*>Watch Amara', teacher.get("/").text)[1]
    take = eventually(lambda: re.search(r"/takes/[\w-]+/", teacher.get(student).text))[0]
    assert site.summary(take)["main_fault"] == "low_wrists"
    assert all(words in teacher.get(student).text for words in ("Start Five-finger pattern", "Much better!"))
    with teacher.page_socket(teacher.live_path(student)) as connection:
        page = LivePage(connection)
        page.watch(3)
    assert len(page.readings[-1]["marks"]) == 2
    for path in ("/", student, take, teacher.live_path(student)):
        assert ">Simulated<" in teacher.get(path).text, path
    assert Visitor(site).get(site.first_teacher_path).ok


def test_manage_py_finds_no_problem_and_no_missing_migration(tmp_path):
    for command in (["check", "--fail-level", "WARNING"], ["makemigrations", "--check", "--dry-run"]):
        environment = os.environ | {"CAMIT_DATA_DIR": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, ROOT / "manage.py", *command], env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
