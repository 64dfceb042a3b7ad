"""The web server against slow and vanishing clients. The tests need Linux."""

import hashlib
import json
import resource
import socket
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, IncompleteRead
from itertools import count
from pathlib import Path

import pytest

from benchmarks.crowd import Crowd, stalled_connections
from benchmarks.site import running, seed, site_environment
from eduform.site import server
from eduform.site.buffering import THREADS, BufferedApplication

MEGABYTE = bytes(range(256)) * 4096
MOST_MEGABYTES = 100
under_way = set()


def probe(environ, start_response):
    """Stands in for Django in a server's process."""
    start_response("200 OK", [("Set-Cookie", " a=1"), ("Set-Cookie", " b=2")])
    match environ["PATH_INFO"].split("/")[1:]:
        case ["download", megabytes]:
            return (MEGABYTE for _ in range(int(megabytes)))
        case ["endless"]:
            return endless()
        case ["broken"]:
            return (MEGABYTE * (1 // number) for number in (1, 0))
    facts = {key: value for key, value in environ.items() if isinstance(value, str)}
    facts["digest"] = hashlib.file_digest(environ["wsgi.input"], "sha256").hexdigest()
    facts["peak"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    facts["under_way"] = len(under_way)
    return [json.dumps(facts).encode()]


def endless():
    under_way.add(mark := object())
    try:
        for _ in count():
            yield MEGABYTE[: 2**16]
            time.sleep(0.05)
    finally:
        under_way.remove(mark)


application = BufferedApplication(probe, most_bytes=MOST_MEGABYTES * 2**20)


@contextmanager
def probing(folder, *options):
    with server.listen("127.0.0.1", 0) as listener:
        line = [*server.web_command(listener, "tests.eduform.test_server"), "--workers=1", *options]
        variables = site_environment(folder, DATABASE_URL="")
        with subprocess.Popen(line, env=variables, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            ask(port := listener.getsockname()[1])
            yield port


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with probing(tmp_path_factory.mktemp("probe")) as port:
        yield port


@contextmanager
def requesting(port, path, method="GET", **options):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as client:
        client.request(method, path, **options)
        with client.getresponse() as response:
            yield response


def ask(port, path="/", method="GET", **options):
    with requesting(port, path, method, **options) as response:
        return json.load(response)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_request_reaches_the_application_as_it_was_sent(port):
    headers = {"Content-Type": "text/plain", "X-Forwarded-For": "192.0.2.1", "X_Forwarded_For": "192.0.2.2"}
    expected = {
        "PATH_INFO": "/ä b".encode().decode("latin-1"),
        "QUERY_STRING": "a=%20",
        "CONTENT_TYPE": "text/plain",
        "CONTENT_LENGTH": "5",
        "HTTP_X_FORWARDED_FOR": "192.0.2.1",
        "REMOTE_ADDR": "127.0.0.1",
        "digest": hashlib.sha256(b"hello").hexdigest(),
    }
    assert expected.items() <= ask(port, "/%C3%A4%20b?a=%20", "POST", body=b"hello", headers=headers).items()


def test_each_cookie_keeps_its_header(port):
    with requesting(port, "/", "HEAD") as response:
        assert (response.headers.get_all("Set-Cookie"), response.read()) == (["a=1", "b=2"], b"")


def test_a_large_upload_arrives_whole_in_bounded_memory(port):
    before = ask(port)["peak"]
    facts = ask(port, "/", "POST", body=[MEGABYTE] * MOST_MEGABYTES)
    assert facts["digest"] == hashlib.sha256(MEGABYTE * MOST_MEGABYTES).hexdigest()
    assert facts["peak"] - before < 30 * 2**20


def test_of_an_oversized_upload_only_the_length_is_kept(port):
    facts = ask(port, "/", "POST", body=[MEGABYTE] * (MOST_MEGABYTES + 1))
    assert (int(facts["CONTENT_LENGTH"]), facts["digest"]) == (101 * 2**20, hashlib.sha256().hexdigest())


def test_unread_downloads_hold_neither_threads_nor_memory_and_arrive_whole(port):
    before = ask(port)["peak"]
    with ExitStack() as stack:
        responses = [stack.enter_context(requesting(port, "/download/20")) for _ in range(2 * THREADS)]
        assert ask(port)["peak"] - before < 50 * 2**20
        assert all(response.read() == MEGABYTE * 20 for response in responses)


def test_an_abandoned_download_is_not_made_to_the_end(port):
    with requesting(port, "/endless"):
        assert ask(port)["under_way"] == 1
    wait_until(lambda: not ask(port)["under_way"])


def test_a_download_that_fails_does_not_pass_for_a_whole_one(port):
    with requesting(port, "/broken") as response:
        if response.status != 500:
            with pytest.raises(IncompleteRead):
                response.read()


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: local"])
def test_a_connection_that_never_finishes_its_headers_is_closed(tmp_path, sent):
    with probing(tmp_path, "--keep-alive=2") as port, socket.create_connection(("127.0.0.1", port), 60) as client:
        client.sendall(sent)
        assert client.recv(1) == b""


def test_a_body_that_stops_coming_is_given_up(tmp_path):
    with (
        probing(tmp_path, "--timeout=8") as port,
        requesting(port, "/", "POST", body=b"half", headers={"Content-Length": "8"}) as response,
    ):
        assert response.status == 408


def test_students_are_answered_beside_500_stalled_connections(tmp_path):
    path = seed(tmp_path, questions=24, rows=200)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
        site = stack.enter_context(running(tmp_path, "serve", "--no-worker"))
        server.allow_many_connections()
        assert ask(site.port, "/health/") == {"status": "ok"}
        with stalled_connections(site.port, path, 500):
            (crowd := Crowd([site.port], path)).run(4, 2)
    assert (crowd.errors, len(crowd.acknowledged) >= 4) == (0, True)
    assert max(crowd.waits) < 15


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


def test_a_killed_site_leaves_no_children_and_starts_again_on_its_port(tmp_path):
    with running(tmp_path, "serve") as site:
        ask(site.port, "/health/")
        children = site.descendants("gunicorn") + site.descendants("worker")
        assert len(children) >= 3
        site.process.kill()
        wait_until(lambda: not any(map(is_running, children)))
        with running(tmp_path, "serve", "--no-worker", port=site.port):
            assert ask(site.port, "/health/") == {"status": "ok"}
