"""A take to keep: as a video with its verdicts drawn in, and as tables."""

from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from frontend.request import Request
from frontend.views.files import attachment
from frontend.views.takes.replay_panel import download_name
from frontend.views.work import making_answer
from sessions.models import Take
from sessions.replay import film


@require_http_methods(["GET", "POST"])
def film_state(request: Request, take_id: str) -> HttpResponse:
    """A POST asks for the film to be made, unless it is there."""
    take = _replayed(request, take_id)
    if request.method == "POST":
        film.ask_for_film(take)
    return making_answer(film.latest_run(take), film.film_path(take) is not None)


@require_POST
def cancel_film(request: Request, take_id: str) -> HttpResponse:
    film.cancel_film(_replayed(request, take_id))
    return JsonResponse({})


@require_safe
def film_file(request: Request, take_id: str) -> HttpResponseBase:
    take = _replayed(request, take_id)
    if not (path := film.film_path(take)):
        raise Http404
    return attachment(request, path, "video/mp4", f"{download_name(take)}.mp4")


@require_safe
def table(request: Request, take_id: str, name: str) -> HttpResponseBase:
    take = get_object_or_404(Take.objects.visible_to(request.user).exclude(results_name=""), pk=take_id)
    path = take.folder / take.results_name / f"{name}.csv"
    return attachment(request, path, "text/csv; charset=utf-8", f"{download_name(take)}-{name}.csv")


def _replayed(request: Request, take_id: str) -> Take:
    return get_object_or_404(Take.objects.visible_to(request.user).exclude(replay_name=""), pk=take_id)
