"""A researcher's collections, and the search through them."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render

from frontend.access import only_for
from frontend.request import Request
from sessions.archive import runs
from sessions.archive.models import RESEARCH_ROLES, Collection, Video, holder_of
from sessions.archive.search import matching

A_PAGE = 30


class CollectionForm(forms.ModelForm):
    class Meta:
        model = Collection
        fields = ["title", "notes"]
        widgets = {"notes": forms.Textarea({"rows": 3})}


@only_for(*RESEARCH_ROLES)
def collections(request: Request) -> HttpResponse:
    form = CollectionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.instance.student = holder_of(request.user)
        return redirect(form.save())
    wanted = request.GET.get("q", "").strip()
    own = Collection.objects.visible_to(request.user)
    shown = matching(own, wanted, ["title", "notes"]).annotate(size=Count("videos")).order_by("-created_at")
    context = {"form": form, "wanted": wanted, "collections": shown, "has_any": own.exists()}
    if wanted:
        fields = ["title", "notes", "take__upload_name", "collection__title"]
        videos = matching(Video.objects.visible_to(request.user), wanted, fields)
        context["videos"] = Paginator(runs.with_steps(videos), A_PAGE).get_page(request.GET.get("page"))
    return render(request, "frontend/archive/collections.html", context)
