"""`camit agent` as a process, against a running site."""

import csv
from itertools import pairwise

import pytest

from tests.running_site import Camit, LivePage, eventually
from vision.capture.pairing import pair
from vision.errors import CamitError
from vision.io.packets.recording import read_packets


def spooled(tmp_path):
    return list((tmp_path / "camera").glob("agent/spool/*.camit"))


def test_what_is_captured_while_the_site_is_dead_arrives_afterwards(
    own_site, start_agent, lesson_zip, lesson, tmp_path
):
    site = own_site()
    teacher = site.first_teacher()
    student = teacher.add_student("Amara")
    start_agent(teacher, "--play", lesson_zip)
    with teacher.page_socket(teacher.live_path(student)) as socket:
        take = LivePage(socket).start()
        recording = site.folder(take) / "recording.camit"
        eventually(lambda: recording.exists() and recording.stat().st_size)
        site.server.kill()
    [kept] = spooled(tmp_path)
    eventually(lambda: kept.stat().st_size > recording.stat().st_size)
    site.start()
    assert site.summary(take)["frames"] == len(lesson)
    eventually(lambda: not spooled(tmp_path))


def test_a_killed_agent_delivers_its_take_when_started_again(site, teacher, start_agent, tmp_path):
    agent = start_agent(teacher, "--simulate")
    with teacher.page_socket(teacher.live_path(teacher.add_student("Amara"))) as socket:
        take = LivePage(socket).start()
        eventually(lambda: any(path.stat().st_size > 200_000 for path in spooled(tmp_path)))
        agent.kill()
    captured = spooled(tmp_path)[0].read_bytes()
    again = Camit(tmp_path / "camera", "agent", "--simulate")
    try:
        teacher.await_stage(take)
    finally:
        assert again.stop() == 0
    packets = list(read_packets(site.folder(take) / "recording.camit"))
    assert captured.startswith(b"".join(packets))
    assert len(captured) - len(b"".join(packets)) < 2 * len(packets[-1])
    assert "Simulated" in teacher.get(take).text


def test_stop_on_the_page_ends_the_take_with_no_frame_missing(site, teacher, start_agent):
    start_agent(teacher, "--simulate")
    with teacher.page_socket(teacher.live_path(teacher.add_student("Amara"))) as socket:
        page = LivePage(socket)
        take = page.start()
        page.watch(15)
        socket.send("stop")
        page.await_end()
    with (site.results(take) / "series.csv").open() as file:
        times_s = [float(row["time_s"]) for row in csv.DictReader(file)]
    assert times_s[0] == 0
    assert {round(30 * (after - before)) for before, after in pairwise(times_s)} == {1}


def test_a_missing_camera_is_reported_until_the_agent_is_removed(teacher, start_agent, tmp_path):
    agent = start_agent(teacher)
    if "will look again" not in agent.output:
        pytest.skip("A RealSense camera is plugged in.")
    with teacher.page_socket(teacher.live_path(teacher.add_student("Amara"))) as socket:
        page = LivePage(socket)
        page.until(lambda: page.status.get("problem"))
    assert "RealSense" in page.status["problem"]
    assert page.status["problem"] in agent.output
    teacher.submit(f"/cameras/{teacher.newest_camera()}/remove")
    assert agent.wait() == 1
    assert "was removed" in agent.output
    again = Camit(tmp_path / "camera", "agent")
    assert again.wait() == 1
    assert "Pair it again" in again.output


def test_an_unpaired_agent_says_how_to_pair(tmp_path):
    agent = Camit(tmp_path, "agent")
    assert agent.wait() == 1
    assert agent.output.startswith("camit: this computer is not paired")


def test_a_wrong_code_or_address_gets_one_line(site):
    with pytest.raises(CamitError, match="refused to pair: That code is wrong"):
        pair(site.url, "WRONG", "Studio")
    with pytest.raises(CamitError, match="not a site's address"):
        pair("studio", "WRONG", "Studio")
