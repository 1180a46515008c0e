"""The studies that follow by themselves when a video has been measured."""

from collections import Counter
from typing import Any

from sessions.archive.models import Video
from sessions.archive.studies import runs
from sessions.models import Run
from vision.movement.studies.ensemble.options import MAX_REGIONS


def usual_regions(summary: dict[str, Any]) -> list[str]:
    """Those compared unless others are asked for. A head moves with its own body, which tells nothing."""
    regions = summary["regions"]
    counts = Counter(region["kind"] for region in regions)
    kind = next((kind for kind in ("head", "upper_body", "other") if counts[kind] > 1), None)
    return [region["name"] for region in regions if kind in (None, region["kind"])][:MAX_REGIONS]


def follow_measuring(video: Video) -> None:
    """Make each study again as it was last asked for, unless something that it needs is no longer measured.

    Who moves together needs no choices, so it is found unasked where there are several performers.
    """
    summary = video.take.summary
    names, kinds = ({region[key] for region in summary["regions"]} for key in ("name", "kind"))
    together, compared = (_last_asked(video, job) for job in (Run.Job.COORDINATE, Run.Job.COMPARE))
    # Only a form gives a method. What was found unasked follows the regions as they now are.
    if "method" not in together:
        together = {"regions": usual_regions(summary)} if len(kinds) < len(names) else {}
    has_method = together.get("method", "") in ("", *summary["options"]["methods"])
    if together and has_method and names.issuperset(together["regions"]):
        runs.start(video, Run.Job.COORDINATE, together)
    if compared and names.issuperset(pair["region"] for pair in compared["pairs"]):
        runs.start(video, Run.Job.COMPARE, compared)


def _last_asked(video: Video, job: str) -> dict[str, Any]:
    """Empty while a new motion capture file is being read, as that will replace the comparison."""
    if (run := runs.latest_run(video, job)) and run.is_active:
        return run.options if run.job == job else {}
    study = video.studies.filter(job=job).first()
    return study.options if study else {}
