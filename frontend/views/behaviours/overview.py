"""What can be surveyed of a student, a collection or one's own uploads, and what has been."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.access import only_for
from frontend.request import Request
from frontend.views.behaviours.scopes import begin, may_change, upload_url
from sessions.archive.models import RESEARCH_ROLES, Collection, holder_of
from sessions.behaviours.models import KIND, Survey
from sessions.behaviours.results import results_of
from sessions.behaviours.sources import Scope, is_table, source_name
from sessions.models import Take
from students.models import Student

_UPLOADS_A_PAGE = 20
_MOST_CHIPS = 6


def of_student(request: Request, student_id: str) -> HttpResponse:
    return _overview(
        request, Scope(get_object_or_404(Student.objects.visible_to(request.user), pk=student_id))
    )


@only_for(*RESEARCH_ROLES)
def of_own_uploads(request: Request) -> HttpResponse:
    return _overview(request, Scope(holder_of(request.user)))


def of_collection(request: Request, collection_id: str) -> HttpResponse:
    collection = get_object_or_404(Collection.objects.visible_to(request.user), pk=collection_id)
    return _overview(request, Scope(collection.student, collection=collection))


def _overview(request: Request, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        return begin(request, scope)
    offered = scope.sources()
    newest = Take.objects.only("upload_name").in_bulk([keys[0] for keys in offered.values()])
    surveys = list(
        Survey.objects.filter(**scope.fields).select_related("run").annotate(marked=Count("marks"))
    )
    found = {each.source: each for each in surveys if not each.sought}
    largest = {each.survey.source: each.shown[:_MOST_CHIPS] for each in results_of(found.values())}
    sources = [
        {
            "key": source,
            "name": f"Tables like {newest[keys[0]].upload_name}" if is_table(source) else source_name(source),
            "count": len(keys),
            "survey": found.get(source),
            "largest": largest.get(source),
        }
        for source, keys in offered.items()
    ]
    uploads = scope.takes().filter(kind=KIND).defer("summary")
    context = {
        "scope": scope,
        "editable": may_change(request, scope.student),
        "sources": sources,
        "searches": [each for each in surveys if each.sought],
        "uploads": Paginator(uploads, _UPLOADS_A_PAGE).get_page(request.GET.get("page")),
        "upload_url": None if scope.collection else upload_url(scope.student),
    }
    return render(request, "frontend/behaviours/overview.html", context)
