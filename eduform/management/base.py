"""What the commands share."""

import json
import re
import time
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from questionnaires.errors import InputError
from questionnaires.reading.limits import MOST_BYTES, check_size

from ..exports.writing import Cell, encode_rows

SECONDS_BETWEEN_REPORTS = 2
Number = TypeVar("Number", int, float)


class Command(BaseCommand):
    """Notes go to standard error, the result to standard output, and bad input ends in one line."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *(
            "--version",
            "--verbosity",
            "--settings",
            "--pythonpath",
            "--traceback",
            "--no-color",
            "--force-color",
        )
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON object")

        def error(message: str) -> NoReturn:
            parser.exit(2, f"{parser.prog}: {message}\n")

        if parser.called_from_command_line:
            parser.error = error  # type: ignore[method-assign]
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            result = self.run(options)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        except DatabaseError as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The database cannot be used ({cause}). Has `eduform serve` run on it?") from error
        self.stdout.write(json.dumps(result, allow_nan=False) if options["json"] else self.describe(result))

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        raise NotImplementedError

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def progress(self, doing: str) -> Callable[[float], None]:
        """Says nothing of work that is soon over."""
        last = time.monotonic()

        def report(share: float) -> None:
            nonlocal last
            if time.monotonic() > last + SECONDS_BETWEEN_REPORTS:
                self.note(f"{doing}: {share:.0%}")
                last = time.monotonic()

        return report


def read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def write_rows(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    write_bytes(path, encode_rows(rows))


def write_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(pieces)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Before the work, so that none is wasted and no input is overwritten."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken and not path.is_char_device():
            raise InputError(f"{path} is named twice; writing it would overwrite the other.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
        taken.add(path.resolve())


def bounded(kind: type[Number], low: Number, high: Number) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        raise ArgumentTypeError(f"got {text!r}, expected a {'whole ' * (kind is int)}number from {low} to {high}")

    return parse


def span(most: int) -> Callable[[str], range]:
    """Reads "4" or "1-8"."""

    def parse(text: str) -> range:
        if match := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text):
            low, high = int(match[1]), int(match[2] or match[1])
            if 1 <= low <= high <= most:
                return range(low, high + 1)
        raise ArgumentTypeError(f"got {text!r}, expected a number or a range within 1-{most}")

    return parse
