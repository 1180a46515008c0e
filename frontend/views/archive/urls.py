from django.urls import path

from frontend.views.archive import collection, collections, downloads, files, regions, tiers, video
from sessions.models import Run

_COLLECTION = "collections/<uuid:collection_id>/"
_VIDEO = "videos/<uuid:video_id>/"
_ANNOTATE, _ELAN = {"job": Run.Job.ANNOTATE}, {"job": Run.Job.ELAN}

urlpatterns = [
    path("collections/", collections.collections, name="collections"),
    path(_COLLECTION, collection.collection, name="collection"),
    path(f"{_COLLECTION}upload", collection.upload, name="upload-video"),
    path(f"{_COLLECTION}measure", collection.measure_all, name="measure-collection"),
    path(f"{_COLLECTION}delete", collection.delete, name="delete-collection"),
    path(_VIDEO, video.video, name="video"),
    path(f"{_VIDEO}describe", video.describe, name="describe-video"),
    path(f"{_VIDEO}progress", video.progress, name="video-progress"),
    path(f"{_VIDEO}cancel", video.cancel, name="cancel-video"),
    path(f"{_VIDEO}retry", video.retry, name="retry-video"),
    path(f"{_VIDEO}delete", video.delete, name="delete-video"),
    path(f"{_VIDEO}regions/", regions.regions, name="regions"),
    path(f"{_VIDEO}correct", regions.correct, name="correct-track"),
    path(f"{_VIDEO}tiers/add", tiers.add, name="import-tiers"),
    path(f"{_VIDEO}tiers/remove", tiers.remove, name="remove-tiers"),
    path(f"{_VIDEO}play", files.play, name="video-file"),
    path(f"{_VIDEO}poster.jpg", files.poster, name="video-poster"),
    path(f"{_VIDEO}readings/<int:index>", files.readings, name="video-readings"),
    path(f"{_VIDEO}stretch", files.stretch, name="video-stretch"),
    path(f"{_VIDEO}motiongram-x.png", files.motiongram, {"axis": "x"}, name="motiongram-x"),
    path(f"{_VIDEO}motiongram-y.png", files.motiongram, {"axis": "y"}, name="motiongram-y"),
    path(f"{_VIDEO}original", downloads.original, name="video-original"),
    path(f"{_VIDEO}series.csv", downloads.table, name="video-table"),
    path(f"{_VIDEO}annotated", downloads.export_state, _ANNOTATE, name="annotated"),
    path(f"{_VIDEO}annotated.mp4", downloads.export_file, _ANNOTATE, name="annotated-file"),
    path(f"{_VIDEO}elan", downloads.export_state, _ELAN, name="elan"),
    path(f"{_VIDEO}elan.zip", downloads.export_file, _ELAN, name="elan-file"),
    path(f"{_VIDEO}exports/cancel", downloads.cancel_exports, name="cancel-exports"),
]
