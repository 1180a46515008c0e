import csv
import io
from datetime import timedelta

import av
import numpy as np
import pytest

from sessions.footage import sound
from sessions.models import Run, Take
from sessions.replay.models import Comment
from sessions.runs import lifecycle
from tests.beeps import beep_file, beeps_s


@pytest.fixture
def short_take(new_take, work_off, lesson_packets):
    def make(student=None, **fields):
        take = new_take(b"".join(lesson_packets[:3]), **fields)
        take.set(student=student or take.student)
        return work_off(take)

    return make


def send(user, take, offset, piece, start_ms=200):
    return user.client.put(f"{take.get_absolute_url()}sound/{offset}?start_ms={start_ms}", piece)


def fetch(user, take, name):
    return user.client.get(take.get_absolute_url() + name)


def test_sound_comes_in_pieces_which_may_repeat_or_come_late(cast, new_take, work_off, lesson_packets):
    take, data = new_take(b"".join(lesson_packets[:24])), beep_file(0.8, 1.2)
    assert send(cast.clara, take, 0, data[:700]).json() == {"offset": 700}
    assert send(cast.clara, take, 0, data[:700]).json() == {"offset": 700}
    assert send(cast.clara, take, 900, data[900:]).json() == {"offset": 700}
    work_off(take)
    assert send(cast.clara, take, 700, data[700:]).json() == {"offset": len(data)}
    work_off(take)
    assert beeps_s(fetch(cast.amara, take, "replay.mp4").content) == pytest.approx([1.0], abs=0.01)


def test_sound_is_taken_only_from_the_takes_maker_and_within_limits(cast, new_take, monkeypatch):
    take = new_take(b"")
    for other in (cast.amara, cast.ngozi, cast.franz):
        assert send(other, take, 0, b"x").status_code == 404
    for start_ms in ("soon", -(10**6), 10**9):
        assert send(cast.clara, take, 0, b"x", start_ms).status_code == 400
    monkeypatch.setattr(sound, "MAX_BYTES", 30)
    assert "has room for" in send(cast.clara, take, 0, b"x" * 31).json()["error"]
    answers = [send(cast.clara, take, 0, b"x", start_ms).status_code for start_ms in range(21)]
    assert answers == [200] * 20 + [400]
    take.set(started_at=take.started_at - timedelta(hours=1), heard_at=take.heard_at - timedelta(hours=1))
    assert send(cast.clara, take, 1, b"x", 0).json() == {"error": "This take is over."}


def test_an_uploaded_video_keeps_its_sound(cast, work_off, landmark_models):
    take = Take.objects.create(student=cast.amara.student, upload_name="phone.MOV")
    take.folder.mkdir(parents=True)
    take.upload_path.write_bytes(beep_file(0.4, 0.8, "mov", "aac", 44_100, pictures_from_s=0))
    lifecycle.start_run(take, Run.Job.ANALYSE)
    assert not work_off(take).upload_path.exists()
    assert beeps_s(fetch(cast.amara, take, "replay.mp4").content) == pytest.approx([0.4], abs=0.01)
    assert 'data-measure="finger_bend_deg"' in fetch(cast.amara, take, "").text


def test_only_a_teacher_pins_and_removes_comments_and_the_family_reads_them(cast, short_take):
    take = short_take()
    add = f"{take.get_absolute_url()}comments/add"
    for other in (cast.amara, cast.ngozi, cast.franz):
        assert other.client.post(add, {"time_s": 0, "text": "Mine"}).status_code == 404
    for time_s, text in [("nan", "a"), (-1, "a"), (0, " "), (0, "a" * 501)]:
        assert (
            "A comment needs"
            in cast.clara.client.post(add, {"time_s": time_s, "text": text}, follow=True).text
        )
    assert "?t=0.100" in cast.clara.client.post(add, {"time_s": 0.1, "text": "<b>Lift</b>"}).url
    assert "&lt;b&gt;Lift" in fetch(cast.ngozi, take, "").text
    remove = f"{take.get_absolute_url()}comments/{Comment.objects.get().pk}/remove"
    assert cast.amara.client.post(remove).status_code == 404
    cast.clara.client.post(remove)
    assert not Comment.objects.exists()


