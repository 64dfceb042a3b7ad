"""What was deleted, or was only passing through, must not stay readable on the disk."""

import fcntl
import logging
import os
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.db import connection

logger = logging.getLogger(__name__)

# Students' pages cannot be saved while the log waits for its readers.
SECONDS_FOR_READERS = 0.02
SCRATCH_PREFIX = ".eduform-unfinished-"
REMOVE_AT_END_OF_INPUT = 'trap "" HUP INT TERM; read -r _; rm -rf -- "$0"'


def empty_write_ahead_log() -> None:
    """SQLite overwrites deleted rows in the database, but its log keeps their earlier pages until it is emptied.

    While a download or a backup is reading, the log stays for a later call.
    """
    name = connection.settings_dict["NAME"]
    if connection.vendor != "sqlite" or not _has_content(Path(f"{name}-wal")):
        return
    try:
        with closing(sqlite3.connect(name, timeout=SECONDS_FOR_READERS)) as database:
            # The first does the copying without the write lock, so the second holds it only for a moment.
            database.execute("PRAGMA wal_checkpoint(PASSIVE)")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            logger.warning("The write-ahead log could not be emptied; it will be tried again: %s", error)


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder. Another process removes it, since this one can do nothing after SIGKILL."""
    for leftover in parent.glob(f"{SCRATCH_PREFIX}*"):
        _remove_if_abandoned(leftover)
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=parent))
    remover = ["/bin/sh", "-c", REMOVE_AT_END_OF_INPUT, str(folder)]
    with _locked(folder), subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True):
        yield folder


def _remove_if_abandoned(folder: Path) -> None:
    """A power cut ends the remover too. An empty folder may be one that is about to be locked."""
    with suppress(OSError):
        if any(folder.iterdir()):
            with _locked(folder) as is_ours:
                if is_ours:
                    shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Whether the lock was got. Some network file systems have none to give."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield _try_lock(descriptor)
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
