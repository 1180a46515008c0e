import asyncio
import os
import re
import subprocess
import sys
from ipaddress import ip_network

import pytest
import yaml

from camit_site import cli
from camit_site.environment import Environment
from camit_site.guards import behind_proxies
from tests.running_site import ROOT
from vision.errors import CamitError

SECRET = "0123456789abcdef" * 4
KEYS = {"CAMIT_S3_ACCESS_KEY": "a", "CAMIT_S3_SECRET_KEY": "hunter2"}


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"CAMIT_DATABASE_URL": "mysql://me:hunter2@db/camit"}, "CAMIT_DATABASE_URL must look like postgres"),
        ({"CAMIT_DATABASE_URL": "postgres://me:hunter2/x@db/camit"}, "%-encoded"),
        ({"CAMIT_DATABASE_URL": "postgres://me:hunter2@db"}, "CAMIT_DATABASE_URL"),
        ({"CAMIT_DATABASE_URL": "postgres://me:hunter2@db/camit"}, "CAMIT_SECRET_KEY must be at least 50"),
        ({"CAMIT_SECRET_KEY": "hunter2"}, "CAMIT_SECRET_KEY"),
        ({"CAMIT_REDIS_URL": "localhost:6379"}, "CAMIT_REDIS_URL must look like redis://"),
        ({"CAMIT_BROKER_URL": "redis://:hunter2@host/first"}, "CAMIT_BROKER_URL"),
        ({"CAMIT_URL": "camit.example.org"}, "CAMIT_URL must look like https://"),
        ({"CAMIT_URL": "https://example.org/camit"}, "cannot live in a path"),
        ({"CAMIT_PROXIES": "proxy"}, "CAMIT_PROXIES"),
        ({"CAMIT_S3_URL": "https://s3.example.org/camit"}, "needs CAMIT_S3_ACCESS_KEY"),
        ({"CAMIT_S3_URL": "https://s3.example.org"} | KEYS, "BUCKET"),
        ({"CAMIT_S3_URL": "https://s3.example.org/camit", "CAMIT_MEDIA_DIR": "/srv"} | KEYS, "not both"),
        ({"CAMIT_LIVE_PLACES": "0"}, "whole number above 0"),
        ({"CAMIT_TIME_ZONE": "Mars/Olympus"}, "CAMIT_TIME_ZONE"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_repeated(given, words):
    with pytest.raises(CamitError, match=words) as refusal:
        Environment(given)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("command", ["web", "worker"])
def test_one_process_of_several_says_what_it_lacks(command, capsys):
    assert cli.main([command]) == 1
    assert "Set CAMIT_DATABASE_URL and CAMIT_REDIS_URL, or run `camit serve`" in capsys.readouterr().err


def test_the_compose_files_settings_pass_djangos_checks_for_deployment(tmp_path):
    filled_in = {
        "CAMIT_URL": "https://camit.example.org",
        "CAMIT_SECRET_KEY": SECRET,
        "SERVICES_PASSWORD": "x",
    }
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    settings = {
        name: re.sub(r"\$\{(\w+):?.?(.*?)}", lambda found: filled_in.get(found[1], found[2]), value)
        for name, value in services["web-1"]["environment"].items()
    }
    assert settings["CAMIT_PROXIES"] == services["proxy"]["networks"]["default"]["ipv4_address"]
    done = subprocess.run(
        [sys.executable, "-m", "camit_site", "manage", "check", "--deploy", "--fail-level", "INFO"],
        cwd=ROOT,
        env=os.environ | settings | {"CAMIT_DATA_DIR": str(tmp_path)},
        capture_output=True,
    )
    assert b"no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("peer", "forwarded", "client", "scheme"),
    [
        ("10.0.0.2", "203.0.113.7", "203.0.113.7", "https"),
        ("::ffff:10.0.0.2", "198.51.100.1, 203.0.113.7, 10.0.0.3", "203.0.113.7", "https"),
        ("10.0.0.2", "nonsense", "10.0.0.2", "https"),
        ("203.0.113.7", "198.51.100.1", "203.0.113.7", "http"),
    ],
)
def test_only_a_proxy_is_believed_about_its_caller(settings, peer, forwarded, client, scheme):
    settings.PROXIES, seen = [ip_network("10.0.0.0/24")], {}

    async def application(scope, receive, send):
        seen.update(scope)

    headers = [(b"x-forwarded-for", forwarded.encode()), (b"x-forwarded-proto", b"https")]
    scope = {"type": "http", "scheme": "http", "client": (peer, 1), "headers": headers}
    asyncio.run(behind_proxies(application)(scope, None, None))
    assert (seen["client"][0], seen["scheme"]) == (client, scheme)
