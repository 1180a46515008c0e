"""Recurring behaviours, in a table and in a lesson's video."""

import re
from pathlib import Path

from benchmarks.timing.bench import Bench

KIND = "behaviour"


def run(bench: Bench) -> None:
    inputs = bench.inputs
    bench.analyse("Behaviours in a table", KIND, inputs.series)
    model = bench.train("Behaviours: three examples of each", KIND, inputs.series)
    bench.analyse("Behaviours: more like those", KIND, inputs.series, "--model", model)
    bench.analyse("Behaviours in a video", KIND, inputs.lesson)
    _on_site(bench, "Behaviours in a table", inputs.series)
    gallery = _on_site(bench, "Behaviours in a video", inputs.lesson)
    bench.page("The gallery of behaviours", gallery)
    bench.download("Behaviours for ELAN", f"{gallery}elan")


def _on_site(bench: Bench, feature: str, path: Path) -> str:
    teacher = bench.teacher
    overview = f"{teacher.add_student(feature)}behaviours/"
    with bench.on_site(feature, "upload"):
        teacher.send(f"{overview}upload/", path)
        bench.await_runs()
        source = re.search(r'name="source" value="(.*?)"', teacher.get(overview).text)[1]
        gallery = teacher.submit(overview, source=source).url
    return gallery.removeprefix(bench.site.url)
