from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from sessions.archive.models import Collection, holder_of
from sessions.behaviours.models import Survey
from sessions.models import Run
from students.models import Student, User
from tests.made_up_takes import add_take


def test_the_demos_first_page_waits_for_each_analysis_and_then_leads_to_it(cast):
    client, amara = cast.clara.client, cast.amara.student
    assert 'id="tour"' not in client.get("/").text
    clara = User.objects.filter(pk=cast.clara.pk)
    clara.update(simulated=True)
    Student.objects.filter(pk=amara.pk).update(simulated=True)
    for kind in ("posture", "conducting"):
        amara.assignments.create(exercise=cast.clara.exercises.create(name=kind, kind=kind), goal=1)
    page = client.get("/").text
    assert page.count("On its way") == 2 and "Watch Amara play" in page and "Watch Amara conduct" in page
    assert f'href="{amara.get_absolute_url()}"' not in page

    made = {"simulated": True, "replay_name": "replay.mp4"}
    played, conducted = (add_take(amara, kind=kind, **made) for kind in ("posture", "conducting"))
    survey = Survey.objects.create(student=amara, source="picture", found_at=timezone.now())
    assert client.get(reverse("tour-progress")).json()["stage"] == "3 ready"
    holder = holder_of(cast.clara)
    video = Collection.objects.create(student=holder).videos.create(
        take=add_take(holder, kind="movement", **made)
    )
    video.studies.create(job=Run.Job.COORDINATE, options={}, summary={})
    page = client.get("/").text
    links = [each.get_absolute_url() for each in (played, conducted, survey)]
    assert all(link in page for link in [*links, reverse("together", args=[video.pk])])
    assert "data-progress" not in page

    # What has been deleted is not waited for.
    survey.delete()
    clara.update(date_joined=timezone.now() - timedelta(hours=1))
    page = client.get("/").text
    assert "See who leads" in page and "On its way" not in page and "data-progress" not in page
