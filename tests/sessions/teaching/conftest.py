"""Webcam takes of a drawn hand, which need no landmark models and cost almost nothing to analyse."""

import pytest

from tests.vision.posture.test_webcam import frames
from vision.io.packets.codec import Encoder

POSTURES = ["correct", "low_wrists", "flat_hands"]
SECONDS = 3


@pytest.fixture
def work():
    from sessions.models import Run
    from sessions.worker.jobs import execute

    def work_off():
        while run := Run.objects.filter(state=Run.State.QUEUED).first():
            execute(run.pk)
        assert not [run.error for run in Run.objects.all() if run.error]

    return work_off


@pytest.fixture
def play(new_take, work):
    """Amara's right hand holds each posture for three seconds."""
    seeds = iter(range(100))

    def make(postures=POSTURES, turn=None, **fields):
        encoder = Encoder()
        played = frames(postures, SECONDS, next(seeds), turn)
        take = new_take(b"".join(map(encoder.encode, played)), **fields)
        work()
        take.refresh_from_db()
        return take

    return make


@pytest.fixture
def show(cast, work):
    """Clara says what each three seconds of a take show, and the site learns. Gives the newest version."""

    def label(take, postures=POSTURES):
        for n, posture in enumerate(postures):
            fields = {"side": "right", "label": posture, "start_s": n * SECONDS, "end_s": (n + 1) * SECONDS}
            assert cast.clara.client.post(f"/takes/{take.pk}/labels", fields).status_code == 200
        cast.clara.client.post(f"/students/{take.student_id}/teach/learn")
        work()
        return take.student.posture_models.first()

    return label
