"""The phone's way in. A second loopback address stands in for the home network."""

import os
import signal
import socket
import ssl
import stat
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import httpx
import pytest
import segno
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from fakes.network import LAN_HOST, home_network, phone_client, served_in_network
from support import COMMAND, HEIC
from tokivision.commands.serve import certificate, listener, phone
from tokivision.commands.serve.certificate import certificate_for
from tokivision.errors import BadInputError, UnavailableError

HOST = IPv4Address(LAN_HOST)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture(autouse=True)
def at_home(in_empty_folder):
    with home_network():
        yield


@contextmanager
def own_page():
    """A client that is the computer's own page, on a server that was started without --lan."""
    with served_in_network(lan=False) as [address]:
        headers = {"Origin": address.rstrip("/")}
        with phone_client(base_url=address, headers=headers) as page:
            yield page


def turn(page, way, **options):
    return page.post("page/phone", params={"turn": way}, **options)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LAN_HOST, port)) == 0


def test_lan_prints_an_https_link_its_qr_code_and_the_buttons_to_tap():
    arguments = [*COMMAND, "serve", "--lan", "--no-open", "--port=0"]
    environment = os.environ | {"PYTHONUTF8": "1"}
    with subprocess.Popen(
        arguments, stdout=-1, stderr=-1, encoding="utf-8", env=environment
    ) as process:
        try:
            here, there = (process.stdout.readline().split()[-1] for _ in range(2))
            with phone_client() as client:
                assert client.get(there).status_code == client.get(here).status_code == 200
        finally:
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        rows, errors = process.stdout.read().splitlines(), process.stderr.read()
    assert process.returncode == 130 or os.name != "posix"
    assert errors == "Ctrl-C stops the server.\n"
    assert here.startswith("http://127.0.0.1:")
    assert there.startswith(f"https://{LAN_HOST}:")
    dots = [[mark in lit for mark in row] for row in rows for lit in ("█▀", "█▄")]
    # They are compared dot by dot, because OpenCV's detector misses the code of some tokens.
    light = [[not dark for dark in row] for row in segno.make_qr(there).matrix_iter()]
    assert dots[: len(light)] == light
    assert all(words in "".join(rows) for words in ("will warn", "Show Details", "Advanced"))


def test_nothing_is_served_without_the_token():
    with served_in_network(lan=True) as addresses, phone_client() as client:
        for address in addresses:
            bare = address.partition("?")[0]
            for guess in ("", "?token=", "?token=é", "page/page.js", "no-such-page"):
                assert client.get(bare + guess).status_code == 403
            for route in ("api/solve", "page/live", "page/phone?turn=off"):
                assert client.post(bare + route, content=HEIC).status_code == 403
            reloaded = client.get(f"{bare}?token=old", headers={"Accept": "text/html"})
            assert "Scan the QR code again" in reloaded.text
            assert client.get(address, headers={"Host": "other.example"}).status_code == 403
        assert "; Secure" in client.get(address).headers["set-cookie"]
        for origin, code in [(bare[:-1], 200), (bare[:-1].replace("https", "http"), 403)]:
            reply = client.post(f"{bare}page/typed", content="221132", headers={"Origin": origin})
            assert reply.status_code == code
        with pytest.raises(httpx.TransportError):
            client.get(address.replace("https", "http"))


def test_the_network_is_served_only_between_use_my_phone_and_stop():
    with own_page() as page, phone_client() as mine:
        port = page.base_url.port
        assert page.post("page/phone").json() is None
        assert not is_listening(port)
        assert not Path("settings").exists()

        first = turn(page, "on").json()["address"]
        assert turn(page, "on").json()["address"] == first
        assert mine.get(first.partition("?")[0]).status_code == 403
        assert mine.get(first).status_code == 200
        assert page.get("/").status_code == 200

        assert turn(page, "off").json() is None
        assert not is_listening(port)
        with pytest.raises(httpx.TransportError):
            mine.get(first)

        second = turn(page, "on").json()["address"]
        assert [mine.get(address).status_code for address in (first, second)] == [403, 200]
    assert not is_listening(port)


def test_a_connection_that_was_made_before_stop_gets_nothing_after_it(monkeypatch):
    monkeypatch.setattr(listener, "_SECONDS_TO_STOP", 0.1)
    with own_page() as page:
        link = urlsplit(address := turn(page, "on").json()["address"])
        trusting = ssl.create_default_context(cafile=certificate_for(HOST))
        with socket.create_connection((link.hostname, link.port), timeout=60) as early:
            with phone_client() as other:  # Once this is answered, the early one was accepted.
                other.get(address)
            turn(page, "off")
            with trusting.wrap_socket(early, server_hostname=LAN_HOST) as secured:
                secured.sendall(
                    f"GET /?{link.query} HTTP/1.1\r\nHost: {link.netloc}\r\n\r\n".encode()
                )
                assert secured.recv(12) == b"HTTP/1.1 403"


