from django.urls import path

from frontend.views.archive import collection, collections, files, video

urlpatterns = [
    path("collections/", collections.collections, name="collections"),
    path("collections/<uuid:collection_id>/", collection.collection, name="collection"),
    path("videos/<uuid:video_id>/", video.video, name="video"),
    path("videos/<uuid:video_id>/play", files.play, name="video-file"),
]
