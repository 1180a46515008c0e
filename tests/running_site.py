"""A real `camit serve` and real agents, used as people use them. The live benchmark shares this."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import cv2
import psutil
import requests
from websockets.sync.client import connect

ROOT = Path(__file__).parent.parent
PASSWORD = "middle-c-261"
# Generous, as the first run compiles the kernels and CI machines stall.
PATIENCE_S = 180


def eventually(check, what="the condition"):
    """The first true value that `check` gives."""
    deadline_s = time.monotonic() + PATIENCE_S
    while not (found := check()):
        assert time.monotonic() < deadline_s, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return found


class Camit:
    """One `camit` command, with its output in a file."""

    def __init__(self, data_dir, *args, **environment):
        data_dir.mkdir(parents=True, exist_ok=True)
        self._log = data_dir / f"output-{time.monotonic_ns()}.txt"
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                [sys.executable, "-m", "camit_site", *map(str, args)],
                cwd=ROOT,
                env=os.environ | {"CAMIT_DATA_DIR": str(data_dir), "PYTHONUTF8": "1"} | environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    @property
    def output(self):
        return self._log.read_text("utf-8")

    def expect(self, pattern):
        def look():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.output)
            assert found or not ended, self.output
            return found

        return eventually(look, pattern)

    def wait(self):
        return self.process.wait(PATIENCE_S)

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
        return self.wait()

    def kill(self):
        self.process.kill()
        self.wait()


class Site:
    def __init__(self, data_dir, *args, **environment):
        # Tests leave cameras behind them, and a machine with few cores would soon be full.
        self.data_dir, self._args, self._environment = (
            data_dir,
            args,
            {"CAMIT_LIVE_PLACES": "40"} | environment,
        )
        self.port = 0
        self.start()

    def start(self):
        """Also again after a stop, on the same port."""
        self.server = Camit(self.data_dir, "serve", "--port", self.port, *self._args, **self._environment)
        self.port = int(self.server.expect(r"(?s)http://127.0.0.1:(\d+)/.*Ctrl\+C")[1])
        self.url = self.agents_url = f"http://127.0.0.1:{self.port}"

    @property
    def environment(self):
        """For a script that is to use this site's database and media."""
        return os.environ | self._environment | {"CAMIT_DATA_DIR": str(self.data_dir)}

    @property
    def first_teacher_path(self):
        return self.server.expect(r"/welcome/\w+/")[0]

    def first_teacher(self):
        teacher = Visitor(self)
        teacher.submit(self.first_teacher_path, username="clara", password1=PASSWORD, password2=PASSWORD)
        return teacher

    def folder(self, take):
        return self.data_dir / "takes" / take.split("/")[2]

    def results(self, take):
        """The folder of a take's report, once it has one."""
        return eventually(lambda: next(self.folder(take).glob("results-*/summary.json"), None)).parent

    def summary(self, take):
        return json.loads((self.results(take) / "summary.json").read_text())

    def agent_socket(self, token, **options):
        headers = {"Authorization": f"Bearer {token}"}
        url = f"ws{self.agents_url.removeprefix('http')}/agent/socket"
        return connect(url, additional_headers=headers, proxy=None, **options)


