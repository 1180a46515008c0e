"""Both sockets of a running site, with the test in the agent's place."""

import json
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest
from websockets import ConnectionClosed, InvalidStatus

from sessions.live.page_socket import WINDOW_VIEWS
from sessions.live.socket import FLOODED, MAX_WAITING_MESSAGES
from tests.running_site import PASSWORD, PATIENCE_S, LivePage, Visitor
from vision.capture.protocol import VERSION
from vision.io.packets.codec import Encoder, decode
from vision.io.packets.recording import read_packets


class HandAgent:
    def __init__(self, socket):
        self.socket = socket

    def say(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def hear(self, kind):
        while (message := json.loads(self.socket.recv(PATIENCE_S)))["type"] != kind:
            pass
        return message

    def send(self, packets):
        for packet in packets:
            self.socket.send(packet)
            self.hear("ack")

    def open(self, take_id):
        self.say("open", take=take_id)
        return self.hear("opened")


@pytest.fixture
def rig(site, teacher):
    student, token = teacher.add_student("Amara"), teacher.camera_token()
    path = teacher.live_path(student)
    with ExitStack() as sockets:

        def connect(takes=(), version=VERSION, token=token):
            agent = HandAgent(sockets.enter_context(site.agent_socket(token, max_queue=None)))
            agent.say("hello", version=version, takes=list(takes))
            return agent

        page = LivePage(sockets.enter_context(teacher.page_socket(path)))
        yield SimpleNamespace(student=student, token=token, path=path, page=page, connect=connect)


def begin_take(rig):
    agent = rig.connect()
    take = rig.page.start()
    take_id = agent.hear("record")["take"]
    agent.open(take_id)
    return agent, take, take_id


def refusal(connecting):
    with pytest.raises(InvalidStatus) as refused, connecting():
        pass
    return refused.value.response.status_code


def test_only_the_cameras_owner_may_watch_and_only_from_the_sites_own_pages(site, teacher, rig):
    own = teacher.add_student("Ben", username="ben", password=PASSWORD)
    ben = Visitor(site).sign_in("ben")
    ben.camera_token()
    for visitor, path in [
        (Visitor(site), rig.path),
        (ben, teacher.live_path(own)),
        (ben, ben.live_path(rig.student)),
        (teacher, ben.live_path(own)),
        (teacher, "/no/such/socket"),
    ]:
        assert refusal(lambda visitor=visitor, path=path: visitor.page_socket(path)) == 403
    for origin in ("http://elsewhere.invalid", f"http://127.0.0.1:{site.port + 1}", "null"):
        assert refusal(lambda origin=origin: teacher.page_socket(rig.path, origin)) == 403


def test_an_agent_needs_its_token_and_must_not_be_a_browser(site, rig):
    assert refusal(lambda: site.agent_socket("guess")) == 403
    assert refusal(lambda: site.agent_socket(rig.token, origin=site.url)) == 403


def test_signing_out_closes_the_pages_socket(site, rig):
    visitor = Visitor(site).sign_in("clara")
    with visitor.page_socket(rig.path) as socket, pytest.raises(ConnectionClosed):
        visitor.submit("/sign-out/")
        LivePage(socket).until(lambda: False)


def test_the_camera_is_on_only_while_watched_and_its_set_up_check_is_not_stored(site, rig, lesson_packets):
    stored = set(site.data_dir.glob("takes/*"))
    agent = rig.connect()
    assert agent.hear("watch")["on"]
    agent.say("preview")
    agent.send(lesson_packets[:3])
    rig.page.watch(3)
    assert rig.page.readings[-1]["values"]["setup"] == "ok"
    rig.page.socket.close()
    assert not agent.hear("watch")["on"]
    assert set(site.data_dir.glob("takes/*")) == stored


def test_a_page_that_falls_behind_misses_pictures_but_no_cue(rig, lesson_packets):
    agent, _, _ = begin_take(rig)
    agent.send(lesson_packets)
    agent.say("close", problem=None)
    rig.page.await_end()
    cues = [reading["cue"]["text"] for reading in rig.page.readings if reading["cue"]]
    assert cues == ["Keep your left wrist up"]
    assert len(rig.page.readings) < 3 * WINDOW_VIEWS


def test_the_score_is_there_when_the_take_ends(teacher, rig, lesson_packets):
    agent, take, _ = begin_take(rig)
    agent.send(lesson_packets[:30])
    rig.page.socket.send("stop")
    agent.hear("stop")
    agent.say("close", problem=None)
    agent.hear("saved")
    assert "out of 100" in teacher.get(take).text


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda packets: packets[20][:-1] + bytes([packets[20][-1] ^ 1]), "checksum"),
        (lambda packets: b"rubbish", "not a CAMIT packet"),
        (lambda packets: packets[0], "time runs backwards"),
    ],
)
def test_a_malformed_packet_ends_the_take_and_keeps_the_rest(
    site, teacher, rig, lesson_packets, spoil, reason
):
    agent, take, _ = begin_take(rig)
    agent.send(lesson_packets[:20])
    agent.socket.send(spoil(lesson_packets))
    assert reason in agent.hear("refused")["reason"]
    assert site.summary(take)["frames"] == 20
    assert reason in teacher.get(take).text


