import pytest

from tests.numbered_videos import FORMS, write_numbered


@pytest.fixture
def rosa(cast):
    return cast.rosa.client


@pytest.fixture
def collection(cast):
    from sessions.archive.models import Collection, holder_of

    return Collection.objects.create(student=holder_of(cast.rosa), title="Rāga recitals", notes="From Pune")


@pytest.fixture
def read(collection, tmp_path):
    """Its frames come unevenly, and the first of them late."""
    from tests.shelf import shelve

    times_ms = [500 + each for each in FORMS["variable.mp4"]["times_ms"]]
    return shelve(collection, write_numbered(tmp_path / "=Ünsteady, late.mp4", times_ms, sound="aac"))


@pytest.fixture
def measured(read, rosa):
    from tests.shelf import SQUARE, post_plan, worked_off

    assert post_plan(rosa, read, [SQUARE], then="measure").json() == {}
    return worked_off(read)
