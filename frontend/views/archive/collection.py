"""One collection: its videos, and the way to add more."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.archive.collections import A_PAGE, CollectionForm
from frontend.views.sending import announced_file, position_of, refuses_in_json
from sessions.archive import runs, shelving
from sessions.archive.models import Collection, Video
from sessions.archive.search import matching
from sessions.footage import uploads
from sessions.models import Run


def collection(request: Request, collection_id: str) -> HttpResponse:
    collection = _own(request, collection_id)
    form = CollectionForm(request.POST if request.method == "POST" else None, instance=collection)
    if form.is_valid():
        return redirect(form.save())
    collection.refresh_from_db()
    wanted, videos = request.GET.get("q", "").strip(), collection.videos.all()
    shown = matching(videos, wanted, ["title", "notes", "take__upload_name"])
    context = {
        "collection": collection,
        "form": form,
        "wanted": wanted,
        "videos": Paginator(runs.with_steps(shown), A_PAGE).get_page(request.GET.get("page")),
        "waiting_count": _waiting(collection).count(),
        "suffixes": uploads.VIDEO_SUFFIXES,
        "max_gb": uploads.MAX_BYTES // 10**9,
    }
    return render(request, "frontend/archive/collection.html", context)


@require_POST
@refuses_in_json
def upload(request: Request, collection_id: str) -> HttpResponse:
    collection = _own(request, collection_id)
    return position_of(shelving.begin(collection, request.user, **announced_file(request)))


@require_POST
def measure_all(request: Request, collection_id: str) -> HttpResponse:
    collection = _own(request, collection_id)
    for video in _waiting(collection).select_related("take"):
        runs.start_step(video, Run.Job.MEASURE)
    return redirect(collection)


@require_POST
def delete(request: Request, collection_id: str) -> HttpResponse:
    collection = _own(request, collection_id)
    shelving.delete_collection(collection)
    messages.success(request, f"“{collection.title}” and its videos are deleted.")
    return redirect("collections")


def _own(request: Request, collection_id: str) -> Collection:
    return get_object_or_404(Collection.objects.editable_by(request.user), pk=collection_id)


def _waiting(collection: Collection) -> QuerySet[Video]:
    """Those that could be measured, and have not been."""
    busy = Run.objects.active().filter(take__video__collection=collection, job__in=runs.STEPS)
    unmeasured = Video.objects.ready().filter(collection=collection, take__results_name="")
    return unmeasured.exclude(pk__in=busy.values("take"))
