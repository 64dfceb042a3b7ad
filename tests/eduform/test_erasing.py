import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.site import command, running, shell, site_environment
from eduform.site.erasing import SCRATCH_PREFIX, scratch_folder
from tests.eduform.test_server import wait_until

ADDRESS = "ada.lovelace@example.edu"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command(folder, "migrate", DATABASE_URL="")
    return folder


def is_on_disk(folder):
    """Another process reads: closing a database's file would drop this one's locks on it."""
    return subprocess.run(["grep", "--quiet", ADDRESS, *folder.glob("eduform.sqlite3*")]).returncode == 0


def test_what_is_deleted_leaves_the_disk_while_the_site_runs_once_no_reader_needs_it(folder):
    with (
        running(folder, "serve", "--no-worker", DATABASE_URL=""),
        closing(sqlite3.connect(folder / "eduform.sqlite3", timeout=20)) as reader,
    ):
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM accounts_user").fetchall()
        shell(folder, f"User.objects.create_user('ada', {ADDRESS!r}).delete()", DATABASE_URL="")
        assert is_on_disk(folder)
        reader.rollback()
        wait_until(lambda: not is_on_disk(folder))


@pytest.mark.parametrize("interruption", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_backup_leaves_nothing(folder, tmp_path, interruption):
    line = [sys.executable, "-m", "eduform", "backup", tmp_path / "backup"]
    with subprocess.Popen(line, env=site_environment(folder, DATABASE_URL=""), start_new_session=True) as backup:
        wait_until(lambda: any(tmp_path.glob("*/backup")))
        os.killpg(backup.pid, interruption)
    wait_until(lambda: not any(tmp_path.glob(f"{SCRATCH_PREFIX}*")))
    # On a fast machine the backup may have been finished first.
    assert set(tmp_path.iterdir()) <= {tmp_path / "backup"}


def test_what_a_power_cut_left_is_removed_but_not_what_is_in_use(tmp_path):
    (left := tmp_path / f"{SCRATCH_PREFIX}left").mkdir()
    (left / "backup").touch()
    with scratch_folder(tmp_path) as one:
        (one / "backup").touch()
        with scratch_folder(tmp_path) as other:
            assert set(tmp_path.iterdir()) == {one, other}
    assert not any(tmp_path.iterdir())
