import json
import re
import zipfile
from dataclasses import asdict

import cv2
import pytest
from websockets import ConnectionClosed

from tests.conducting_takes import conducted
from tests.running_site import PATIENCE_S, Camit, LivePage
from vision.simulate.conducting.cameras import in_depth

FPS = 20


@pytest.fixture(scope="module")
def waltz_zip(tmp_path_factory):
    path = conducted((4, "3/4", 150), fps=FPS, idle_s=0.5)
    shots = list(in_depth(3, path.times_s, path.palms_m, path.shoulders_m, picture=(320, 240)))
    with zipfile.ZipFile(zipped := tmp_path_factory.mktemp("waltz") / "waltz.zip", "w") as archive:
        archive.writestr("camera.json", json.dumps(asdict(shots[0].frame.camera) | {"fps": FPS}))
        for index, shot in enumerate(shots):
            archive.writestr(f"depth/{index:06}.png", cv2.imencode(".png", shot.frame.depth)[1].tobytes())
    return zipped


def test_socket_task_and_command_line_agree_and_a_follower_gets_only_the_beat(
    site, teacher, start_agent, waltz_zip, tmp_path
):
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
    command = Camit(tmp_path, "analyse", "conducting", waltz_zip, "--out", tmp_path / "out")
    assert command.wait() == 0, command.output
    assert site.summary(live)["metre"] == "3/4"
    for name in ("summary.json", "series.csv", "spans.csv"):
        expected = (tmp_path / "out" / "waltz" / name).read_text()
        assert (site.results(live) / name).read_text() == expected, name
        assert (site.results(uploaded) / name).read_text() == expected, name
