import multiprocessing.forkserver
import os

from camit_site.server.children import Child, Supervisor
from tests.running_site import eventually


def test_a_child_starts_though_forks_cannot_be_had(tmp_path, monkeypatch):
    def gone(*_):
        raise FileNotFoundError

    monkeypatch.setattr(multiprocessing.forkserver, "connect_to_new_process", gone)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    supervisor = Supervisor()
    supervisor.start(Child("os:mkdir", (str(tmp_path / "made"),)))
    try:
        eventually((tmp_path / "made").exists)
    finally:
        supervisor.stop()
