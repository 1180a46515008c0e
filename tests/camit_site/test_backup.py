"""The commands, on a site that is running. The backup goes from SQLite into PostgreSQL."""

import subprocess
import sys

import pytest

from tests.running_school import POSTGRES, new_site
from tests.running_site import ROOT, Camit, Site, Visitor

pytestmark = pytest.mark.skipif(not POSTGRES, reason="This needs PostgreSQL and Redis: see .ci/with-services")

ANALYSED_MEANWHILE = """
import sys
from pathlib import Path
from camit_site.server import start
start.set_up_django()
from sessions.keeping.backup import back_up

def wait_once(done, waits=[True]):
    if waits and waits.pop():
        print("The rows are read", flush=True)
        input()

print("Missing:", back_up(Path(sys.argv[1]), wait_once))
"""


def test_a_running_site_is_backed_up_and_comes_back_elsewhere(tmp_path, lesson_zip):
    archive, old = tmp_path / "site.zip", Site(tmp_path / "old")
    try:
        teacher = old.first_teacher()
        student, data = teacher.add_student("Zoë"), lesson_zip.read_bytes()
        position = teacher.submit(f"{student}upload/", name="a.zip", size=len(data), fingerprint="1").json()
        teacher.request("PUT", f"{position['url']}chunk/0", data=data[:1000])
        # The upload that the first rows speak of is finished, analysed and removed before it is copied.
        command = [sys.executable, "-c", ANALYSED_MEANWHILE, archive]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=ROOT, env=old.environment, **pipes) as backup:
            assert "rows are read" in backup.stdout.readline()
            (copy := tmp_path / "a.zip").write_bytes(data)
            take = teacher.upload(student, copy)
            assert take == position["url"]
            teacher.await_stage(take)
            assert backup.communicate("\n")[0] == "Missing: []\n"
        series, replay = (teacher.get(f"{take}{name}").content for name in ("series.csv", "replay.mp4"))
        again = Camit(old.data_dir, "backup", archive)
        assert again.wait() == 1
        assert "there already" in again.output
    finally:
        old.server.stop()

    new = new_site(tmp_path / "new")
    try:
        for command, words in (("restore", archive), "is restored"), (("check",), " 0 faulty"):
            done = subprocess.run(
                [sys.executable, "-m", "camit_site", *command],
                cwd=ROOT,
                env=new.environment,
                capture_output=True,
            )
            assert words in done.stdout.decode(), done
        teacher = Visitor(new).sign_in("clara")
        assert "Zoë" in teacher.get(student).text
        assert series.startswith(b"time_s")
        assert [teacher.get(f"{take}{name}").content for name in ("series.csv", "replay.mp4")] == [
            series,
            replay,
        ]
        assert teacher.add_student("Ben") != student
    finally:
        new.server.stop()
