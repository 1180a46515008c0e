"""Several live depth students at once, with a teacher opening pages meanwhile.

    python -m benchmarks.site.school_live [--students 4] [--seconds 600] [--unruly]
    .ci/with-services python -m benchmarks.site.school_live --school  # PostgreSQL, Redis, two web processes

The site is real. Agents and pages would be on other computers, so here one light process speaks for them all
over real sockets: it replays packets of a simulated pianist, and draws nothing. A frame's delay runs from the
moment when it is due to its arrival at the page. `benchmarks.site.live` adds a real agent and browser.
`--unruly` adds an agent that sends as fast as it can, another that ignores its window, and a page that
reads one message a second.
"""

import argparse
import asyncio
import itertools
import json
import struct
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from tests.running_school import School
from tests.running_site import Site
from vision.capture.protocol import SOCKET_PATH, VERSION, WINDOW_PACKETS
from vision.catalog import ANALYSES
from vision.io.packets.codec import HEADER, MAGIC, Encoder
from vision.io.packets.codec import VERSION as PACKET_VERSION
from vision.simulate.piano.pianist import Passage, perform

FPS = 30
_TIME_AT = HEADER.size + 5
_OPTIONS = {"proxy": None, "compression": None, "close_timeout": 1, "ping_interval": None}


def playing() -> list[bytes]:
    """Four seconds at 640x480, to and fro."""
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    passages = [Passage(2, "correct", "correct"), Passage(2, "low_wrists", "correct")]
    packets = [encoder.encode(trim(shot.frame)) for shot in perform(18, passages)]
    return packets + packets[::-1]


def packet_at(packets: list[bytes], index: int) -> bytes:
    packet = packets[index % len(packets)]
    body = packet[HEADER.size : _TIME_AT] + struct.pack("<d", index / FPS) + packet[_TIME_AT + 8 :]
    return HEADER.pack(MAGIC, PACKET_VERSION, len(packet), zlib.crc32(body)) + body


async def hear(socket, word: str) -> dict:
    while (message := json.loads(await socket.recv()))["type"] != word:
        pass
    return message


async def say(socket, word: str, **fields) -> None:
    await socket.send(json.dumps({"type": word, **fields}))


class Student:
    """An agent and its page. `habit` is "steady", "fast", "flooding" or "slow page"."""

    def __init__(self, site, teacher, habit: str, swapped: bool) -> None:
        self.habit, self.sent, self.delays_ms, self.began_s = habit, 0, [], 0.0
        self.path, self._token = teacher.add_student(habit), teacher.camera_token()
        pages, agents = (site.agents_url, site.url) if swapped else (site.url, site.agents_url)
        self._agent_url = f"ws{agents[4:]}/{SOCKET_PATH}"
        self._origin, self._live_path = pages, teacher.live_path(self.path)
        self._cookies = "; ".join(f"{name}={value}" for name, value in teacher.http.cookies.items())

    async def get_ready(self) -> None:
        token, cookies = {"Authorization": f"Bearer {self._token}"}, {"Cookie": self._cookies}
        self._agent = await connect(self._agent_url, additional_headers=token, **_OPTIONS)
        await say(self._agent, "hello", version=VERSION, takes=[], simulated=True)
        url = f"ws{self._origin[4:]}{self._live_path}"
        self._page = await connect(url, origin=self._origin, additional_headers=cookies, **_OPTIONS)
        self._watching = asyncio.create_task(self._watch())
        await hear(self._agent, "watch")
        await say(self._page, "start")
        take_id = (await hear(self._agent, "record"))["take"]
        self.take = f"/takes/{take_id}/"
        await say(self._agent, "open", take=take_id)
        await hear(self._agent, "opened")

    async def play(self, packets: list[bytes], began_s: float, seconds: float) -> None:
        self.began_s = began_s
        window = asyncio.Semaphore(10**9 if self.habit == "flooding" else WINDOW_PACKETS)
        listening = asyncio.create_task(self._listen(window))
        on_time = self.habit in ("steady", "slow page")
        with suppress(ConnectionClosed):
            while self.sent < seconds * FPS if on_time else time.monotonic() < began_s + seconds:
                await asyncio.sleep(began_s + self.sent / FPS - time.monotonic() if on_time else 0)
                await window.acquire()
                captured = int((time.monotonic() - began_s) * FPS) + 1
                if on_time and captured > self.sent + 1:
                    await say(self._agent, "behind", captured=captured)
                await self._agent.send(packet_at(packets, self.sent))
                self.sent += 1
        await asyncio.sleep(began_s + seconds + 1 - time.monotonic())
        self._listening = listening

    async def finish(self) -> None:
        with suppress(ConnectionClosed):
            await say(self._agent, "close", problem=None)
        await self._listening
        self._watching.cancel()
        await asyncio.gather(self._agent.close(), self._page.close())

    async def _listen(self, window: asyncio.Semaphore) -> None:
        with suppress(ConnectionClosed):
            while (word := json.loads(await self._agent.recv())["type"]) != "saved":
                if word == "ack":
                    window.release()
        window.release()

    async def _watch(self) -> None:
        with suppress(ConnectionClosed):
            async for message in self._page:
                if isinstance(message, bytes):
                    time_s = json.loads(message[4 : 4 + int.from_bytes(message[:4], "little")])["time_s"]
                    self.delays_ms.append(1000 * (time.monotonic() - self.began_s - time_s))
                    await asyncio.sleep(1 if self.habit == "slow page" else 0)
                    await self._page.send("ack")


