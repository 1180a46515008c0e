"""A site with a teacher and a browser, and the timing of a command, an upload, a download or a page."""

import functools
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.timing.inputs import Inputs
from benchmarks.timing.meter import Figure, Meter
from tests.running_site import Camit, Site, Visitor
from vision.landmarks.weights import ensure_weights

_LOADED_MS = """() => Math.max(
    performance.getEntriesByType("navigation")[0].loadEventEnd,
    ...performance.getEntriesByType("resource").map((each) => each.responseEnd),
)"""
_QUIET_MS = 300


class Bench(ExitStack):
    def __init__(self, folder: Path, inputs: Inputs, meter: Meter, browser: Browser) -> None:
        super().__init__()
        self.folder, self.inputs, self.meter, self._browser = folder, inputs, meter, browser
        self.environment = {"CAMIT_MODELS_DIR": str(ensure_weights())}
        self.out = folder / "out"

    @functools.cached_property
    def site(self) -> Site:
        site = Site(self.folder / "site", **self.environment)
        self.callback(site.server.stop)
        await_rest(site)
        return site

    @functools.cached_property
    def teacher(self) -> Visitor:
        return self.site.first_teacher()

    @functools.cached_property
    def _page(self) -> Page:
        context = self.enter_context(self._browser.new_context(base_url=self.site.url))
        self.teacher.lend_sign_in(context)
        return context.new_page()

    def command(
        self, feature: str, *args: object, data_dir: Path | None = None, **environment: str
    ) -> Figure:
        with self.meter.timing(feature, "command") as (figure, usage):
            command = Camit(data_dir or self.folder / "commands", *args, **self.environment | environment)
            usage.add(command.process)
            assert command.process.wait() == 0, command.output
        return figure

    def analyse(self, feature: str, kind: str, *args: object, **environment: str) -> None:
        self.command(feature, "analyse", kind, *args, "--out", self.out, **environment)

    def train(self, feature: str, kind: str, path: Path) -> Path:
        self.command(feature, "train", kind, path, "--model", model := self.folder / f"{path.stem}.npz")
        return model

    @contextmanager
    def on_site(self, feature: str, way: str, *jobs: str) -> Iterator[Figure]:
        """Times the block, and the work that it leaves to the workers: these jobs, or else all."""
        with self.meter.timing(feature, way, self.teacher.site.server.process) as (figure, _):
            yield figure
            self.await_runs(*jobs)

    def await_runs(self, *jobs: str) -> None:
        with closing(sqlite3.connect(self.site.data_dir / "camit.sqlite3")) as database:
            query = "SELECT job, state, error FROM takes_run WHERE state != 'done'"
            while runs := [run for run in database.execute(query) if not jobs or run[0] in jobs]:
                assert all(state in ("queued", "running") for _, state, _ in runs), runs
                time.sleep(0.02)

    def upload_take(self, feature: str, student: str, path: Path, kind: str) -> str:
        with self.on_site(f"{feature}: to the score", "upload", "analyse"):
            take = self.teacher.upload(student, path, f"?kind={kind}")
        with self.on_site(f"{feature}: then the replay", "upload"):
            pass
        return take

    def post(self, feature: str, path: str, **fields: object) -> str:
        """Presses a page's button. Gives the path that it leads to."""
        with self.on_site(feature, "page"):
            (answer := self.teacher.submit(path, **fields)).raise_for_status()
        return answer.url.removeprefix(self.site.url)

    def download(self, feature: str, path: str, asking: str = "") -> None:
        """`asking` is the path that has the file made first."""
        with self.on_site(feature, "page") as figure:
            if asking:
                self.teacher.submit(asking).raise_for_status()
                self.await_runs()
            (answer := self.teacher.get(path, stream=True)).raise_for_status()
            figure.note = f"{sum(map(len, answer.iter_content(2**20))) / 1e6:,.2f} MB"

    def page(self, feature: str, path: str, shown: str = "h1") -> None:
        """Until Chromium shows this element, and has all that the page asked for."""
        page = self._page
        with self.on_site(feature, "page") as figure:
            began_s = time.perf_counter()
            assert page.goto(path).ok, path
            page.wait_for_selector(shown)
            shown_s = time.perf_counter() - began_s
            page.wait_for_timeout(_QUIET_MS)
            figure.wall_s = max(shown_s, page.evaluate(_LOADED_MS) / 1000)
        page.goto("about:blank")


def await_rest(site: Site) -> None:
    """Until the workers have started and the site has nothing left to get ready."""
    before_s = -1.0
    while True:
        family = [site.server.process, *site.server.process.children(recursive=True)]
        used_s = sum(sum(each.cpu_times()[:2]) for each in family)
        if len(family) > 4 and used_s - before_s < 0.1:
            return
        before_s = used_s
        time.sleep(0.5)
