from django.http import HttpRequest

from students.models import User


class Request(HttpRequest):
    """A request that `LoginRequiredMiddleware` has let through."""

    user: User
