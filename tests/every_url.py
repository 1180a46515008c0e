"""Who may open each URL, and a studio in which every one of them leads to something."""

import shutil
from datetime import timedelta
from types import SimpleNamespace

from asgiref.sync import async_to_sync
from django.urls import URLResolver, get_resolver, reverse

from sessions.conducting.models import Ensemble
from sessions.models import Take
from sessions.posture.models import PostureCategory
from sessions.replay.models import OwnPlaying
from students import first_teacher, invitations
from students.assignments import Exercise
from students.models import Device
from students.pairing import issue_token
from tests.shelf import furnish_shelf
from tests.studies import furnish_studies
from tests.surveys import furnish_behaviours

# The URLs are about Amara, or else about what Clara owns. Omar is Ben's parent.
HER_TEACHER = {"clara"}
RECORDERS = {"clara", "amara"}
FAMILY = {"clara", "amara", "ngozi"}
TEACHERS = {"clara", "franz"}
SIGNED_IN = {"clara", "franz", "amara", "ben", "ngozi", "omar", "rosa"}
ANYBODY = SIGNED_IN | {"stranger"}

_RULES = [
    (ANYBODY, "healthz sign-in pair join"),
    (set(), "first-teacher"),
    (SIGNED_IN, "home tour-progress account sign-out"),
    (TEACHERS | {"amara", "ben"}, "cameras"),
    (TEACHERS | {"rosa"}, "uploads collections disk"),
    (HER_TEACHER, "motion-capture capture-view upload-capture capture-chunk delete-capture together"),
    (HER_TEACHER, "study-progress cancel-study study-curves study-table"),
    (HER_TEACHER, "agreement agreement-medians agreement-cases"),
    (HER_TEACHER, "collection upload-video measure-collection delete-collection"),
    (HER_TEACHER, "video describe-video video-progress cancel-video retry-video delete-video"),
    (HER_TEACHER, "regions correct-track import-tiers remove-tiers video-file video-poster video-readings"),
    (HER_TEACHER, "video-stretch motiongram-x motiongram-y video-original video-table"),
    (HER_TEACHER, "annotated annotated-file elan elan-file cancel-exports"),
    (TEACHERS, "add-student import-students invitations exercises own-playing categories add-category"),
    (FAMILY, "student history report posture-colours teach teach-progress"),
    (FAMILY, "take take-progress replay readings choose-compare compare"),
    (FAMILY, "film cancel-film film-file series-csv spans-csv"),
    (RECORDERS, "play live-browser upload"),
    (HER_TEACHER, "live remove-camera upload-chunk sound-piece add-guided-label"),
    (HER_TEACHER, "edit-student consent withdraw-consent invite cancel-invitation remove-person"),
    (HER_TEACHER, "export-student delete-student cancel-take retry-take delete-take"),
    (HER_TEACHER, "mark-seen assignments end-assignment edit-exercise retire-exercise"),
    (HER_TEACHER, "add-comment remove-comment offer-example"),
    (HER_TEACHER, "category move-category follow-studio"),
    (HER_TEACHER, "student-categories add-student-category student-category move-student-category"),
    (HER_TEACHER, "learn use-version rescore questions question-batch answer"),
    (HER_TEACHER, "add-label remove-label forget-labels"),
    (TEACHERS | {"rosa"}, "own-behaviours upload-own-lesson"),
    (FAMILY, "behaviours take-behaviours lesson-file traces survey survey-progress survey-csv survey-elan"),
    (HER_TEACHER, "collection-behaviours upload-lesson date-lesson add-mark remove-mark"),
    (HER_TEACHER, "survey-again cancel-survey delete-survey change-behaviour"),
    (TEACHERS, "patterns"),
    (HER_TEACHER, "teach-pattern remove-pattern ensemble end-ensemble"),
    (RECORDERS | {"ben"}, "follow"),
]
MAY_OPEN = {name: people for people, names in _RULES for name in names.split()}
RECORDING = ("play", "live", "live-browser", "upload", "upload-chunk", "sound-piece", "add-guided-label")
RECORDING += ("upload-lesson",)


