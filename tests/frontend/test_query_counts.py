from sessions.footage import landmark_weights
from tests.every_url import furnish
from tests.made_up_takes import add_practice, add_students
from tests.page_queries import page_queries


def test_no_page_asks_more_of_the_database_as_the_studio_grows(cast, done_take, monkeypatch):
    monkeypatch.setattr(landmark_weights, "at_hand", lambda: False)
    paths = furnish(cast, done_take).paths
    clients = {name: getattr(cast, name).client for name in ("clara", "amara", "ngozi")}
    add_practice(cast.clara, cast.amara.student, 2)
    few = page_queries(clients, paths)
    add_practice(cast.clara, cast.amara.student, 25, seed=99)
    add_students(cast.clara, 5, 12)
    cast.ngozi.children.add(*cast.clara.students.all()[:4])
    assert page_queries(clients, paths) == few
    assert {("clara", "home"), ("clara", "history"), ("amara", "student"), ("ngozi", "report")} <= set(few)
    assert max(few.values()) <= 35
