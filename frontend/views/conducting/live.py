"""What the live page needs for conducting."""

from typing import Any

from frontend.views.conducting.panel import NOTABLE_TEMPO_ERROR
from sessions.conducting.models import Ensemble, Pattern
from sessions.kinds.conducting import ideals
from students.models import Student
from vision.conducting.plan import FASTEST_BPM, SLOWEST_BPM


def context(student: Student) -> dict[str, Any]:
    return {
        "ideals": ideals(Pattern.objects.for_student(student)),
        "notable_error": NOTABLE_TEMPO_ERROR,
        "slowest_bpm": SLOWEST_BPM,
        "fastest_bpm": FASTEST_BPM,
        "ensemble": Ensemble.objects.filter(conductor=student).first(),
    }
