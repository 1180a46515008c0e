"""What a conducting exercise asks for: so many bars in one metre and tempo, then so many in another."""

from typing import TypedDict

from django import forms
from django.core.validators import RegexValidator

MAX_PASSAGES = 12
MAX_BARS = 200
TEMPI_BPM = range(30, 241)
METRE = RegexValidator(r"\A([2-9]|1[0-2])/(2|4|8|16)\Z", "Write a metre such as 3/4, 6/8 or 5/4.")


class Passage(TypedDict):
    bars: int | None
    """None is for as long as the take lasts."""
    metre: str
    tempo_bpm: int


class PassageForm(forms.Form):
    bars = forms.IntegerField(min_value=1, max_value=MAX_BARS, required=False)
    metre = forms.CharField(validators=[METRE], widget=forms.TextInput({"list": "metres", "size": 5}))
    tempo_bpm = forms.IntegerField(label="Beats a minute", min_value=TEMPI_BPM[0], max_value=TEMPI_BPM[-1])

    def passage(self) -> Passage:
        data = self.cleaned_data
        return Passage(bars=data["bars"], metre=data["metre"], tempo_bpm=data["tempo_bpm"])


def chosen_passages(sent: object) -> list[Passage]:
    """The one metre and tempo that a page asks for without an exercise; none if it makes no sense."""
    if not isinstance(sent, dict):
        return []
    form = PassageForm({name: str(sent.get(name)) for name in ("metre", "tempo_bpm")})
    return [form.passage()] if form.is_valid() else []


def in_words(passages: list[Passage]) -> str:
    return ", then ".join(
        (f"{each['bars']} bar{'s' * (each['bars'] != 1)} of " if each["bars"] else "")
        + f"{each['metre']} at {each['tempo_bpm']}"
        for each in passages
    )