def test_an_interrupted_take_goes_on_from_what_the_site_has(site, rig, lesson_packets):
    agent, take, take_id = begin_take(rig)
    agent.send(lesson_packets[:10])
    successor = rig.connect([take_id])
    assert "another agent" in agent.hear("goodbye")["reason"]
    assert successor.open(take_id) == {"type": "opened", "count": 10, "stop": False}
    successor.send(lesson_packets[10:20])
    successor.say("close", problem=None)
    successor.hear("saved")
    assert site.summary(take)["frames"] == 20
    assert list(read_packets(site.folder(take) / "recording.camit")) == lesson_packets[:20]
    successor.say("open", take=take_id)
    assert successor.hear("saved")


def test_stop_works_while_the_agent_is_away_and_nothing_after_it_is_kept(site, teacher, rig, lesson_packets):
    agent, take, take_id = begin_take(rig)
    agent.send(lesson_packets[:1])
    agent.socket.close()
    rig.page.socket.send("stop")
    rig.page.await_end()
    teacher.await_stage(take)
    agent = rig.connect([take_id])
    assert agent.open(take_id)["stop"]
    an_hour_on = Encoder().encode(replace(decode(lesson_packets[1]), time_s=3600))
    agent.send([an_hour_on])
    agent.say("close", problem=None)
    agent.hear("saved")
    teacher.await_stage(take)
    assert site.summary(take)["frames"] == 1


def test_a_take_that_its_agent_has_forgotten_is_analysed_as_it_stands(site, rig, lesson_packets):
    agent, take, _ = begin_take(rig)
    agent.send(lesson_packets[:5])
    agent.socket.close()
    rig.connect(takes=[])
    assert site.summary(take)["frames"] == 5


def test_an_agent_cannot_write_into_somebody_elses_take(site, teacher, rig):
    _, _, take_id = begin_take(rig)
    teacher.add_student("Dev", username="dev", password=PASSWORD)
    intruder = rig.connect(token=Visitor(site).sign_in("dev").camera_token())
    for wanted in (take_id, "../x"):
        intruder.say("open", take=wanted)
        assert "no such take" in intruder.hear("refused")["reason"]


def test_an_agent_that_does_not_wait_for_answers_is_cut_off(rig, lesson_packets):
    agent = rig.connect()
    agent.say("preview")
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(50 * MAX_WAITING_MESSAGES):
            agent.socket.send(lesson_packets[0])
        agent.hear("the end")
    assert closed.value.rcvd.code == FLOODED


def test_a_take_says_why_its_camera_ended_it(teacher, rig, lesson_packets):
    agent, take, _ = begin_take(rig)
    agent.send(lesson_packets[:5])
    agent.say("close", problem="It was unplugged.")
    agent.hear("saved")
    assert "The take ended early: It was unplugged." in teacher.get(take).text


def test_an_agent_of_another_version_is_told_so(rig):
    assert "same version" in rig.connect(version=VERSION + 1).hear("goodbye")["reason"]


def test_withdrawing_consent_stops_the_take_and_no_more_of_it_is_taken_in(teacher, rig, lesson_packets):
    agent, _, take_id = begin_take(rig)
    agent.send(lesson_packets[:5])
    teacher.submit(f"{rig.student}consent/withdraw")
    agent.hear("stop")
    with pytest.raises(ConnectionClosed):
        rig.page.until(lambda: False)
    back = rig.connect(takes=[take_id])
    back.say("open", take=take_id)
    assert "no consent" in back.hear("refused")["reason"]
