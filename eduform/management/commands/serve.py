from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from eduform.accounts.people import start_set_up
from eduform.site import server


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and the job worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="if `eduform worker` runs elsewhere")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener:
            server.prepare_site()
            address = settings.PUBLIC_URL or server.local_address(listener)
            self.stdout.write(f"EDUFORM is at {address}/ (Ctrl+C stops it)")
            self.greet(address)
            if path := start_set_up():
                self.stdout.write(f"There is no administrator yet. Make that account at: {address}{path}")
            self.stdout.flush()
            server.supervise(listener, with_worker=not options["no_worker"])

    def greet(self, address: str) -> None:
        """A command built on this one says more here."""
