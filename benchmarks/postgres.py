"""A throwaway PostgreSQL server on loopback. `python -m benchmarks.postgres COMMAND…` runs a command against one."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from .ports import find_free_port


def find_programs() -> Path | None:
    on_path = shutil.which("initdb")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or ([Path(on_path)] if on_path else [])
    return found[-1].parent if found else None


@dataclass(frozen=True)
class Server:
    folder: Path
    port: int

    @property
    def url(self) -> str:
        return f"postgres://eduform@127.0.0.1:{self.port}/postgres"

    def run(self, program: str, *arguments: str) -> None:
        """PostgreSQL refuses to run as root."""
        line = [str((find_programs() or Path()) / program), "--pgdata", str(self.folder / "data"), *arguments]
        subprocess.run(
            line, check=True, stdout=subprocess.DEVNULL, cwd=self.folder, user=None if os.geteuid() else "nobody"
        )

    def control(self, action: str) -> None:
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self.run("pg_ctl", action, "--wait", "--mode=immediate", f"--log={self.folder / 'log'}", "--options", options)


@contextmanager
def running_postgres() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as name:
        server = Server(Path(name), find_free_port())
        if not os.geteuid():
            shutil.chown(name, "nobody")
        server.run("initdb", "--username=eduform", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop")


def fresh_database(url: str, folder: Path) -> str:
    """The address of the folder's own database on that server."""
    name = "site_" + hashlib.sha256(str(folder).encode()).hexdigest()[:12]
    with psycopg.connect(url, autocommit=True) as connection, suppress(psycopg.errors.DuplicateDatabase):
        connection.execute(f"CREATE DATABASE {name}".encode())
    return f"{url.rpartition('/')[0]}/{name}"


if __name__ == "__main__":
    if not find_programs():
        sys.exit("PostgreSQL is not installed.")
    with running_postgres() as started:
        status = subprocess.run(sys.argv[1:], env=os.environ | {"DATABASE_URL": started.url}, check=False).returncode
    sys.exit(status)
