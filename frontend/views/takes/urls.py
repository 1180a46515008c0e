from django.urls import path

from frontend.views.takes import comments, compare, downloads, media, take, upload

urlpatterns = [
    path("students/<uuid:student_id>/upload/", upload.upload, name="upload"),
    path("takes/<uuid:take_id>/", take.take, name="take"),
    path("takes/<uuid:take_id>/progress", take.progress, name="take-progress"),
    path("takes/<uuid:take_id>/cancel", take.cancel, name="cancel-take"),
    path("takes/<uuid:take_id>/retry", take.retry, name="retry-take"),
    path("takes/<uuid:take_id>/delete", take.delete, name="delete-take"),
    path("takes/<uuid:take_id>/chunk/<int:offset>", upload.chunk, name="upload-chunk"),
    path("takes/<uuid:take_id>/replay.mp4", media.replay, name="replay"),
    path("takes/<uuid:take_id>/readings/<int:index>", media.readings, name="readings"),
    path("own-playing", compare.own_playing, name="own-playing"),
    path("takes/<uuid:take_id>/comments/add", comments.add, name="add-comment"),
    path("takes/<uuid:take_id>/comments/<int:comment_id>/remove", comments.remove, name="remove-comment"),
    path("takes/<uuid:take_id>/compare/", compare.choose, name="choose-compare"),
    path("takes/<uuid:take_id>/compare/<uuid:other_id>/", compare.compare, name="compare"),
    path("takes/<uuid:take_id>/offer", compare.offer, name="offer-example"),
    path("takes/<uuid:take_id>/film", downloads.film_state, name="film"),
    path("takes/<uuid:take_id>/film/cancel", downloads.cancel_film, name="cancel-film"),
    path("takes/<uuid:take_id>/film.mp4", downloads.film_file, name="film-file"),
    path("takes/<uuid:take_id>/series.csv", downloads.table, {"name": "series"}, name="series-csv"),
    path("takes/<uuid:take_id>/spans.csv", downloads.table, {"name": "spans"}, name="spans-csv"),
]
