from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from eduform.exports.formats import CONTENT_TYPES, write_table
from eduform.exports.sources import Export
from eduform.exports.tables import TABLES
from questionnaires.errors import InputError
from questionnaires.models import Questionnaire, Round, Sample

from ..base import Command as BaseCommand
from ..base import bounded, check_outputs, write_bytes

SUBJECTS: dict[str, Any] = {"round": Round, "sample": Sample, "questionnaire": Questionnaire}


class Command(BaseCommand):
    help = "Write a table of a round, a sample or a whole questionnaire. Without any, list what there is."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subject = parser.add_mutually_exclusive_group()
        for name in SUBJECTS:
            subject.add_argument(f"--{name}", type=bounded(int, 1, 2**62), metavar="ID")
        parser.add_argument("--table", choices=TABLES, default="wide")
        parser.add_argument("--out", type=Path, metavar="FILE", help="ending in .csv, .xlsx or .sav")
        parser.add_argument("--labels", action="store_true", help="write options' labels, not their codes")
        parser.add_argument("--pseudonyms", action="store_true", help="leave out students' names and ids")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        if (name := next((name for name in SUBJECTS if options[name]), None)) is None:
            return {f"{name}s": _list(model) for name, model in SUBJECTS.items()}
        if (subject := SUBJECTS[name].objects.filter(pk=options[name]).first()) is None:
            raise InputError(f"There is no {name} {options[name]}. `eduform export` lists them.")
        if (suffix := options["out"] and options["out"].suffix.lower()[1:]) not in CONTENT_TYPES:
            raise InputError("--out must name a file that ends in .csv, .xlsx or .sav.")
        check_outputs([options["out"]], [])
        export = Export(subject, self.progress("Exporting"), pseudonyms=options["pseudonyms"])
        write_bytes(options["out"], write_table(TABLES[options["table"]](export, labels=options["labels"]), suffix))
        return {"respondents": export.rows}

    def describe(self, result: dict[str, Any]) -> str:
        if "respondents" in result:
            return f"Respondents exported: {result['respondents']}."
        lines = [f"--{kind[:-1]} {each['id']}: {each['name']}" for kind, found in result.items() for each in found]
        return "\n".join(lines) or "There is nothing to export yet."


def _list(model: Any) -> list[dict[str, Any]]:
    if model is Questionnaire:
        return [{"id": pk, "name": title} for pk, title in model.objects.order_by("pk").values_list("pk", "title")]
    rows = model.objects.order_by("pk").values_list("pk", "name", "questionnaire__title")
    return [{"id": pk, "name": f"{name} ({title})"} for pk, name, title in rows]