def test_a_take_is_compared_with_the_students_own_and_never_with_another_childs(cast, short_take):
    take, bens = short_take(), short_take(cast.ben.student)
    old = short_take(started_at=take.started_at - timedelta(days=30))
    choices = fetch(cast.clara, take, "compare/").text
    assert f'{old.pk}/">A month before' in choices
    assert str(bens.pk) not in choices
    assert fetch(cast.amara, take, f"compare/{old.pk}/").text.count("<video") == 2
    assert fetch(cast.clara, take, f"compare/{bens.pk}/").status_code == 404
    assert cast.clara.client.post(f"{bens.get_absolute_url()}offer", {"title": "Ben"}).status_code == 404


def test_the_teachers_take_is_seen_only_while_offered_and_only_by_their_students(cast, short_take):
    assert cast.amara.client.post("/own-playing").status_code == 404
    assert cast.clara.client.post("/own-playing").url == cast.clara.client.post("/own-playing").url
    take, example = short_take(), short_take(cast.clara.own_playing.student)

    def sees(user):
        answers = [fetch(user, example, name) for name in ("replay.mp4", "readings/0")]
        return {each.status_code for each in [*answers, fetch(user, take, f"compare/{example.pk}/")]}

    assert sees(cast.amara) == {404}
    cast.clara.client.post(f"{example.get_absolute_url()}offer", {"title": "C major"})
    assert "C major" in fetch(cast.amara, take, "compare/").text
    assert sees(cast.amara) == sees(cast.ngozi) == {200}
    assert sees(cast.franz) == sees(cast.rosa) == {404}
    assert {fetch(cast.amara, example, name).status_code for name in ("", "film", "series.csv")} == {404}
    cast.clara.client.post(f"{example.get_absolute_url()}offer", {"withdraw": ""})
    assert sees(cast.amara) == {404}


def test_the_film_has_outlines_verdicts_and_sound_until_a_comment_outdates_it(
    cast, new_take, work_off, lesson_packets
):
    take = new_take(b"".join(lesson_packets[:20]))
    send(cast.clara, take, 0, beep_file(0.5, 1))
    url = f"{work_off(take).get_absolute_url()}film"
    assert cast.ngozi.client.post(url).json()["active"]
    cast.ngozi.client.post(f"{url}/cancel")
    assert not cast.ngozi.client.get(url).json()["active"]
    assert fetch(cast.ngozi, take, "film.mp4").status_code == 404
    for _ in range(2):
        cast.ngozi.client.post(url)
    assert take.runs.active().count() == 1
    answer = fetch(cast.ngozi, work_off(take), "film.mp4")
    assert answer["Content-Disposition"].startswith('attachment; filename="amara-')
    assert beeps_s(answer.content) == pytest.approx([0.7], abs=0.01)
    with av.open(io.BytesIO(answer.content)) as container:
        frames = list(container.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 15, abs=1e-3)
    rgb = frames[-1].to_ndarray(format="rgb24").astype(int)
    green = rgb[..., 1] > np.maximum(rgb[..., 0] + 40, rgb[..., 2])
    assert min(green[:-72].sum(), green[-72:].sum()) > 200

    take.comments.create(time_s=0, text="Très bien ♪")
    assert not cast.ngozi.client.post(url).json()["ready"]
    assert fetch(cast.ngozi, work_off(take), "film.mp4").content not in (b"", answer.content)
    assert len(list(take.folder.glob("*/film-*"))) == 1


def test_the_csv_has_a_row_for_each_frame(cast, short_take):
    rows = list(csv.DictReader(io.StringIO(fetch(cast.amara, short_take(), "series.csv").text)))
    assert [float(row["time_s"]) for row in rows] == pytest.approx([0, 1 / 15, 2 / 15], abs=1e-4)
    assert "left_wrist_height_mm" in rows[0]
