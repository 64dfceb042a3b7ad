from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from eduform.site.backup import write_backup

from ..base import Command as BaseCommand
from ..base import check_outputs


class Command(BaseCommand):
    help = "Write a consistent copy of the site, which may be running, to one file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["file"]], [Path(connection.settings_dict["NAME"]), settings.DATA_DIR / "secret-key"])
        write_backup(options["file"])
        return {"bytes": options["file"].stat().st_size}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Backed up {result['bytes']:,} bytes. The file holds all answers and the secret key: keep it safe."
