"""A site with room for one camera, under a cap on its memory. docs/operations.md states each limit."""

import json
import socket
import struct
import sys
import zipfile
import zlib
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psutil
import pytest
from websockets import ConnectionClosed

from sessions.live.capacity import MAX_SOCKETS_A_USER
from sessions.live.socket import FLOODED
from tests.running_site import PATIENCE_S, LivePage, Site
from vision.capture.protocol import VERSION

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The cap is Linux's.")

_HEADROOM_BYTES = 10**9
"""Of address space that can be written to, which counts each new thread's whole stack."""


@pytest.fixture(scope="module")
def small(tmp_path_factory, weights):
    site = Site(tmp_path_factory.mktemp("small"), CAMIT_LIVE_PLACES="1", CAMIT_MODELS_DIR=str(weights))
    try:
        teacher = site.first_teacher()
        small = SimpleNamespace(site=site, teacher=teacher, student=teacher.add_student("Amara"))
        with ExitStack() as sockets:
            hear(camera(small, sockets)[0], "watch")
        for process in (site.server.process, *site.server.process.children(recursive=True)):
            process.rlimit(
                psutil.RLIMIT_DATA, (site.server.process.memory_info().data + _HEADROOM_BYTES,) * 2
            )
        yield small
        assert "Traceback" not in site.server.output
    finally:
        site.server.stop()


@pytest.fixture
def sockets():
    with ExitStack() as stack:
        yield stack


def camera(small, sockets, **options):
    agent = sockets.enter_context(small.site.agent_socket(small.teacher.camera_token(), max_queue=None))
    say(agent, "hello", version=VERSION, takes=[])
    path = small.teacher.live_path(small.student)
    return agent, LivePage(sockets.enter_context(small.teacher.page_socket(path, **options)))


def say(agent, word, **fields):
    agent.send(json.dumps({"type": word, **fields}))


def hear(agent, word):
    while (message := json.loads(agent.recv(PATIENCE_S)))["type"] != word:
        pass
    return message


def peak_mb(process):
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000


@pytest.mark.parametrize(
    "framing", [b"Content-Length: 2000000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n77359400\r\n"]
)
def test_an_anonymous_post_of_two_gigabytes_is_cut_off_and_costs_no_memory(small, framing):
    before_mb, sent_mb = peak_mb(small.site.server.process), 0
    with socket.create_connection(("127.0.0.1", small.site.port), PATIENCE_S) as connection:
        connection.sendall(b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\n" + framing)
        with suppress(ConnectionError):
            while sent_mb < 2000:
                connection.sendall(bytes(10**6))
                sent_mb += 1
    assert sent_mb < 100
    assert peak_mb(small.site.server.process) - before_mb < 100
    assert small.teacher.get("/").ok


def test_a_full_site_makes_new_cameras_wait_and_the_take_under_way_goes_on(small, sockets, lesson_packets):
    agent, page = camera(small, sockets)
    hear(agent, "watch")
    take = page.start()
    say(agent, "open", take=hear(agent, "record")["take"])
    late_agent, late_page = camera(small, sockets)
    late_page.until(lambda: late_page.status.get("full"))
    late_page.socket.send(json.dumps({"type": "start"}))
    with small.teacher.page_socket(f"{small.student}live/browser/") as browser:
        status = json.loads(browser.recv(PATIENCE_S))
        assert status["full"] and not status["ready"] and "starts by itself" in status["problem"]

    for packet in lesson_packets[:10]:
        agent.send(packet)
        page.watch(1)
    say(agent, "close", problem=None)
    hear(agent, "saved")
    assert small.site.summary(take)["frames"] == 10
    assert len(list(small.site.data_dir.glob("takes/*"))) == 1
    page.socket.close()
    assert hear(late_agent, "watch")["on"]
    late_page.until(lambda: not late_page.status["full"])


def test_a_user_has_only_so_many_sockets(small, sockets):
    token = small.teacher.camera_token()
    agents = [sockets.enter_context(small.site.agent_socket(token)) for _ in range(MAX_SOCKETS_A_USER + 1)]
    with pytest.raises(ConnectionClosed) as closed:
        agents[-1].recv(PATIENCE_S)
    assert closed.value.rcvd.code == FLOODED
    say(agents[0], "hello", version=0)
    assert hear(agents[0], "goodbye")


def test_a_packet_past_a_mebibyte_ends_its_socket(small, sockets):
    agent, _ = camera(small, sockets)
    with pytest.raises(ConnectionClosed):
        agent.send(bytes(2**20 + 1))
        hear(agent, "ack")


def test_an_upload_that_is_too_large_is_refused_before_it_is_sent(small):
    answer = small.teacher.submit(f"{small.student}upload/", name="a.zip", size=21 * 10**9, fingerprint="1")
    assert "larger than 20 GB" in answer.json()["error"]


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 16, 0, 0, 0, 0)
    parts = [header, b"IDAT" + zlib.compress(bytes(10**6)), b"IEND"]
    chunks = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in parts)
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


@pytest.mark.parametrize("depth", [huge_png, lambda: bytes(65 * 2**20)], ids=["picture", "unpacked"])
def test_a_small_file_that_claims_to_be_huge_fails_with_its_limit(small, lesson_zip, tmp_path, depth):
    path = tmp_path / "small.zip"
    with zipfile.ZipFile(lesson_zip) as good, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("camera.json", good.read("camera.json"))
        archive.writestr("depth/000000.png", depth())
    take = small.teacher.upload(small.student, path)
    small.teacher.await_stage(take, "unfinished analyse failed")
    assert "limit" in small.teacher.get(take).text
