"""Run the web server and the job worker together, restarting either if it dies."""

import errno
import logging
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from types import FrameType

from django.core.management import CommandError, call_command
from django.db import connections

from .erasing import empty_write_ahead_log
from .tether import SECONDS_TO_STOP

logger = logging.getLogger(__name__)

MOST_WEB_WORKERS = 8
SECONDS_FOR_PORT = 3
SECONDS_FOR_HEADERS, SECONDS_FOR_READER = 30, 300
SECONDS_BETWEEN_ERASURES = 5
# macOS reports no ceiling, and may refuse anything above the second.
OPEN_FILES = (65_536, 10_240)
TETHERED = (sys.executable, "-m", "eduform.site.tether")


def listen(host: str, port: int) -> socket.socket:
    """The socket is held here, so that connections wait instead of failing while the server restarts."""
    try:
        listener = _bind(host, port)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose another --port.") from error
    if sys.platform == "linux":
        # Connections inherit this, so one whose client has stopped reading is dropped.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * SECONDS_FOR_READER)
    return listener


def _bind(host: str, port: int) -> socket.socket:
    """The children of a site that was killed need a moment to let go of its port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + SECONDS_FOR_PORT
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def allow_many_connections() -> None:
    """Each is an open file, and a process usually starts with a limit of 1,024 or fewer."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in OPEN_FILES:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
            return


def local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def prepare_site() -> None:
    call_command("migrate", interactive=False, verbosity=0)
    call_command("collectstatic", interactive=False, verbosity=0)


def supervise(listener: socket.socket, *, with_worker: bool) -> None:
    """Return once this process is told to stop."""
    connections.close_all()
    allow_many_connections()
    commands = {
        "web server": web_command(listener),
        "job worker": [*TETHERED, "eduform", "worker"],
    }
    if not with_worker:
        del commands["job worker"]
    children: dict[str, subprocess.Popen[bytes]] = {}
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, _interrupt)
    try:
        for second in count():
            for name, command in commands.items():
                if name in children and children[name].poll() is None:
                    continue
                if name in children:
                    logger.warning("The %s ended with status %s; restarting it.", name, children[name].poll())
                inherited = [listener.fileno()] if name == "web server" else []
                children[name] = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=inherited)
            if second % SECONDS_BETWEEN_ERASURES == 0:
                empty_write_ahead_log()
            time.sleep(1)
    except KeyboardInterrupt:
        _stop(list(children.values()))
        empty_write_ahead_log()


def web_command(listener: socket.socket, application: str = "eduform.site.asgi") -> list[str]:
    """The server runs until its standard input is closed."""
    return [
        *(*TETHERED, "gunicorn", application),
        f"--bind=fd://{listener.fileno()}",
        f"--workers={min(os.cpu_count() or 1, MOST_WEB_WORKERS)}",
        "--worker-class=eduform.site.accepting.WebWorker",
        "--asgi-lifespan=off",
        "--preload",
        f"--keep-alive={SECONDS_FOR_HEADERS}",
        f"--graceful-timeout={SECONDS_TO_STOP - 2}",
        "--no-control-socket",
        "--log-level=warning",
        "--logger-class=eduform.site.logs.ServerLogger",
    ]


def _interrupt(signum: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    """A fit that is cut short is taken up again at the next start."""
    for child in children:
        child.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            child.wait(SECONDS_TO_STOP)
        child.kill()
