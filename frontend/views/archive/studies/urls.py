from django.urls import path

from frontend.views.archive.studies import agreement, capture_upload, files, motion_capture, together, work

_VIDEO = "videos/<uuid:video_id>/"
_STUDY = _VIDEO + "studies/<slug:study>/"
_AGREEMENT = "collections/<uuid:collection_id>/agreement/"

urlpatterns = [
    path(_VIDEO + "motion-capture/", motion_capture.motion_capture, name="motion-capture"),
    path(_VIDEO + "motion-capture/view", motion_capture.view, name="capture-view"),
    path(_VIDEO + "motion-capture/upload", capture_upload.begin, name="upload-capture"),
    path("motion-captures/<int:capture_id>/chunk/<int:offset>", capture_upload.chunk, name="capture-chunk"),
    path("motion-captures/<int:capture_id>/delete", capture_upload.delete, name="delete-capture"),
    path(_VIDEO + "together/", together.together, name="together"),
    path(_STUDY + "progress", work.progress, name="study-progress"),
    path(_STUDY + "cancel", work.cancel, name="cancel-study"),
    path(_STUDY + "curves", files.pair_curves, name="study-curves"),
    path(_STUDY + "<slug:study_table>.csv", files.table, name="study-table"),
    path(_AGREEMENT, agreement.agreement, name="agreement"),
    path(_AGREEMENT + "medians.csv", agreement.table, {"name": "medians"}, "agreement-medians"),
    path(_AGREEMENT + "cases.csv", agreement.table, {"name": "cases"}, "agreement-cases"),
]
