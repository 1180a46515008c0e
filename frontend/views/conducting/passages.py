"""The rows of a conducting exercise, on the page that edits it."""

from django.http import QueryDict

from sessions.conducting.models import Pattern
from sessions.kinds.conducting import ideals
from students.assignments import Exercise
from students.models import User
from students.passages import MAX_PASSAGES, Passage, PassageForm

_USUAL = Passage(bars=8, metre="4/4", tempo_bpm=80, end_tempo_bpm=None, articulation=None)


class PassageRows:
    most = MAX_PASSAGES

    def __init__(self, teacher: User, exercise: Exercise, sent: QueryDict | None, is_new: bool) -> None:
        taught = ideals(Pattern.objects.of_studio(teacher))
        # A pattern that has been removed stays on offer where it is asked for already.
        self._metres = list(dict.fromkeys([*taught, *(each["metre"] for each in exercise.passages)]))
        self.blank = self._row("blank", initial=_USUAL)
        if sent is None:
            shown = exercise.passages or [_USUAL] * is_new
            self.rows = [self._row(place, initial=passage) for place, passage in enumerate(shown)]
        else:
            self.rows = [row for place in range(self.most) if (row := self._row(place, sent)).has_changed()]

    def _row(
        self, place: int | str, sent: QueryDict | None = None, initial: Passage | None = None
    ) -> PassageForm:
        # The page copies rows, so they can have no ids.
        row = PassageForm(sent, initial=initial, prefix=str(place), metres=self._metres, auto_id=False)
        row.fields["end_tempo_bpm"].widget.attrs["placeholder"] = "Steady"
        return row

    def is_valid(self) -> bool:
        return all(row.is_valid() for row in self.rows)

    def cleaned(self) -> list[Passage]:
        return [row.passage() for row in self.rows]
