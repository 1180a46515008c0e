"""A simulated duo whose movement is known without any picture, and a video of it with both studies made."""

import json
import tempfile
from pathlib import Path

import numpy as np

from tests import mocap_files
from vision.io.outputs import write_report
from vision.io.video.writer import write_pictures
from vision.movement.regions import Region
from vision.results import Report
from vision.simulate.concert.performance import Performance

SHOW = Performance(seed=2, duration_s=42, fps=12.5, together=0.95, follow_s=0.16, yaw_deg=40)
REGIONS = {"Left head": "head_1", "<b>Right</b> head": "head_2"}
LAG_S = 1.5


def write_measurements(folder):
    """As if the heads had been tracked while the camera moved. Gives the summary."""
    series = {"time_s": SHOW.times_s}
    for name, marker in REGIONS.items():
        series[f"{name}_track_x"] = series[f"{name}_track_y"] = SHOW.times_s**2
        series[f"{name}_steady_x"], series[f"{name}_steady_y"] = SHOW.path_px(marker, SHOW.times_s).T
    regions = [Region(name, {0: SHOW.box(marker)}, "head").as_json() for name, marker in REGIONS.items()]
    summary = {"regions": regions, "options": {"methods": ["track"]}, "start_s": 0, "end_s": SHOW.duration_s}
    write_report(Report(summary, series, [], []), folder)
    return json.loads((folder / "summary.json").read_bytes())


def capture_bytes():
    markers = SHOW.markers_m(np.arange(-LAG_S, SHOW.duration_s, 0.04))
    return mocap_files.qualisys(markers, 1000 * np.array([*markers.values()]), 25)


def store_measurements(video, name):
    """As the run that measures leaves them, for the player too."""
    from sessions.archive.stored import SPANS_NAME, Boxes, Series

    folder = video.take.folder / name
    video.take.set(state="done", simulated=True, results_name=name, summary=write_measurements(folder))
    (folder / SPANS_NAME).write_text("[]")
    Series.write(folder, "series", [0], {"Left head_track_x": [0]})
    with Boxes.path(folder).open("wb") as file:
        Boxes.append(file, {region: number for number, region in enumerate(REGIONS)}, [])


def measured_video(owner, collection=None):
    from sessions.archive.models import Collection, holder_of
    from tests.shelf import shelve

    collection = collection or Collection.objects.create(student=holder_of(owner), title="Duos")
    with tempfile.TemporaryDirectory() as scratch:
        blank = ((second, np.zeros((48, 64, 3), np.uint8)) for second in range(43))
        write_pictures(blank, path := Path(scratch, f"duo-{collection.videos.count()}.mp4"))
        video = shelve(collection, path)
    store_measurements(video, "results-0")
    return video


def studied_video(owner, collection=None):
    from sessions.archive.studies import captures, runs
    from sessions.worker.jobs import execute

    video, data = measured_video(owner, collection), capture_bytes()
    captures.append(captures.begin(video, "duo.tsv", len(data), ""), 0, data)
    execute(video.take.runs.last().pk)
    pairs = [{"region": region, "marker": marker, "view": None} for region, marker in REGIONS.items()]
    for job, options in {
        "compare": {"pairs": pairs, "lag_s": None, "bandwidth_s": 1},
        "coordinate": {},
    }.items():
        runs.start(video, job, options)
        execute(video.take.runs.last().pk)
    return video


def furnish_studies(owner):
    """The values that the studies' URLs need, by each one's name."""
    from frontend.views.archive.studies.urls import urlpatterns

    video = studied_video(owner)
    values = {
        "video_id": video.pk,
        "collection_id": video.collection_id,
        "capture_id": video.captures.get().pk,
    }
    return {url.name: values | {"study": "coordinate", "study_table": "pairs"} for url in urlpatterns}
