"""A collection's agreement with motion capture: the median r of each method, for heads and upper bodies."""

import tempfile
from pathlib import Path

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from frontend.middleware import allow_plotly
from frontend.request import Request
from frontend.views.archive.studies.names import METHOD_NAMES, PART_NAMES
from frontend.views.files import saved_as
from sessions.archive.models import Collection
from sessions.archive.studies.models import Study
from sessions.models import Run
from vision.movement.studies.folder import Rows, write_rows
from vision.movement.studies.mocap.tables import agreement_rows, median_rows


@require_safe
def agreement(request: Request, collection_id: str) -> HttpResponse:
    collection, studies, cases = _cases(request, collection_id)
    medians = [
        row | {"part_name": PART_NAMES[row["kind"]], "method_name": METHOD_NAMES[row["method"]]}
        for row in median_rows(cases)
    ]
    points = [{name: case[name] for name in ("kind", "method", "r_overall")} for case in cases]
    simulated = any(case["simulated"] for case in cases)
    context = {"collection": collection, "studies": studies, "medians": medians, "simulated": simulated}
    context["chart_data"] = {"medians": medians, "cases": points, "simulated": simulated}
    return allow_plotly(render(request, "frontend/archive/studies/agreement.html", context))


@require_safe
def table(request: Request, collection_id: str, name: str) -> HttpResponse:
    cases = _cases(request, collection_id)[2]
    with tempfile.TemporaryDirectory() as scratch:
        write_rows(path := Path(scratch, "table.csv"), median_rows(cases) if name == "medians" else cases)
        return HttpResponse(path.read_bytes(), headers=saved_as(f"{name}.csv", "text/csv; charset=utf-8"))


def _cases(request: Request, collection_id: str) -> tuple[Collection, list[Study], Rows]:
    """A comparison of measurements that have since been replaced gives no case."""
    collection = get_object_or_404(Collection.objects.visible_to(request.user), pk=collection_id)
    found = Study.objects.filter(video__collection=collection, job=Run.Job.COMPARE).select_related(
        "video__take"
    )
    studies = list(found.defer("video__take__summary").order_by("video__title", "pk"))
    cases = [
        {"video": study.video.title, **row, "simulated": study.video.take.simulated}
        for study in studies
        if not study.is_out_of_date
        for row in agreement_rows(study.summary)
    ]
    return collection, studies, cases
