"""The `eduform` command, which `manage.py` runs too."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from .management.console import prepare_console
from .site.assets import ASSET_DIR

# These work on files alone, so they start without the site: no database, no data folder.
FILE_COMMANDS = {"convert", "faithfulness", "fit", "questions", "replay", "report", "score", "simulate"}


def main() -> None:
    prepare_console()
    # Linear algebra threads wait for each other by spinning: with one core busy, a fit takes thirty times as long.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    argv = ["eduform", *sys.argv[1:]]
    if len(argv) > 1 and argv[1] in FILE_COMMANDS:
        settings.configure(USE_I18N=False, LOGGING_CONFIG=None, ASSET_DIR=ASSET_DIR)
        django.setup(set_prefix=False)
        load_command_class("eduform", argv[1]).run_from_argv(argv)
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduform.site.settings")
        try:
            settings.INSTALLED_APPS  # noqa: B018
        except ImproperlyConfigured as error:
            sys.exit(str(error))
        execute_from_command_line(argv)
