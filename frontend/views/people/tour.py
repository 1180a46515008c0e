"""The demo's way into each of the four analyses, at the top of its first page."""

from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpResponse
from django.utils import timezone

from frontend.request import Request
from frontend.views.work import progress_answer
from sessions.archive.models import Video
from sessions.behaviours.models import Survey
from sessions.models import Run, Take
from students.models import Student, User

# Long after the demo was made, what is missing has been deleted, and is not waited for.
_ARRIVES_WITHIN = timedelta(minutes=15)


@dataclass(frozen=True)
class Tour:
    """The students can be watched live from the start. The rest is None until the demo has made it."""

    pianist: Student | None
    conductor: Student | None
    played: Take | None
    conducted: Take | None
    video: Video | None
    survey: Survey | None
    is_new: bool

    @property
    def stage(self) -> str:
        """Changes whenever something arrives. Empty once there is nothing to wait for."""
        stops = [self.played, self.conducted, self.video, self.survey]
        return f"{sum(map(bool, stops))} ready" if self.is_new and not all(stops) else ""


def tour_of(user: User) -> Tour:
    takes = (
        Take.objects.visible_to(user).filter(simulated=True, student__simulated=True).exclude(replay_name="")
    )
    takes = takes.select_related("student").defer("summary").order_by("student__name", "-started_at")
    surveys = Survey.objects.visible_to(user).filter(student__simulated=True, take=None, sought="")
    students = Student.objects.recordable_by(user).filter(simulated=True).order_by("name")
    return Tour(
        students.filter(assignments__exercise__kind="posture").first(),
        students.filter(assignments__exercise__kind="conducting").first(),
        takes.filter(kind="posture").first(),
        takes.filter(kind="conducting").first(),
        Video.objects.visible_to(user).filter(take__simulated=True, studies__job=Run.Job.COORDINATE).first(),
        surveys.exclude(found_at=None).first(),
        timezone.now() - user.date_joined < _ARRIVES_WITHIN,
    )


def progress(request: Request) -> HttpResponse:
    return progress_answer(tour_of(request.user).stage, None)
