"""Starting up, with the kernels compiled and as on the day of installing, when they are not."""

import time

from benchmarks.timing import sockets
from benchmarks.timing.bench import Bench, await_rest
from benchmarks.timing.inputs import FPS, SIZES
from tests.running_site import Site, Visitor, eventually


def run(bench: Bench) -> None:
    inputs = bench.inputs
    if inputs.size != SIZES["small"]:
        return
    bench.command("`camit --help`", "--help")
    for kind, path in {
        "posture": inputs.piano_depth,
        "conducting": inputs.palm_path,
        "movement": inputs.duo,
        "behaviour": inputs.series,
    }.items():
        bench.analyse(f"First ever {kind}, compiling", kind, path, NUMBA_CACHE_DIR=str(bench.folder / kind))
    kernels = {"NUMBA_CACHE_DIR": str(bench.folder / "kernels")}
    site = _serve(bench, "First ever start", kernels)
    try:
        teacher = site.first_teacher()
        student = teacher.add_student("First")
        with bench.meter.timing("First ever take, compiling", "socket", site.server.process) as (figure, _):
            _, delays_s = sockets.play(
                teacher, student, inputs.piano_depth, "posture", inputs.size.take_s * FPS
            )
            figure.note = sockets.spread(delays_s)
        await_rest(site)
    finally:
        site.server.stop()
    _serve(bench, "A later start", kernels).server.stop()
    _demo(bench)


def _demo(bench: Bench) -> None:
    with bench.meter.timing("The demo, until all four analyses show", "command") as (_, usage):
        site = Site(bench.folder / "demo", "--demo", **bench.environment)
        bench.callback(site.server.stop)
        usage.add(site.server.process)
        teacher = Visitor(site).sign_in(*site.server.expect(r"name: +(\S+)\s+password: +(\S+)").groups())
        while teacher.get("/tour/progress").json()["stage"]:
            time.sleep(0.5)
    site.server.stop()


def _serve(bench: Bench, feature: str, environment: dict[str, str]) -> Site:
    with bench.meter.timing(f"{feature}, to the sign-in page", "command") as (_, usage):
        site = Site(bench.folder / "started", **bench.environment | environment)
        usage.add(site.server.process)
        eventually(lambda: Visitor(site).get("/sign-in/").ok)
    return site
