"""Movement in a video of two performers, beside motion capture and between the two."""

import json

from benchmarks.timing.bench import Bench
from benchmarks.timing.inputs import HEADS
from vision.movement.api import METHODS, Box, Options, Region


def run(bench: Bench) -> None:
    boxes = {name: Box(*map(round, bench.inputs.show.box(name))) for name in HEADS}
    _commands(bench, boxes)
    _site(bench, boxes)


def _commands(bench: Bench, boxes: dict[str, Box]) -> None:
    inputs, measured, studied = bench.inputs, bench.out / "duo", bench.out / "study"
    bench.analyse("Movement: the whole picture", "movement", inputs.duo)
    options = [f"--region={name}={','.join(map(str, box))}" for name, box in boxes.items()]
    options += [f"--method={method}" for method in METHODS]
    bench.analyse("Movement: two heads, three methods", "movement", inputs.duo, *options)
    bench.command("Motion capture", "study", "mocap", measured, inputs.duo_markers, "--out", studied)
    bench.command("Synchrony", "study", "ensemble", measured, "--out", studied)


def _site(bench: Bench, boxes: dict[str, Box]) -> None:
    inputs, teacher = bench.inputs, bench.teacher
    collection = teacher.submit("/collections/", title="Duos").url.removeprefix(bench.site.url)
    with bench.on_site("Movement: to the proposed regions", "upload"):
        video = teacher.send(f"{collection}upload", inputs.duo)
    regions = json.dumps([Region(name, {0: box}, "head").as_json() for name, box in boxes.items()])
    usual = {"alpha": Options.alpha, "threshold": Options.threshold}
    plan = {"regions": regions, "methods": list(METHODS), "then": "measure", **usual}
    bench.post("Movement: two heads, three methods", f"{video}regions/", **plan)
    bench.page("A video's player", video, ".stage canvas[data-time-s]")
    study = {"regions": list(HEADS), "measure": "speed", "method": "flow", "max_lag_s": 1, "start_s": 0}
    bench.post("Synchrony", f"{video}together/", **study)
    bench.page("The synchrony plot", f"{video}together/", ".js-plotly-plot")
    with bench.on_site("Motion capture", "upload"):
        teacher.send(f"{video}motion-capture/upload", inputs.duo_markers)
        bench.await_runs()
        markers = {f"marker_{place}": name for place, name in enumerate(HEADS)}
        teacher.submit(f"{video}motion-capture/", bandwidth_s=1, **markers)
    bench.page("The motion capture plots", f"{video}motion-capture/", ".js-plotly-plot")
    bench.download("Files for ELAN", f"{video}elan.zip", asking=f"{video}elan")
    bench.download("A video with its regions", f"{video}annotated.mp4", asking=f"{video}annotated")
