import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.running_site import ROOT, eventually
from tests.vision.posture.test_webcam import frames
from vision.io.packets.codec import Encoder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="A named pipe holds the work still.")

POSTURES = ["correct", "low_wrists"]
DELIVER_AGAIN = """
from sessions.runs import lifecycle
from sessions.models import Run
for run in Run.objects.all():
    lifecycle.send(run)
"""


@contextmanager
def held_still(folder):
    """Learning stops in the middle, as it opens the take's looks."""
    [path] = folder.glob("looks-*.npz")
    looks = path.read_bytes()
    path.unlink()
    os.mkfifo(path)
    yield
    path.unlink()
    path.write_bytes(looks)


def test_no_upload_label_or_run_is_lost_to_kill_9_and_none_is_done_twice(
    own_site, sql, time_passes, tmp_path
):
    site, recording = own_site(), tmp_path / "lesson.camit"
    recording.write_bytes(data := b"".join(map(Encoder().encode, frames(POSTURES, 3, 0, None))))
    teacher = site.first_teacher()
    student = teacher.add_student("Amara")
    take = teacher.upload(student, recording)

    def settle():
        eventually(lambda: not sql(site, "SELECT 1 FROM takes_run WHERE state IN ('queued', 'running')"))

    def learner(attempt):
        where = f"job = 'teach' AND state = 'running' AND attempts = {attempt}"
        [(worker,)] = eventually(lambda: sql(site, f"SELECT worker FROM takes_run WHERE {where}"))
        return psutil.Process(int(worker.rpartition(":")[2]))

    settle()
    for number, label in enumerate(POSTURES):
        span = {"side": "right", "label": label, "start_s": 3 * number, "end_s": 3 * number + 3}
        assert teacher.submit(f"{take}labels", **span).ok

    with held_still(site.folder(take)):
        teacher.submit(f"{student}teach/learn")
        for attempt in (1, 2, 3):
            learner(attempt).kill()
        [(error,)] = eventually(lambda: sql(site, "SELECT error FROM takes_run WHERE state = 'failed'"))
        assert "stopped unexpectedly 3 times" in error
        assert "stopped unexpectedly" in teacher.get(f"{student}teach/").text

        # Everything dies at once: in the middle of learning, and of an upload.
        teacher.submit(f"{student}teach/learn")
        doomed = learner(1)
        half = teacher.submit(
            f"{student}upload/", name=recording.name, size=len(data), fingerprint="1"
        ).json()
        assert teacher.request("PUT", f"{half['url']}chunk/0", data=data[:5000]).json()["offset"] == 5000
        site.server.kill()
        with suppress(psutil.NoSuchProcess):
            doomed.kill()

    time_passes(site)
    site.start()
    again = teacher.submit(f"{student}upload/", name=recording.name, size=len(data), fingerprint="1").json()
    assert (again["url"], again["offset"]) == (half["url"], 5000)
    teacher.await_stage(teacher.upload(student, recording))
    settle()
    assert (site.folder(half["url"]) / "recording.camit").read_bytes() == data
    assert sql(site, "SELECT label FROM takes_label ORDER BY start_s") == [(label,) for label in POSTURES]
    assert sql(site, "SELECT number FROM takes_posturemodel") == [(1,)]

    done = sql(
        site, "SELECT id, attempts, state FROM takes_run WHERE job IN ('analyse', 'replay') ORDER BY id"
    )
    assert [run[1:] for run in done] == [(1, "done")] * 4
    command = [sys.executable, "-m", "camit_site"]
    subprocess.run(
        [*command, "manage", "shell", "-c", DELIVER_AGAIN], cwd=ROOT, env=site.environment, check=True
    )
    # This one waits behind those messages.
    teacher.await_stage(teacher.upload(student, recording))
    assert set(done) < set(sql(site, "SELECT id, attempts, state FROM takes_run"))
    settle()
    subprocess.run([*command, "check"], cwd=ROOT, env=site.environment, check=True)
