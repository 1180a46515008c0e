"""One collection: its videos, and the way to add more."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.request import Request
from frontend.views.archive.collections import A_PAGE
from sessions.archive.models import Collection


def collection(request: Request, collection_id: str) -> HttpResponse:
    collection = get_object_or_404(Collection.objects.visible_to(request.user), pk=collection_id)
    videos = collection.videos.select_related("take").defer("take__summary")
    context = {
        "collection": collection,
        "videos": Paginator(videos, A_PAGE).get_page(request.GET.get("page")),
        "measured_count": videos.exclude(take__results_name="").count(),
    }
    return render(request, "frontend/archive/collection.html", context)
