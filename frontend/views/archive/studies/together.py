"""Who moves with whom in a video, and who leads."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from frontend.middleware import allow_plotly
from frontend.request import Request
from frontend.views.archive.lookup import measured_video
from frontend.views.archive.player import colour_of, player_of
from frontend.views.archive.studies.names import METHOD_NAMES
from frontend.views.archive.studies.shown import page_context
from sessions.archive.models import Video
from sessions.archive.studies import curves, runs
from sessions.archive.studies.following import usual_regions
from sessions.archive.studies.models import Study
from sessions.models import Run
from vision.errors import CamitError
from vision.movement.studies.ensemble.options import MAX_REGIONS, PREFERRED_METHODS, CoordinationOptions
from vision.movement.studies.ensemble.words import pair_in_words, period_in_words

JOB = Run.Job.COORDINATE
_MEASURE_NAMES = {"speed": "Speed, in any direction", "x": "Side to side", "y": "Up and down"}


class OptionsForm(forms.Form):
    regions = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    measure = forms.ChoiceField(label="Compare", choices=_MEASURE_NAMES)
    method = forms.ChoiceField(label="As measured by")
    window_s = forms.FloatField(
        label="Window, in seconds", required=False, help_text="Empty is 10, or half of a short video."
    )
    max_lag_s = forms.FloatField(
        label="Longest lag, in seconds", help_text="The most by which one may follow another."
    )
    start_s = forms.FloatField(label="From second", min_value=0)
    end_s = forms.FloatField(label="To second", required=False, help_text="Empty is the end.")

    def __init__(self, data: Any, summary: dict[str, Any], earlier: dict[str, Any]) -> None:
        names = [region["name"] for region in summary["regions"]]
        super().__init__(data, initial=asdict(CoordinationOptions(tuple(usual_regions(summary)))) | earlier)
        methods = [method for method in PREFERRED_METHODS if method in summary["options"]["methods"]]
        choices = {
            "regions": [(name, name) for name in names],
            "method": [(m, METHOD_NAMES[m]) for m in methods],
        }
        for name, each in choices.items():
            self.fields[name].choices = each  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not self.errors:
            if not 2 <= len(self.cleaned_data["regions"]) <= MAX_REGIONS:
                raise forms.ValidationError(f"Choose from 2 to {MAX_REGIONS} regions.")
            try:
                CoordinationOptions(**self.cleaned_data)
            except CamitError as error:
                raise forms.ValidationError(str(error)) from error


@require_http_methods(["GET", "POST"])
def together(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    study = video.studies.filter(job=JOB).first()
    pairs = [
        pair | {"place": place, "words": pair_in_words(pair)}
        for place, pair in enumerate(study.summary["pairs"] if study else [])
    ]
    pairs.sort(key=lambda pair: (bool(pair["boxes_overlap"]), not pair["coordinated"], -(pair["r"] or 0)))
    context = page_context(request, video, JOB, study, pairs[0]["place"] if pairs else 0)
    earlier = context["run"].options if context["run"] else {}
    form = OptionsForm(request.POST if request.method == "POST" else None, video.take.summary, earlier)
    if form.is_valid():
        runs.start(video, JOB, form.cleaned_data)
        return redirect(request.path)
    if study:
        context |= _shown(video, study, context)
    context |= {"form": form, "pairs": pairs, "has_pairs": len(video.take.summary["regions"]) > 1}
    return allow_plotly(render(request, "frontend/archive/studies/together.html", context))


def _shown(video: Video, study: Study, page: dict[str, Any]) -> dict[str, Any]:
    """For the player and the charts of the pair that the page shows."""
    options, pair = study.summary["options"], page["pair"]
    compared = f"{_MEASURE_NAMES[options['measure']]}, by {METHOD_NAMES[options['method']].lower()}"
    numbers = [_number(video, pair[which]) for which in ("first", "second")]
    colours = ["grey" if number is None else colour_of(number) for number in numbers]
    drawn = {"numbers": numbers, "colours": colours, "options": options, "compared": compared}
    return player_of(video, "Stretch") | {
        "lanes": _lanes(study, page["place"], colours),
        "words": pair_in_words(pair),
        "periods": [(each["region"], period_in_words(each)) for each in study.summary["regions"]],
        "compared": compared,
        "chart_data": page["chart_data"] | drawn,
    }


def _lanes(study: Study, place: int, colours: list[str]) -> list[tuple[str, str, list]]:
    names, stretches = curves.leader_names(study.summary["pairs"][place]), curves.stretches(study, place)
    return [
        (name, colour, [each[:2] for each in stretches if each[2] == leader])
        for (leader, name), colour in zip(names.items(), (colours[0], "grey", colours[1]), strict=True)
    ]


def _number(video: Video, name: str) -> int | None:
    """The player knows a region by its place in the latest measurements."""
    return next((n for n, region in enumerate(video.take.summary["regions"]) if region["name"] == name), None)
