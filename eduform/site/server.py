"""Run the web server and the job worker together, restarting either if it dies."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import FrameType

from django.core.management import CommandError, call_command
from django.db import connections

logger = logging.getLogger(__name__)

MOST_WEB_WORKERS = 8
SECONDS_TO_STOP = 5


def listen(host: str, port: int) -> socket.socket:
    """The socket is held here, so that connections wait instead of failing while the server restarts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose another --port.") from error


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
    commands = {
        "web server": web_command(listener),
        "job worker": [sys.executable, "-m", "eduform", "worker"],
    }
    if not with_worker:
        del commands["job worker"]
    children: dict[str, subprocess.Popen[bytes]] = {}
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, _interrupt)
    try:
        while True:
            for name, command in commands.items():
                if name in children and children[name].poll() is None:
                    continue
                if name in children:
                    logger.warning("The %s ended with status %s; restarting it.", name, children[name].poll())
                inherited = [listener.fileno()] if name == "web server" else []
                children[name] = subprocess.Popen(command, pass_fds=inherited)
            time.sleep(1)
    except KeyboardInterrupt:
        _stop(list(children.values()))


def web_command(listener: socket.socket, application: str = "eduform.site.wsgi") -> list[str]:
    return [
        *(sys.executable, "-m", "gunicorn", application),
        f"--bind=fd://{listener.fileno()}",
        f"--workers={min(os.cpu_count() or 1, MOST_WEB_WORKERS)}",
        "--threads=4",
        "--preload",
        "--worker-connections=2000",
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
