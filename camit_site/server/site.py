"""Starts the parts of `camit serve` and `camit web` in order, and stops them."""

import gc
import threading

from django.conf import settings
from django.urls import reverse

from camit_site.demo import studio
from camit_site.server import checks, worker
from camit_site.server.children import Child, Supervisor
from camit_site.server.web import run_web
from frontend.views.people import trust
from sessions.scoring.analysis import warm_up
from students import first_teacher
from students.storage import api as storage


def serve(host: str, name: str, port: int, https_port: int | None, demo: bool) -> None:
    """`name` is what people are told to call the site."""
    checks.migrate()
    storage.start_upkeep()
    worker.renew_queue()
    if demo:
        studio.create()
    supervisor = Supervisor()

    def on_listening(ports: list[int]) -> None:
        address, notes = f"http://{name}:{ports[0]}", []
        if https_port is not None:
            settings.HTTPS_PORT = ports[1]
            notes += ["", f"On each computer, tablet or phone, first open {address}/ and follow its steps."]
            notes += [f"The certificate's fingerprint begins {trust.fingerprint()}"]
            address = f"https://{name}:{ports[1]}"
        if demo:
            notes += [
                "",
                "The demo's students, takes and videos are all simulated. Sign in with",
                f"  name:     {studio.teacher().username}",
                f"  password: {studio.password()}",
            ]
        _greet(address, [f"Its data is in {settings.DATA_DIR}", *notes])
        threading.Thread(target=_start_children, args=(supervisor, address, demo), daemon=True).start()

    try:
        run_web(host, port, https_port, on_listening)
    finally:
        supervisor.stop()
    print("CAMIT has stopped.")


def serve_pages(host: str, port: int) -> None:
    checks.check()
    storage.start_upkeep()

    def on_listening(ports: list[int]) -> None:
        _greet(f"http://[{host}]:{ports[0]}" if ":" in host else f"http://{host}:{ports[0]}", [])
        threading.Thread(target=_warm_up, daemon=True).start()

    run_web(host, port, None, on_listening)


def _start_children(supervisor: Supervisor, address: str, demo: bool) -> None:
    try:
        # The first start compiles the kernels. Children that wait for it load them from the cache.
        _warm_up()
    finally:
        worker.start_workers(supervisor)
    if demo:
        supervisor.start(Child("camit_site.demo.studio:run_camera", (address,), background=False))
        supervisor.start(Child("camit_site.demo.arrivals:fill"))


def _warm_up() -> None:
    warm_up()
    # Or every full collection would walk all that the libraries hold, while every take stood still.
    gc.freeze()


def _greet(address: str, notes: list[str]) -> None:
    lines = [f"CAMIT is running at {address}/", *notes]
    if first_teacher.is_wanted():
        link = (settings.SITE_URL or address) + reverse("first-teacher", args=[first_teacher.key()])
        lines += ["", "To make the first teacher's account, open this link. It works once.", f"  {link}"]
    print(*lines, "", "Press Ctrl+C to stop.", sep="\n", flush=True)