class Visitor:
    """Somebody with cookies. Students, cameras and takes are known by the paths of their pages."""

    def __init__(self, site):
        self.site, self.http = site, requests.Session()
        self.http.trust_env = False

    def request(self, method, path, **options):
        headers = {"X-CSRFToken": self.http.cookies.get("camit_csrf", "")} | options.pop("headers", {})
        return self.http.request(method, self.site.url + path, headers=headers, timeout=PATIENCE_S, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def submit(self, path, **fields):
        if "camit_csrf" not in self.http.cookies:
            self.get(path)
        return self.request("POST", path, data=fields)

    def sign_in(self, username, password=PASSWORD):
        self.submit("/sign-in/", username=username, password=password)
        return self

    def add_student(self, name, **fields):
        return self.submit("/students/add/", name=name, consent="on", **fields).url.removeprefix(
            self.site.url
        )

    def pairing_code(self):
        return re.search(r"--pair <b>(.*?)</b>", self.submit("/cameras/").text)[1]

    def camera_token(self):
        return (
            Visitor(self.site)
            .request("POST", "/agent/pair", data={"code": self.pairing_code()})
            .json()["token"]
        )

    def newest_camera(self):
        return re.findall(r"/cameras/([\w-]+)/remove", self.get("/cameras/").text)[-1]

    def start_agent(self, data_dir, *args):
        agent = Camit(data_dir, "agent", "--site", self.site.agents_url, "--pair", self.pairing_code(), *args)
        agent.expect("Connected to")
        return agent

    def live_path(self, student):
        return f"{student}live/{self.newest_camera()}/"

    def lend_sign_in(self, context):
        """To a context of the browser."""
        cookies = self.http.cookies.items()
        context.add_cookies([{"name": name, "value": value, "url": self.site.url} for name, value in cookies])

    def page_socket(self, path, origin=None, **options):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        url = f"ws://127.0.0.1:{self.site.port}{path}"
        # With pictures left unread, the site's answer to a close is never seen.
        options = {"proxy": None, "close_timeout": 0.2} | options
        return connect(url, origin=origin or self.site.url, additional_headers={"Cookie": cookies}, **options)

    def play_through(self, student):
        """Press Start, and wait until the recording that the newest camera plays has ended the take."""
        with self.page_socket(self.live_path(student)) as socket:
            page = LivePage(socket)
            take = page.start()
            page.await_end()
        return take

    def upload(self, student, path, query=""):
        return self.send(f"{student}upload/{query}", path)

    def send(self, url, path):
        """As any of the upload pages does. Gives the path of the page that it would go to."""
        size = path.stat().st_size
        position = self.submit(url, name=path.name, size=size, fingerprint="1").json()
        with path.open("rb") as file:
            while (offset := position["offset"]) < size:
                file.seek(offset)
                chunk = file.read(position["chunk_bytes"])
                position = self.request("PUT", f"{position['take']}chunk/{offset}", data=chunk).json()
                assert "error" not in position, position
        return position["url"]

    def await_stage(self, take, stage="done replay done"):
        eventually(lambda: self.get(f"{take}progress").json()["stage"] == stage, stage)


class LivePage:
    """What the live page's script does, without a browser."""

    def __init__(self, socket):
        self.socket, self.status, self.readings = socket, {"take": None, "online": False}, []

    def until(self, check):
        deadline_s = time.monotonic() + PATIENCE_S
        while not check():
            message = self.socket.recv(deadline_s - time.monotonic())
            if isinstance(message, str):
                self.status = json.loads(message)
            else:
                self.readings.append(json.loads(message[4 : 4 + int.from_bytes(message[:4], "little")]))
                self.socket.send("ack")

    def start(self, **choices):
        self.until(lambda: self.status["online"])
        self.socket.send(json.dumps({"type": "start", **choices}))
        self.until(lambda: self.status["take"])
        return self.status["take"]["url"]

    def watch(self, frames):
        wanted = len(self.readings) + frames
        self.until(lambda: len(self.readings) >= wanted)

    def await_end(self):
        self.until(lambda: self.status["take"] and self.status["take"]["ended"])


def find_chromium():
    names = [os.environ.get("CAMIT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def fake_camera_flags(pictures, folder, to_and_fro=True):
    """Makes Chromium's camera show these RGB pictures for ever, 30 a second."""
    height, width = pictures[0].shape[:2]
    shown = pictures + pictures[::-1] if to_and_fro else pictures
    frames = (b"FRAME\n" + cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420).tobytes() for rgb in shown)
    path = folder / "camera.y4m"
    path.write_bytes(f"YUV4MPEG2 W{width} H{height} F30:1 Ip A1:1 C420jpeg\n".encode() + b"".join(frames))
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]


def launch_chromium(playwright, *more_flags):
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*flags, *more_flags])
