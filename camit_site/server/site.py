"""Starts the parts of `camit serve` in order, and stops them."""

import threading

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse

from camit_site.demo import studio
from camit_site.server import worker
from camit_site.server.children import Child, Supervisor
from camit_site.server.web import run_web
from sessions.analysis import warm_up
from sessions.lifecycle import TEACHING_QUEUE
from students import first_teacher


def serve(host: str, port: int, demo: bool) -> None:
    call_command("migrate", interactive=False, verbosity=0)
    worker.renew_queue()
    if demo:
        studio.create()
    supervisor = Supervisor()

    def on_listening(bound_port: int) -> None:
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://[{name}]:{bound_port}" if ":" in name else f"http://{name}:{bound_port}"
        _greet(address, demo)
        threading.Thread(target=_start_children, args=(supervisor, address, demo), daemon=True).start()

    try:
        run_web(host, port, on_listening)
    finally:
        supervisor.stop()
    print("CAMIT has stopped.")


def _start_children(supervisor: Supervisor, address: str, demo: bool) -> None:
    try:
        # The first start compiles the kernels. Children that wait for it load them from the cache.
        warm_up()
    finally:
        work = "camit_site.server.worker:work"
        supervisor.start(Child(work, after=worker.release_runs))
        supervisor.start(Child(work, (TEACHING_QUEUE,), background=False, after=worker.release_runs))
    if demo:
        supervisor.start(Child("camit_site.demo.studio:run_pianist", (address,), background=False))
        supervisor.start(Child("camit_site.demo.history:record_history"))


def _greet(address: str, demo: bool) -> None:
    lines = [f"CAMIT is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
    if demo:
        lines += [
            "",
            "The demo's students and takes are simulated, and arrive over the next minutes. Sign in with",
            f"  name:     {studio.teacher().username}",
            f"  password: {studio.password()}",
        ]
    if first_teacher.is_wanted():
        link = address + reverse("first-teacher", args=[first_teacher.key()])
        lines += ["", "To make the first teacher's account, open this link. It works once.", f"  {link}"]
    print(*lines, "", "Press Ctrl+C to stop.", sep="\n", flush=True)