def test_another_site_cannot_switch_it_on_and_a_phone_cannot_switch_it_off():
    with own_page() as page, phone_client() as mine:
        port = page.base_url.port
        rebound = {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"}
        for headers in ({"Origin": "https://other.example"}, {"Origin": "null"}, rebound):
            assert turn(page, "on", headers=headers).status_code == 403
        # A link or a picture on another site makes a GET, which has no Origin.
        assert mine.get(f"{page.base_url}page/phone?turn=on").status_code == 405
        assert not is_listening(port)

        address = turn(page, "on").json()["address"]
        mine.get(address)
        for headers in ({}, {"X-Forwarded-Proto": "http"}, {"Host": f"127.0.0.1:{port}"}):
            switch = address.replace("/?", "/page/phone?turn=off&")
            assert mine.post(switch, headers=headers).status_code == 403
        assert mine.get(address).status_code == 200


def test_with_no_network_the_page_is_told_so_and_goes_on(monkeypatch):
    sockets = MagicMock()
    sockets.socket().__enter__().connect.side_effect = OSError(101, "Network is unreachable")
    sockets.socket().__exit__.return_value = False
    with own_page() as page:
        monkeypatch.setattr(phone, "socket", sockets)
        with monkeypatch.context() as changed:
            changed.delenv(phone.ADDRESS_VARIABLE)
            refused = turn(page, "on")
        assert (refused.status_code, "not on a network" in refused.text) == (503, True)
        assert turn(page, "on").status_code == 200


@pytest.mark.parametrize("text", ["0.0.0.0", "my-pc", "192.168.1", "::1"])
def test_a_chosen_address_must_be_one_address(text):
    os.environ[phone.ADDRESS_VARIABLE] = text
    with pytest.raises(BadInputError, match="this computer's address"):
        phone.lan_address()


def test_replies_are_not_held_back_for_an_acknowledgement():
    with (
        listener.listen("127.0.0.1", 0, or_any_port=False) as listening,
        socket.create_connection(listening.getsockname()),
        listening.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_certificate_keeps_apples_rules_and_can_sign_no_other():
    made = x509.load_pem_x509_certificate(certificate_for(HOST).read_bytes())

    def extension(kind):
        return made.extensions.get_extension_for_class(kind).value

    assert made.signature_hash_algorithm.name == "sha256"
    assert made.public_key().curve.name == "secp256r1"
    assert list(extension(x509.SubjectAlternativeName)) == [x509.IPAddress(HOST)]
    assert list(extension(x509.ExtendedKeyUsage)) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert made.not_valid_before_utc < datetime.now(UTC) - timedelta(hours=12)
    assert not extension(x509.BasicConstraints).ca


@needs_posix
def test_only_the_user_can_read_the_key():
    umask = os.umask(0)
    try:
        path = certificate_for(HOST)
    finally:
        os.umask(umask)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    assert list(path.parent.iterdir()) == [path]


def test_the_certificate_is_kept_until_the_address_changes_or_it_expires(monkeypatch):
    def stored(address, days_from_now=0):
        later = datetime.now(UTC) + timedelta(days=days_from_now)
        monkeypatch.setattr(certificate, "datetime", MagicMock(now=lambda _zone: later))
        return certificate_for(address).read_bytes()

    first = stored(HOST)
    assert stored(HOST, 300) == first
    assert (renewed := stored(HOST, 366)) != first
    assert (set_back := stored(HOST)) != renewed
    assert stored(HOST + 1) != set_back


def test_a_damaged_certificate_is_replaced():
    another = certificate_for(HOST + 1).read_bytes()
    whole = (path := certificate_for(HOST)).read_bytes()
    start = whole.index(b"-----BEGIN CERTIFICATE")
    for damaged in (
        b"",
        whole[:start],
        whole[start:],
        whole[:-99],
        another[:start] + whole[start:],
    ):
        path.write_bytes(damaged)
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_for(HOST))


def test_a_settings_folder_that_cannot_be_written_is_named():
    Path("settings").touch()
    with pytest.raises(UnavailableError, match=r"Could not write .*settings"):
        certificate_for(HOST)
