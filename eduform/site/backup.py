"""Copying a whole site out and in.

A backup is an SQLite file whatever the site's database is. It holds its own record of migrations, so a
later release can bring a copy of it up to date; and restoring it is how a site moves to PostgreSQL.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader

from questionnaires.errors import InputError
from questionnaires.models import Letter, Round, Seat

from .erasing import scratch_folder

# Every other table is kept. Pending uploads may hold names that must not be, and the rest soon expire.
PASSING = {
    "accounts.Invitation",
    "accounts.Posting",
    "django_tasks_database.DBTaskResult",
    "lti.ConnectionCode",
    "lti.PendingLogin",
    "lti.RegistrationLink",
    "questionnaires.Download",
    "questionnaires.DownloadPiece",
    "questionnaires.MailPace",
    "questionnaires.Strike",
    "questionnaires.Upload",
    "questionnaires.UploadPiece",
    "sessions.Session",
}
# Migrating fills these, with ids that differ from site to site.
MIGRATED = (Permission, ContentType)
BATCH = 200


def write_backup(path: Path) -> None:
    """A consistent copy, taken while the site runs. The file appears only when it is whole."""
    with scratch_folder(path.parent) as folder:
        draft = folder / "backup"
        with _opened(draft, "backup") as target:
            _migrate(target)
            with _snapshot() as source:
                _copy(source, target)
            with connections[target].cursor() as cursor:
                cursor.execute("CREATE TABLE eduform_backup (secret_key TEXT)")
                cursor.execute("INSERT INTO eduform_backup VALUES (%s)", [settings.SECRET_KEY])
        draft.chmod(0o600)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def restore_backup(path: Path) -> str:
    """Into an empty site, all or nothing. Returns the secret key that the backup's site had."""
    call_command("migrate", verbosity=0)
    if any(model._default_manager.exists() for model in _kept_models() if model not in MIGRATED):
        raise InputError("This site is not empty. Restore into a new EDUFORM_DATA_DIR or a new database.")
    with scratch_folder(settings.DATA_DIR) as folder:
        secret_key = _check(copy := Path(shutil.copyfile(path, folder / "backup")), path)
        with _opened(copy, "backup") as source:
            loader = MigrationLoader(connections[source])
            if loader.applied_migrations.keys() - loader.disk_migrations.keys():
                raise InputError(f"{path} was written by a newer EDUFORM. Upgrade this one first.")
            _migrate(source)
            Letter.objects.using(source).doubt_pending()
            _copy(source, "default")
    return secret_key


def _migrate(alias: str) -> None:
    """Only what a backup holds: the task queue's migrations write to the site's own database whatever the alias."""
    for app in sorted({model._meta.app_label for model in _kept_models()}):
        call_command("migrate", app, database=alias, verbosity=0)


def _check(copy: Path, original: Path) -> str:
    try:
        with closing(sqlite3.connect(copy)) as database:
            if database.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return database.execute("SELECT secret_key FROM eduform_backup").fetchone()[0]
    except sqlite3.DatabaseError:
        pass
    raise InputError(f"{original} is not an EDUFORM backup, or it is damaged.")


def _kept_models() -> list[type[models.Model]]:
    tables = apps.get_models(include_auto_created=True)
    return [model for model in tables if model._meta.label not in PASSING and not model._meta.proxy]


def _copy(source: str, target: str) -> None:
    """Both databases check references only at the commit, so the order of the tables does not matter."""
    with transaction.atomic(using=target):
        for filled in MIGRATED:
            with connections[target].cursor() as cursor:
                cursor.execute(f"DELETE FROM {filled._meta.db_table}")
        anonymous = set(Round._base_manager.using(source).filter(named=False).values_list("pk", flat=True))
        for model in _kept_models():
            for row in model._base_manager.using(source).order_by("pk").iterator(BATCH):
                if isinstance(row, Seat) and row.round_id in anonymous:
                    # With the secret key, which a backup holds, it would lead from a person to their attempt.
                    row.way_back = ""
                row.save_base(raw=True, force_insert=True, using=target)
        with connections[target].cursor() as cursor:
            for statement in connections[target].ops.sequence_reset_sql(no_style(), _kept_models()):
                cursor.execute(statement)
    ContentType.objects.clear_cache()


@contextmanager
def _snapshot() -> Iterator[str]:
    """The alias of the site's database as it is at one moment. Nobody's writing is held up."""
    if connection.vendor == "sqlite":
        # A transaction on the site's own connection would begin by taking the write lock.
        with _opened(Path(connection.settings_dict["NAME"]), "snapshot") as alias, transaction.atomic(using=alias):
            yield alias
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield "default"


@contextmanager
def _opened(path: Path, alias: str) -> Iterator[str]:
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": {}}
    connections.settings[alias] = connections.settings["default"] | options
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]
