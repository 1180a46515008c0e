from django.urls import include, path

from frontend.views import health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("", include("frontend.views.people.urls")),
    path("", include("frontend.views.live.urls")),
    path("", include("frontend.views.takes.urls")),
    path("", include("frontend.views.progress.urls")),
    path("", include("frontend.views.teaching.urls")),
    path("", include("frontend.views.conducting.urls")),
    path("", include("frontend.views.archive.urls")),
    path("", include("frontend.views.archive.studies.urls")),
    path("", include("frontend.views.behaviours.urls")),
]
