"""One recording by socket, upload and command line gives the same files."""

import json
import re
import shutil
from pathlib import Path

import pytest
from websockets import ConnectionClosed

from tests.conducting_takes import conducted
from tests.running_site import PATIENCE_S, Camit, LivePage
from vision.io.depth.folder import write_folder
from vision.simulate.conducting.cameras import in_depth

FPS = 20


@pytest.fixture
def waltz_zip(tmp_path):
    path = conducted((4, "3/4", 150), fps=FPS, idle_s=0.5)
    shots = in_depth(3, path.times_s, path.palms_m, path.shoulders_m, picture=(320, 240))
    write_folder(folder := tmp_path / "waltz", (shot.frame for shot in shots), FPS)
    return Path(shutil.make_archive(folder, "zip", folder))


def assert_paths_agree(site, kind, recording, live, uploaded, tmp_path):
    command = Camit(tmp_path, "analyse", kind, recording, "--out", tmp_path / "out")
    assert command.wait() == 0, command.output
    for name in ("summary.json", "series.csv", "spans.csv"):
        expected = (tmp_path / "out" / recording.stem / name).read_text()
        assert (site.results(live) / name).read_text() == expected, name
        assert (site.results(uploaded) / name).read_text() == expected, name
    assert len({(site.folder(take) / "recording.camit").read_bytes() for take in (live, uploaded)}) == 1


def test_posture_agrees(site, teacher, start_agent, lesson_zip, tmp_path):
    student = teacher.add_student("Amara")
    start_agent(teacher, "--play", lesson_zip)
    live = teacher.play_through(student)
    assert_paths_agree(site, "posture", lesson_zip, live, teacher.upload(student, lesson_zip), tmp_path)
    assert site.summary(live)["main_fault"] == "low_wrists"


def test_conducting_agrees_and_a_follower_gets_only_the_beat(site, teacher, start_agent, waltz_zip, tmp_path):
    student = teacher.add_student("Elif")
    follow = re.search(r"/follow/[\w-]+/", teacher.submit(f"{student}ensemble/", name="Strings").text)[0]
    start_agent(teacher, "--play", waltz_zip)
    with teacher.page_socket(follow, max_queue=None) as follower:
        with teacher.page_socket(f"{teacher.live_path(student)}?kind=conducting") as socket:
            page = LivePage(socket)
            live = page.start()
            page.await_end()
        teacher.submit(f"{student}ensemble/end")
        heard = []
        with pytest.raises(ConnectionClosed):
            while True:
                heard.append(json.loads(follower.recv(PATIENCE_S)))
    assert {tuple(each) for each in heard} == {("type", "beats", "beat", "metre", "tempo_bpm")}
    assert any(each["metre"] == "3/4" and each["beat"] for each in heard)

    uploaded = teacher.upload(student, waltz_zip, "?kind=conducting")
    assert_paths_agree(site, "conducting", waltz_zip, live, uploaded, tmp_path)
    assert site.summary(live)["metre"] == "3/4"
