from django.urls import path

from frontend.views.behaviours import changes, dating, files, marks, overview, recording, survey, upload

urlpatterns = [
    path("behaviours/", overview.of_own_uploads, name="own-behaviours"),
    path("behaviours/upload/", upload.own, name="upload-own-lesson"),
    path("students/<uuid:student_id>/behaviours/", overview.of_student, name="behaviours"),
    path("students/<uuid:student_id>/behaviours/upload/", upload.for_student, name="upload-lesson"),
    path(
        "collections/<uuid:collection_id>/behaviours/", overview.of_collection, name="collection-behaviours"
    ),
    path("takes/<uuid:take_id>/behaviours/", recording.recording, name="take-behaviours"),
    path("takes/<uuid:take_id>/behaviours/mark", marks.add, name="add-mark"),
    path("takes/<uuid:lesson_id>/lesson", files.lesson, name="lesson-file"),
    path("takes/<uuid:lesson_id>/day", dating.set_day, name="date-lesson"),
    path("takes/<uuid:table_id>/traces", files.traces, name="traces"),
    path("marks/<int:mark_id>/remove", marks.remove, name="remove-mark"),
    path("behaviours/<uuid:survey_id>/", survey.survey, name="survey"),
    path("behaviours/<uuid:survey_id>/progress", survey.progress, name="survey-progress"),
    path("behaviours/<uuid:survey_id>/again", survey.again, name="survey-again"),
    path("behaviours/<uuid:survey_id>/cancel", survey.cancel, name="cancel-survey"),
    path("behaviours/<uuid:survey_id>/delete", survey.delete, name="delete-survey"),
    path("behaviours/<uuid:survey_id>/change", changes.change, name="change-behaviour"),
    path("behaviours/<uuid:survey_id>/spans.csv", files.spans_csv, name="survey-csv"),
    path("behaviours/<uuid:survey_id>/elan", files.elan, name="survey-elan"),
]
