"""The socket of the browser's own camera, with the test in the page's place."""

import json
from contextlib import contextmanager

import pytest
from websockets import ConnectionClosed, InvalidStatus

from tests.running_site import PATIENCE_S, Visitor
from tests.webcam_footage import browser_packet
from vision.io.packets.codec import decode
from vision.io.packets.recording import read_packets


class Page:
    def __init__(self, socket):
        self.socket, self.status = socket, {}

    def hear(self):
        message = json.loads(self.socket.recv(PATIENCE_S))
        if message["type"] == "status":
            self.status = message
        return message

    def until(self, check):
        while not (self.status and check(self.status)):
            self.hear()
        return self.status

    def show(self, packet):
        self.socket.send(packet)
        while (message := self.hear())["type"] != "answer":
            pass
        return message["reading"]

    def start(self, **choices):
        self.socket.send(json.dumps({"type": "start", **choices}))
        return self.until(lambda status: status["take"])["take"]["url"]

    def stop(self, dropped=0):
        self.socket.send(json.dumps({"type": "stop", "sent": 5, "dropped": dropped, "unplugged": False}))
        self.until(lambda status: status["take"]["ended"])


@contextmanager
def page_of(visitor, student):
    with visitor.page_socket(f"{student}live/browser/") as socket:
        page = Page(socket)
        page.until(lambda status: status["ready"] or status["problem"])
        yield page


@pytest.fixture
def student(webcam_teacher):
    return webcam_teacher.add_student("Amara")


@pytest.fixture
def page(webcam_teacher, student):
    with page_of(webcam_teacher, student) as page:
        yield page


def test_only_the_take_is_stored_trimmed_and_at_its_true_times(site, page, two_hands):
    for index in range(3):
        assert page.show(browser_packet(100 + index / 15, two_hands[index]))["values"]["setup"] == "ok"
    take, times_s = page.start(assignment="9" * 30), [0, 0.07, 0.15, 0.5, 0.57]
    for time_s, rgb in zip(times_s, two_hands[3:], strict=False):
        reading = page.show(browser_packet(100.2 + time_s, rgb))
    page.stop(dropped=4)
    assert {mark["track"] for mark in reading["marks"]} == {"left", "right"}
    frames = [decode(packet) for packet in read_packets(site.folder(take) / "recording.camit")]
    assert [frame.time_s for frame in frames] == pytest.approx(times_s)
    assert all(frame.trimmed and frame.landmarks for frame in frames)
    assert "4 of 9 pictures were left out" in site.summary(take)["warnings"][0]


def test_between_two_looks_the_measures_stay(page, two_hands):
    for index, rgb in enumerate(two_hands[:4]):
        looked = page.show(browser_packet(index / 15, rgb))["values"]
    held = page.show(browser_packet(3 / 15 + 0.01, rgb))["values"]
    assert looked["left_finger_bend_deg"] is not None
    assert held == looked | {"measured": 0}


def test_a_dark_picture_is_reported(page, two_hands):
    assert page.show(browser_packet(0, two_hands[0] // 10))["values"]["setup"] == "too_dark"


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (lambda rgb: b"not a packet", "not a CAMIT packet"),
        (lambda rgb: browser_packet(0.5, rgb), "time runs backwards"),
        (lambda rgb: browser_packet(2, rgb, trimmed=True), "nothing but pictures"),
        (lambda rgb: browser_packet(2, rgb[:200], size=(640, 480)), "not all of the size"),
        (lambda rgb: browser_packet(2, rgb[:8, :8]), "64 to 1280 pixels"),
    ],
)
def test_a_bad_packet_ends_the_take_and_keeps_what_came_before(site, page, two_hands, bad, reason):
    take = page.start()
    page.show(browser_packet(1, two_hands[0]))
    assert page.show(bad(two_hands[1])) is None
    assert page.status["take"]["ended"]
    summary = site.summary(take)
    assert summary["frames"] == 1
    assert reason in summary["warnings"][0]


def test_it_needs_a_sign_in_the_sites_own_page_and_a_student_of_ones_own(site, webcam_teacher, student):
    path = f"{student}live/browser/"
    for visitor, where, origin in [
        (Visitor(site), path, None),
        (webcam_teacher, path, f"http://127.0.0.1:{site.port + 1}"),
        (webcam_teacher, "/students/00000000-0000-0000-0000-000000000000/live/browser/", None),
    ]:
        with pytest.raises(InvalidStatus, match="403"), visitor.page_socket(where, origin):
            pass


def test_signing_out_ends_the_take(site, student, two_hands):
    visitor = Visitor(site).sign_in("wanda")
    with page_of(visitor, student) as page, pytest.raises(ConnectionClosed):
        take = page.start()
        page.show(browser_packet(0, two_hands[0]))
        visitor.submit("/sign-out/")
        page.until(lambda status: False)
    summary = site.summary(take)
    assert summary["frames"] == 1 and "signed out" in summary["warnings"][0]


def test_without_the_weights_the_site_says_how_to_mend_it_and_depth_still_works(own_site, tmp_path):
    teacher = own_site(CAMIT_MODELS_DIR=str(tmp_path / "nothing")).first_teacher()
    student = teacher.add_student("Ben")
    with page_of(teacher, student) as page:
        assert "copy from the wheel" in page.status["problem"]
    video, depth = (
        teacher.submit(f"{student}upload/", name=name, size=9, fingerprint="1").json()
        for name in ("scales.mov", "scales.bag")
    )
    assert "copy from the wheel" in video["error"]
    assert depth["offset"] == 0
