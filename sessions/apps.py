from django.apps import AppConfig


class SessionsConfig(AppConfig):
    name = "sessions"
    # django.contrib.sessions has the label "sessions".
    label = "takes"

    def ready(self) -> None:
        # These import `sessions.models`, which therefore cannot import them.
        import sessions.archive.models
        import sessions.archive.studies.models
        import sessions.behaviours.models
        import sessions.conducting.models
        import sessions.keeping.models
        import sessions.posture.models
        import sessions.replay.models  # noqa: F401
