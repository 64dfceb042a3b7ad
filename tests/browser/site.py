"""A real site, started as a user would start it."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass


@dataclass
class Site:
    address: str
    username: str
    password: str
    student_link: str
    process: subprocess.Popen


@contextmanager
def running_demo(folder):
    environment = {
        key: value for key, value in os.environ.items() if key not in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL")
    }
    with subprocess.Popen(
        [sys.executable, "-m", "eduform", "demo", "--port", "0"],
        env=environment | {"EDUFORM_DATA_DIR": str(folder)},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            greeting = "".join(process.stdout.readline() for _ in range(4))
            patterns = (r"is at (\S+)/", r"Username: +(\S+)", r"Password: +(\S+)", r"Student link: (\S+)")
            yield Site(*(re.search(pattern, greeting)[1] for pattern in patterns), process)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
