from django.urls import path

from frontend.views.conducting import ensemble, patterns

urlpatterns = [
    path("patterns/", patterns.patterns, name="patterns"),
    path("patterns/<int:pattern_id>/remove", patterns.remove, name="remove-pattern"),
    path("takes/<uuid:take_id>/pattern/", patterns.teach, name="teach-pattern"),
    path("students/<uuid:student_id>/ensemble/", ensemble.ensemble, name="ensemble"),
    path("students/<uuid:student_id>/ensemble/end", ensemble.end, name="end-ensemble"),
    path("follow/<uuid:ensemble_id>/", ensemble.follow, name="follow"),
]
