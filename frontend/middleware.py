from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from sessions.models import Take

Handler = Callable[[HttpRequest], HttpResponseBase]

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def allow_plotly(response: HttpResponse) -> HttpResponse:
    """Plotly writes style elements, and draws heat maps and PNGs as images. Scripts stay restricted."""
    pictures = "img-src 'self' data: blob:"
    response["Content-Security-Policy"] = f"{_POLICY}; style-src 'self' 'unsafe-inline'; {pictures}"
    return response


def private_answers(get_response: Handler) -> Handler:
    """Keep children's pages out of a shared computer's cache, and other origins out of the pages."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response["Cache-Control"] = "private, no-store"
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        response["Permissions-Policy"] = "camera=(self), microphone=(self), geolocation=()"
        return response

    return middleware


class ExpectedErrors(MiddlewareMixin):
    """Those that any view may meet, and that are no fault of the site's."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        # It was deleted while the request waited for its turn, as a chunk does when consent is withdrawn.
        if isinstance(exception, Take.DoesNotExist):
            raise Http404 from exception
        # PostgreSQL refuses what SQLite lets by, such as a NUL in a text.
        if isinstance(exception, DataError):
            raise BadRequest(exception) from exception
