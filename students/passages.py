"""What a conducting exercise asks for: so many bars in one metre and tempo, then so many in another."""

from typing import Any, TypedDict, cast

from django import forms

from vision.conducting.plan import ARTICULATIONS, FASTEST_BPM, SLOWEST_BPM

MAX_PASSAGES = 12
MAX_BARS = 500
PATTERN_NAME_LENGTH = 30


class Passage(TypedDict):
    """As `vision.conducting.plan.Section`, in JSON."""

    bars: int | None
    """None is for as long as the take lasts."""
    metre: str
    tempo_bpm: int
    end_tempo_bpm: int | None
    articulation: str | None


class PassageForm(forms.Form):
    bars = forms.IntegerField(min_value=1, max_value=MAX_BARS)
    metre = forms.ChoiceField(label="Pattern")
    tempo_bpm = forms.IntegerField(label="Beats a minute", min_value=SLOWEST_BPM, max_value=FASTEST_BPM)
    end_tempo_bpm = forms.IntegerField(
        label="Changing to", min_value=SLOWEST_BPM, max_value=FASTEST_BPM, required=False
    )
    articulation = forms.TypedChoiceField(
        label="Touch",
        choices=[("", "Either"), *((each, each.capitalize()) for each in ARTICULATIONS)],
        empty_value=None,
        required=False,
    )

    def __init__(self, *args: Any, metres: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = cast(forms.ChoiceField, self.fields["metre"])
        field.choices = [("", ""), *((name, name) for name in metres)]

    def passage(self) -> Passage:
        return cast(Passage, {name: self.cleaned_data[name] for name in self.fields})


def chosen_passages(sent: object) -> list[Passage]:
    """The one metre and tempo that a page asks for without an exercise; none if they make no sense."""
    if not isinstance(sent, dict):
        return []
    metre = str(sent.get("metre"))
    known = [metre] if metre.isprintable() and len(metre) <= PATTERN_NAME_LENGTH else []
    form = PassageForm({"bars": 1, "metre": metre, "tempo_bpm": str(sent.get("tempo_bpm"))}, metres=known)
    return [form.passage() | {"bars": None}] if form.is_valid() else []


def in_words(passages: list[Passage]) -> str:
    return ", then ".join(map(_one_in_words, passages))


def _one_in_words(passage: Passage) -> str:
    bars, end_bpm, touch = passage["bars"], passage["end_tempo_bpm"], passage["articulation"]
    length = f"{bars} bar{'s' * (bars != 1)} of " if bars else ""
    tempo = f"from {passage['tempo_bpm']} to {end_bpm}" if end_bpm else f"at {passage['tempo_bpm']}"
    return f"{length}{passage['metre']} {tempo}{f' ({touch})' if touch else ''}"
