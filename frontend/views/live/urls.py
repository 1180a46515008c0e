from django.urls import path

from frontend.views.live import cameras, live, sound
from vision.capture.protocol import PAIR_PATH

urlpatterns = [
    path("cameras/", cameras.cameras, name="cameras"),
    path("cameras/<uuid:device_id>/remove", cameras.remove, name="remove-camera"),
    path(PAIR_PATH, cameras.pair, name="pair"),
    path("students/<uuid:student_id>/live/", live.choose_camera, name="play"),
    path("students/<uuid:student_id>/live/browser/", live.live, name="live-browser"),
    path("students/<uuid:student_id>/live/<uuid:device_id>/", live.live, name="live"),
    path("takes/<uuid:take_id>/sound/<int:offset>", sound.piece, name="sound-piece"),
]
