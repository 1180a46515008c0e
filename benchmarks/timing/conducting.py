"""Conducting, from a palm's path, a depth camera and a webcam."""

from benchmarks.timing import sockets
from benchmarks.timing.bench import Bench
from benchmarks.timing.piano import PLAYER

KIND = "conducting"


def palm_path(bench: Bench) -> None:
    inputs, student = bench.inputs, bench.teacher.add_student("Path")
    bench.analyse("Palm path", KIND, inputs.palm_path)
    bench.train("Palm path: teaching", KIND, inputs.palm_path)
    take = bench.upload_take("Palm path", student, inputs.palm_path, KIND)
    bench.page("A conducting take's replay", take, PLAYER)
    bench.post("Palm path: teaching", f"{take}pattern/", name="3/4", start_s=1, end_s=16)


def filmed(bench: Bench) -> None:
    inputs, student = bench.inputs, bench.teacher.add_student("Conductor")
    bench.analyse("Conducting in depth", KIND, inputs.conductor_depth)
    sockets.from_agent(bench, "Conducting in depth", student, inputs.conductor_depth, KIND)
    bench.analyse("Conducting by webcam", KIND, inputs.conductor_video)
    sockets.from_browser(bench, "Conducting by webcam", student, inputs.conductor_video, KIND, fps=30)
    bench.upload_take("Conducting by webcam", student, inputs.conductor_video, KIND)
