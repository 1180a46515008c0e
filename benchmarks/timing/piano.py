"""Hand posture, from a depth camera and from a webcam."""

from benchmarks.timing import sockets
from benchmarks.timing.bench import Bench

PLAYER = ".stage canvas[data-time-s]"


def depth(bench: Bench) -> None:
    inputs, student = bench.inputs, bench.teacher.add_student("Depth")
    bench.analyse("Depth posture", "posture", inputs.piano_depth)
    bench.train("Depth posture: teaching", "posture", inputs.piano_depth)
    sockets.from_agent(bench, "Depth posture", student, inputs.piano_depth, "posture")
    take = bench.upload_take("Depth posture", student, inputs.piano_depth_zip, "posture")
    bench.page("A take's replay", take, PLAYER)
    bench.download("A take as a video", f"{take}film.mp4", asking=f"{take}film")
    # A teacher labels a minute, however long the take is.
    for span in inputs.posture_labels()[:30]:
        fields = {"start_s": span.start_s, "end_s": span.end_s, "side": "left", "label": span.label}
        bench.teacher.submit(f"{take}labels", **fields).raise_for_status()
    bench.await_runs()
    bench.post("Depth posture: teaching", f"{student}teach/learn")
    bench.download("A student's export", f"{student}export.zip")


def webcam(bench: Bench) -> None:
    inputs, student = bench.inputs, bench.teacher.add_student("Webcam")
    model = bench.train("Landmark table: teaching", "posture", inputs.piano_landmarks)
    bench.analyse("Landmark table", "posture", inputs.piano_landmarks, "--model", model)
    bench.analyse("Webcam posture", "posture", inputs.piano_video, "--model", model)
    sockets.from_browser(bench, "Webcam posture", student, inputs.piano_video, "posture", fps=15)
    bench.upload_take("Webcam posture", student, inputs.piano_video, "posture")
