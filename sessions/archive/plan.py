"""What is to be measured in a video: its regions, methods and time range."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from sessions.archive.models import Video
from sessions.archive.results import frames_of
from sessions.models import Run
from vision.errors import CamitError
from vision.movement.api import Box, Region, check_regions
from vision.movement.options import Options

MAX_BOXES = 2000


def regions_of(video: Video) -> list[Region]:
    return [Region.from_json(each) for each in video.regions]


def options_of(video: Video) -> Options:
    return Options(**video.options)


def save_regions(video: Video, regions: Sequence[Region]) -> None:
    """Each box goes on the frame showing at its time, in whole pixels of the picture. Else CamitError."""
    if sum(len(region.boxes) for region in regions) > MAX_BOXES:
        raise CamitError(f"a video has room for {MAX_BOXES} boxes")
    frames, size = frames_of(video), (video.width, video.height)

    def placed(region: Region) -> Region:
        boxes = {
            frames.times_s[frames.showing_at(at_s)]: Box(*map(round, box)).within(size)
            for at_s, box in region.boxes.items()
        }
        return Region(region.name.strip(), boxes, region.kind)

    regions = [placed(region) for region in regions]
    check_regions(regions)
    video.regions = [region.as_json() for region in regions]
    video.save(update_fields=["regions"])


def save_options(video: Video, options: Options) -> None:
    rows = frames_of(video).rows(options.start_s, options.end_s or video.take.duration_s)
    if rows.start == rows.stop:
        raise CamitError(f"the time range holds no frame: the video lasts {video.take.duration_s:.2f} s")
    if not options.methods:
        raise CamitError("choose at least one thing to measure")
    video.options = asdict(options)
    video.save(update_fields=["options"])


def correct(video: Video, name: str, time_s: float, box: Box) -> None:
    """From this frame on, the region is where the box says."""
    regions = regions_of(video)
    if name not in (region.name for region in regions):
        raise CamitError(f"the region “{name}” has since been renamed or removed: measure again first")
    frames = frames_of(video)
    added = {float(frames.times_s[frames.showing_at(time_s)]): box}
    save_regions(video, [replace(r, boxes={**r.boxes, **added}) if r.name == name else r for r in regions])


def as_settings(video: Video) -> dict[str, Any]:
    """As a run records them. Results are out of date once this has changed."""
    options = asdict(options_of(video))
    return {"regions": video.regions, **options, "methods": list(options["methods"])}


def is_out_of_date(video: Video) -> bool:
    return last_settings(video) not in (None, as_settings(video))


def last_settings(video: Video) -> dict[str, Any] | None:
    """Those with which the results were measured."""
    run = video.take.runs.filter(job=Run.Job.MEASURE, state=Run.State.DONE).last()
    return run.options if run else None


def box_at(region: Region, time_s: float) -> Box:
    """The drawn box that holds at this time."""
    return region.boxes[max((at_s for at_s in region.boxes if at_s <= time_s), default=min(region.boxes))]


def check_measurable(video: Video) -> None:
    if not video.regions and list(options_of(video).methods) == ["track"]:
        raise CamitError("a track needs a region: draw one, or choose something else to measure")