def browse(teacher, paths: list[str], webs: list, until_s: float) -> tuple[list[float], list[float]]:
    """Two pages a second. Gives their times, and the web processes' memory at each."""
    waits_ms, sizes_mb = [], []
    for path in itertools.takewhile(lambda _: time.monotonic() < until_s, itertools.cycle(paths)):
        began_s = time.monotonic()
        teacher.get(path).raise_for_status()
        waits_ms.append(1000 * (time.monotonic() - began_s))
        sizes_mb.append(sum(web.memory_info().rss for web in webs) / 1e6)
        time.sleep(max(0, began_s + 0.5 - time.monotonic()))
    return waits_ms, sizes_mb


async def lesson(site, count: int, seconds: float, unruly: bool) -> None:
    packets, teacher = playing(), site.first_teacher()
    webs = [web.process for web in getattr(site, "webs", [site.server])]
    recording = site.data_dir / "earlier.camit"
    recording.write_bytes(b"".join(packets[: len(packets) // 2]))
    teacher.await_stage(earlier := teacher.upload(first := teacher.add_student("Earlier"), recording))
    paths = ["/", first, f"{first}history/", earlier, "/cameras/"]
    for path in paths:
        teacher.get(path).raise_for_status()
    habits = ["steady"] * count + ["fast", "flooding", "slow page"] * unruly
    students = [Student(site, teacher, habit, index % 2 == 1) for index, habit in enumerate(habits)]
    for student in students:
        await student.get_ready()

    cpu_s, began_s = -sum(sum(web.cpu_times()[:2]) for web in webs), time.monotonic() + 0.2
    (waits_ms, sizes_mb), *_ = await asyncio.gather(
        asyncio.to_thread(browse, teacher, paths, webs, began_s + seconds),
        # Cameras are not in step with each other.
        *(each.play(packets, began_s + n / len(students) / FPS, seconds) for n, each in enumerate(students)),
    )
    cpu_s += sum(sum(web.cpu_times()[:2]) for web in webs)
    await asyncio.gather(*(each.finish() for each in students))

    steady = students[:count]
    sent, delays_ms = sum(each.sent for each in steady), np.concatenate([each.delays_ms for each in steady])
    recorded = sum(site.summary(each.take)["frames"] for each in steady)
    frames = sum(each.sent for each in students if each.habit != "flooding")
    print(f"{count} students for {seconds:g} s: {sent} frames of {len(packets[0]) / 1e3:.0f} kB")
    print(f"Not recorded: {sent - recorded}. Not shown: {sent - len(delays_ms)}")
    print("Due to page: p50 {:.0f} ms, p95 {:.0f} ms, most {:.0f} ms".format(*_spread(delays_ms)))
    print("Pages: p50 {:.0f} ms, p95 {:.0f} ms, most {:.0f} ms".format(*_spread(waits_ms)))
    print(f"Web CPU, pages included: {1000 * cpu_s / frames:.2f} ms a frame, {cpu_s / seconds:.2f} cores")
    fifths = np.linspace(0, len(sizes_mb) - 1, 6, dtype=int)
    print("Web memory at the start and after each fifth, MB:", *(f"{sizes_mb[at]:.0f}" for at in fifths))
    for each in students[count:]:
        print(f"{each.habit}: sent {each.sent} frames, and its page got {len(each.delays_ms)}")


def _spread(values) -> np.ndarray:
    return np.percentile(values, [50, 95, 100])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--unruly", action="store_true")
    parser.add_argument("--school", action="store_true")
    args = parser.parse_args()
    places = str(args.students + 3 * args.unruly)
    with tempfile.TemporaryDirectory() as name:
        site = (School if args.school else Site)(Path(name), CAMIT_LIVE_PLACES=places)
        try:
            asyncio.run(lesson(site, args.students, args.seconds, args.unruly))
        finally:
            site.server.stop()


if __name__ == "__main__":
    main()