def patterns(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        yield from patterns(entry) if isinstance(entry, URLResolver) else [entry]


def body(response):
    async def read():
        return b"".join([piece async for piece in response])

    return async_to_sync(read)() if response.streaming else response.content


def fetched(client, thing, path):
    return body(client.get(thing.get_absolute_url() + path))


def furnish(cast, take):
    """Gives Amara, whose finished take this is, one of everything. `paths` has each URL by its name."""
    clara, amara = cast.clara, take.student
    device = Device(owner=clara, name="Studio")
    token = issue_token(device)
    exercise = Exercise.objects.create(teacher=clara, name="Scales")
    assignment = amara.assignments.create(exercise=exercise, goal=10)
    take.set(assignment=assignment)
    earlier = _copy(take, guided=True)
    own = clara.students.create(name="My own playing")
    OwnPlaying.objects.create(teacher=clara, student=own)
    upload = amara.takes.create(
        made_by=clara, state=Take.State.UPLOADING, upload_name="lesson.bag", upload_bytes=10**6
    )
    upload.folder.mkdir()
    upload.upload_path.touch()
    thumb = {"label": "own_thumb", "name": "Hanging thumb", "colour": "teal", "symbol": "star"}
    PostureCategory.objects.create(teacher=clara, **thumb)
    model = amara.posture_models.create(
        camera="depth", number=1, created_at=take.started_at, knows=["correct", "own_thumb"]
    )
    model.path.parent.mkdir(parents=True)
    model.path.write_bytes(b"stands in for a model that is not in use")
    clip = {"side": "left", "start_s": 0.2, "end_s": 1.2}
    unscored = {"summary": {"metre": "3/4", "bars": []}, "score": None, "main_fault": "", "replay_name": ""}
    conducted = _copy(take, kind="conducting", started_at=take.started_at - timedelta(minutes=1), **unscored)
    ensemble = Ensemble.objects.create(conductor=amara, name="Junior strings")
    ensemble.players.add(cast.ben)
    values = {
        "ensemble_id": ensemble.pk,
        "pattern_id": conducted.patterns.create(name="5/4", beats=5, start_s=0, end_s=1).pk,
        "key": first_teacher.key(),
        "token": invitations.invite(clara, "parent", amara),
        "invitation_id": amara.invitations.get().pk,
        "student_id": amara.pk,
        "user_id": cast.ngozi.pk,
        "device_id": device.pk,
        "take_id": take.pk,
        "other_id": earlier.pk,
        "exercise_id": exercise.pk,
        "assignment_id": assignment.pk,
        "comment_id": take.comments.create(time_s=1, author=clara, text="Lovely").pk,
        "label_id": take.labels.create(label="own_thumb", source="replay", made_by=clara, **clip).pk,
        "question_id": take.questions.create(**clip).pk,
        "label": "own_thumb",
        "index": 0,
        "offset": 0,
        **furnish_shelf(clara),
        **furnish_behaviours(take),
    }
    about_another_take = {
        "upload-chunk": upload,
        "teach-pattern": conducted,
        "add-guided-label": earlier,
        "offer-example": own.takes.create(state=Take.State.DONE),
    }
    paths, studied = {}, furnish_studies(clara)
    for url in patterns():
        known = values | {"take_id": about_another_take.get(url.name, take).pk} | studied.get(url.name, {})
        paths[url.name] = reverse(url.name, kwargs={name: known[name] for name in url.pattern.converters})
    return SimpleNamespace(paths=paths, values=values, token=token)


def _copy(take, **fields):
    copy = Take.objects.get(pk=take.pk)
    copy.pk, copy._state.adding = None, True
    copy.save()
    copy.set(**fields)
    # File by file, as `copytree` would not fetch them from a bucket.
    for path in take.folder.rglob("*.*"):
        (to := copy.folder / path.relative_to(take.folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, to)
    return copy
