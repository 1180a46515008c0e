"""Which takes count, and for what."""

from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from sessions.kinds import KINDS
from sessions.models import Take, TakeQuerySet

SCORER = Concat("kind", Value(" "), "model_name", Value(" "), "scoring_key")
"""Two scores can be compared if this is the same: the kind, the model, and what counted as faults."""


def today_number() -> int:
    """Today, as `Take.day_number` has it."""
    return timezone.localdate().toordinal()


def practised() -> TakeQuerySet:
    """Those that count towards minutes and streaks."""
    return Take.objects.filter(state=Take.State.DONE, kind__in=list(KINDS))


def scored() -> TakeQuerySet:
    """Those that count towards scores, trends and bests. A guided take shows faults on purpose."""
    return practised().filter(guided=False, score__isnull=False)


def unseen() -> TakeQuerySet:
    # `= false` would be written as NOT, for which SQLite does not narrow an index.
    return practised().filter(seen_by_teacher__in=[False])
