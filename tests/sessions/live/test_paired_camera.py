import pytest

from sessions.keeping.forgetting import withdraw_consent
from sessions.live.paired_camera import PairedCamera
from sessions.live.takes import note_stop
from sessions.models import Take
from sessions.runs import lifecycle
from students import invitations


@pytest.fixture
def camera(cast):
    camera = PairedCamera(cast.clara.devices.create(name="Piano"))
    camera.begin(cast.amara.student.pk, {})
    return camera


def hand_over(cast):
    cast.amara.student.teachers.add(cast.franz)
    invitations.part(cast.amara.student, cast.clara)


@pytest.mark.parametrize(
    "end",
    [lambda _: note_stop(Take.objects.all()), lambda cast: withdraw_consent(cast.amara.student), hand_over],
)
def test_the_heartbeat_finds_that_a_take_must_stop_though_no_message_came(cast, camera, end):
    assert camera.take_to_stop() is None
    end(cast)
    assert camera.take_to_stop() == Take.objects.get()


def test_a_take_that_was_deleted_while_open_ends_quietly(camera, lesson_packets):
    folder = camera.take.folder
    camera.record(camera.take)
    camera.receive(lesson_packets[0], shown=False)
    lifecycle.delete(Take.objects.get())
    camera.finish([])
    assert not Take.objects.exists() and not folder.exists()


def test_a_take_whose_agent_has_just_come_back_is_not_ended_as_silent(camera):
    as_the_sweeper_found_it = Take.objects.get()
    camera.note_seen()
    lifecycle.analyse_what_arrived(as_the_sweeper_found_it)
    assert Take.objects.get().state == Take.State.RECORDING
