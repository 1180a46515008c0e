"""The ASGI application: pages over HTTP, and the sockets of a live take."""

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator, WebsocketDenier
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

import camit_site.celery  # noqa: F401
from camit_site.guards import behind_proxies, with_storage

pages = get_asgi_application()

# These import models, which needs the line above.
from sessions.live.agent_socket import AgentSocket  # noqa: E402
from sessions.live.browser_socket import BrowserSocket  # noqa: E402
from sessions.live.follower_socket import FollowerSocket  # noqa: E402
from sessions.live.page_socket import PageSocket  # noqa: E402
from vision.capture.protocol import SOCKET_PATH  # noqa: E402

sockets = URLRouter(
    [
        path(SOCKET_PATH, AgentSocket.as_asgi()),
        path(
            "students/<uuid:student_id>/live/<uuid:device_id>/",
            AllowedHostsOriginValidator(AuthMiddlewareStack(PageSocket.as_asgi())),
        ),
        path(
            "students/<uuid:student_id>/live/browser/",
            AllowedHostsOriginValidator(AuthMiddlewareStack(BrowserSocket.as_asgi())),
        ),
        path(
            "follow/<uuid:ensemble_id>/",
            AllowedHostsOriginValidator(AuthMiddlewareStack(FollowerSocket.as_asgi())),
        ),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
application = behind_proxies(with_storage(ProtocolTypeRouter({"http": pages, "websocket": sockets})))
