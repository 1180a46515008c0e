"""With `camit serve --https`, all that plain HTTP serves: how to trust the site's own certificate."""

import ssl
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import render

from vision.capture import trust

Handler = Callable[[HttpRequest], HttpResponseBase]


def fingerprint() -> str:
    """Empty if the site has no certificate of its own."""
    return trust.fingerprint(settings.OWN_CERTIFICATE.read_text()) if settings.OWN_CERTIFICATE else ""


def doorstep(get_response: Handler) -> Handler:
    """Middleware, as it stands in for every address, and needs no session."""
    if not (authority := settings.OWN_CERTIFICATE):
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path == f"/{trust.CERTIFICATE_PATH}":
            der = ssl.PEM_cert_to_DER_cert(authority.read_text())
            return HttpResponse(der, "application/x-x509-ca-cert")
        if request.is_secure() or request.path == "/healthz":
            return get_response(request)
        site = f"https://{split_domain_port(request.get_host())[0]}:{settings.HTTPS_PORT}/"
        context = {"site": site, "certificate": trust.CERTIFICATE_PATH, "fingerprint": fingerprint()}
        return render(
            request, "frontend/people/trust.html", context, status=200 if request.method == "GET" else 403
        )

    return middleware
