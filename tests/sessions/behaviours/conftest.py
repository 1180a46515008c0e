import pytest


@pytest.fixture
def survey(cast):
    from sessions.behaviours.sources import DEPTH_HANDS

    return cast.amara.student.surveys.create(source=DEPTH_HANDS)


@pytest.fixture
def change(cast):
    """Does to the behaviour of this name what the gallery's form would."""
    from sessions.behaviours.results import results_of

    def post(survey, action, name, /, into=None, follow=False, **fields):
        keys = {each.name: each.key for each in results_of([survey])[0].behaviours}
        fields = {"action": action, "behaviour": keys[name], "into": keys.get(into, ""), **fields}
        path = f"{survey.get_absolute_url()}change"
        return cast.clara.client.post(path, {"edition": survey.edition} | fields, follow=follow)

    return post


@pytest.fixture
def work():
    from sessions.models import Run
    from sessions.worker.jobs import execute

    def work_off_all():
        while run := Run.objects.filter(state=Run.State.QUEUED).first():
            execute(run.pk)

    return work_off_all


@pytest.fixture
def upload(cast):
    """Sends a file as the upload page does, for Amara unless told otherwise."""
    from sessions.models import Take

    def send(name, data, client=cast.clara.client, path=None):
        path = path or f"{cast.amara.student.get_absolute_url()}behaviours/upload/"
        position = client.post(path, {"name": name, "size": len(data), "fingerprint": "1"}).json()
        while (offset := position["offset"]) < len(data):
            chunk = data[offset : offset + position["chunk_bytes"]]
            position = client.put(f"{position['take']}chunk/{offset}", chunk).json()
        return Take.objects.get(pk=position["take"].split("/")[2])

    return send
