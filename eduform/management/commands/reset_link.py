from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from eduform.accounts.models import User
from eduform.accounts.passwords import make_reset_path, reset_hours
from questionnaires.errors import InputError


class Command(BaseCommand):
    help = "Print a link at which someone chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--port", type=int, default=8000, help="the site's port, if EDUFORM_PUBLIC_URL is not set")

    def handle(self, *args: Any, username: str, port: int, **options: Any) -> None:
        try:
            path = make_reset_path(User.objects.get_by_natural_key(username))
        except User.DoesNotExist:
            names = ", ".join(User.objects.administrators().values_list("username", flat=True)) or "none yet"
            raise CommandError(f"No account is named {username!r}. Administrators: {names}.") from None
        except InputError as error:
            raise CommandError(str(error)) from error
        self.stdout.write((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + path)
        self.stderr.write(f"It works once, within {reset_hours()} hours.", style_func=str)
