from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.archive_urls import urlpatterns as archive
from frontend.behaviour_urls import urlpatterns as behaviours
from frontend.conducting_urls import urlpatterns as conducting
from frontend.people_urls import urlpatterns as people
from frontend.replay_urls import urlpatterns as replay
from frontend.study_urls import urlpatterns as studies
from frontend.teaching_urls import urlpatterns as teaching
from frontend.views import (
    assignments,
    cameras,
    exercises,
    health,
    history,
    home,
    live,
    media,
    sign_in,
    student,
    student_form,
    take,
    upload,
)
from vision.capture.protocol import PAIR_PATH

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:key>/", sign_in.first_teacher, name="first-teacher"),
    *people,
    *teaching,
    *replay,
    *conducting,
    *archive,
    *studies,
    *behaviours,
    path("cameras/", cameras.cameras, name="cameras"),
    path("cameras/<uuid:device_id>/remove", cameras.remove, name="remove-camera"),
    path(PAIR_PATH, cameras.pair, name="pair"),
    path("students/add/", student_form.add, name="add-student"),
    path("students/<uuid:student_id>/", student.student, name="student"),
    path("students/<uuid:student_id>/edit/", student_form.edit, name="edit-student"),
    path("students/<uuid:student_id>/live/", live.choose_camera, name="play"),
    path("students/<uuid:student_id>/live/browser/", live.live, name="live-browser"),
    path("students/<uuid:student_id>/live/<uuid:device_id>/", live.live, name="live"),
    path("students/<uuid:student_id>/upload/", upload.upload, name="upload"),
    path("students/<uuid:student_id>/seen", student.mark_seen, name="mark-seen"),
    path("students/<uuid:student_id>/history/", history.history, name="history"),
    path("students/<uuid:student_id>/report/", history.report, name="report"),
    path("students/<uuid:student_id>/assignments/", assignments.assignments, name="assignments"),
    path("assignments/<int:assignment_id>/end", assignments.end, name="end-assignment"),
    path("exercises/", exercises.exercises, name="exercises"),
    path("exercises/<int:exercise_id>/", exercises.edit, name="edit-exercise"),
    path("exercises/<int:exercise_id>/retire", exercises.retire, name="retire-exercise"),
    path("takes/<uuid:take_id>/", take.take, name="take"),
    path("takes/<uuid:take_id>/progress", take.progress, name="take-progress"),
    path("takes/<uuid:take_id>/cancel", take.cancel, name="cancel-take"),
    path("takes/<uuid:take_id>/retry", take.retry, name="retry-take"),
    path("takes/<uuid:take_id>/delete", take.delete, name="delete-take"),
    path("takes/<uuid:take_id>/chunk/<int:offset>", upload.chunk, name="upload-chunk"),
    path("takes/<uuid:take_id>/replay.mp4", media.replay, name="replay"),
    path("takes/<uuid:take_id>/readings/<int:index>", media.readings, name="readings"),
]
