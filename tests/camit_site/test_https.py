import re
import ssl
from types import SimpleNamespace

import pytest
from cryptography import x509
from websockets import InvalidStatus
from websockets.sync.client import connect

from camit_site.server import certificate
from tests.running_site import PASSWORD, Visitor
from vision.capture.pairing import Pairing, pair
from vision.errors import CamitError


def test_a_studio_serves_https_that_a_device_and_an_agent_come_to_trust(own_site, tmp_path):
    site = own_site("--https", 0, "--host", "127.0.0.1")
    doorstep = Visitor(site).get("/sign-in/").text
    assert "Set up this device" in doorstep and "password" not in doorstep
    (authority := tmp_path / "camit.pem").write_text(
        ssl.DER_cert_to_PEM_cert(Visitor(site).get("/camit.crt").content)
    )
    url = re.search(r'href="(https://[^"]+)/"', doorstep)[1]
    teacher = Visitor(SimpleNamespace(url=url))
    teacher.http.verify, teacher.http.headers["Origin"] = str(authority), url
    teacher.submit(site.first_teacher_path, username="clara", password1=PASSWORD, password2=PASSWORD)
    assert [cookie.secure for cookie in teacher.http.cookies] == [True, True]

    fingerprint, code = re.search(
        r"--trust (\S+)</span>.*<b>(.*?)</b>", teacher.submit("/cameras/").text
    ).groups()
    assert fingerprint in site.server.output
    with pytest.raises(CamitError, match="does not trust"):
        pair(url, code, "Camera")
    with pytest.raises(CamitError, match="not the site with that fingerprint"):
        pair(url, code, "Camera", "0" * 32)
    pair(url, code, "Camera", fingerprint).save(tmp_path / "pairing.json")
    pairing = Pairing.load(tmp_path / "pairing.json")
    token = {"Authorization": f"Bearer {pairing.token}"}
    with connect(pairing.socket_url, ssl=pairing.tls, additional_headers=token, proxy=None) as socket:
        socket.send("hello?")
        assert "goodbye" in socket.recv()

    page = f"wss{url[5:]}{teacher.live_path(teacher.add_student('Amara'))}"
    cookie = {"Cookie": f"camit_session={teacher.http.cookies['camit_session']}"}
    with connect(page, origin=url, ssl=pairing.tls, additional_headers=cookie, proxy=None) as socket:
        assert "status" in socket.recv()
    with pytest.raises(InvalidStatus):
        connect(page, origin=f"http{url[5:]}", ssl=pairing.tls, additional_headers=cookie, proxy=None).close()


def test_the_authority_outlives_a_new_address_and_vouches_for_nothing_public(tmp_path):
    assert certificate.issue(tmp_path, ["192.168.1.5", "8.8.8.8", "bank.example"]) == ["192.168.1.5"]
    first = (tmp_path / certificate.AUTHORITY).read_bytes()
    assert certificate.issue(tmp_path, ["10.0.0.9", "piano.local"]) == ["10.0.0.9", "piano.local"]
    assert (tmp_path / certificate.AUTHORITY).read_bytes() == first
    limits = x509.load_pem_x509_certificate(first).extensions.get_extension_for_class(x509.NameConstraints)
    assert limits.critical and x509.DNSName("local") in limits.value.permitted_subtrees
