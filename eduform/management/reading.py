"""What the commands that read a file of responses share."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from questionnaires.errors import InputError
from questionnaires.reading.banks.describing import describe_questions
from questionnaires.reading.columns.corrections import UNCORRECTED, ColumnCorrection, ColumnRole, Corrections
from questionnaires.reading.columns.notes import describe, describe_doubts
from questionnaires.reading.columns.proposing import propose
from questionnaires.reading.columns.reader import Reading, read_responses
from questionnaires.reading.columns.readings import look_at
from questionnaires.reading.files.opening import read_table
from questionnaires.reading.files.text import SEPARATORS
from questionnaires.reading.marks import NamedFile
from questionnaires.reading.surveys import correct_questions, match_survey
from questionnaires.reading.tables import Table
from questionnaires.reading.values import split_scale, value_key
from questionnaires.schema.definition import Question, fold
from questionnaires.schema.kinds import KINDS

from .base import Command, read_bytes
from .surveys import add_language_argument, find_survey

# What each option says of a column. A later one stands over an earlier.
COLUMN_OPTIONS: dict[str, tuple[dict[str, Any], str]] = {
    "keep": ({"role": ColumnRole.QUESTION}, "read it as a question after all"),
    "unordered": ({"role": ColumnRole.QUESTION, "kind": "choice"}, "its options have no order"),
    "background": ({"role": ColumnRole.BACKGROUND}, "read it as a background question, which is not modelled"),
    "ignore": ({"role": ColumnRole.IGNORE}, "leave it out"),
    "reversed": ({"is_reversed": True}, "it is reverse-coded in the file: turn it back"),
}


class FileCommand(Command):
    def add_file_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="responses: a header, then a row per respondent")
        group = parser.add_argument_group("corrections", "A COLUMN is a header, a number from 1, or FIRST:LAST.")
        for option, name, purpose in (
            *((f"--{option}", "COLUMN", purpose) for option, (_said, purpose) in COLUMN_OPTIONS.items()),
            ("--only", "COLUMN", "leave out all others, as for one part of a questionnaire"),
            ("--kind", "COLUMN=KIND", f"read it as a question of this kind: {', '.join(KINDS)}"),
            ("--answer", "COLUMN=VALUE", "this value is an answer there, though it looks like none"),
            ("--map", "COLUMN=CODE", "it answers the model's question with this code"),
            ("--missing", "VALUE", "read this value as no answer"),
            ("--order", "'LOW|MID|HIGH'", "these labels form a scale"),
        ):
            group.add_argument(option, action="append", default=[], metavar=name, help=f"{purpose}; repeatable")
        group.add_argument(
            "--drop", action="append", default=[], choices=["preview", "flat"], help="leave out such rows"
        )
        weights = group.add_mutually_exclusive_group()
        weights.add_argument("--weight", metavar="COLUMN", help="it holds survey weights (default: one called so)")
        weights.add_argument("--no-weights", action="store_true", help="count every row once, whatever its weight")
        group.add_argument("--strict", action="store_true", help="stop if any column is doubtful")
        group.add_argument("--encoding", default="", help="of a text file (default: detected)")
        group.add_argument("--separator", default="", choices=SEPARATORS, help="of a text file (default: detected)")
        group.add_argument("--sheet", default="", help="of a workbook (default: the first with data)")
        add_language_argument(parser)

    def add_quiz_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--key", type=Path, metavar="KEY.csv", help="columns `code` and `key`, if FILE holds chosen options"
        )
        parser.add_argument("--qmatrix", type=Path, metavar="Q.csv", help="a row per question, a 0/1 column per skill")

    def read(
        self, options: dict[str, Any], onto: Sequence[Question] | None = None, also_used: Sequence[str] = ()
    ) -> Reading:
        """`also_used` names columns that the command reads by itself, and so are not said to be left out."""
        survey = find_survey(content := read_bytes(options["file"]), options)
        table = (survey and survey.responses) or read_table(
            content,
            encoding=options["encoding"],
            separator=options["separator"],
            sheet=options["sheet"],
            progress=self.progress("Reading"),
        )
        table = match_survey(table, survey) if survey else table
        corrections = _corrections(table, options)
        if survey and onto is None:
            onto = correct_questions(table, survey, corrections)
            table = replace(table, notes=[*table.notes, *survey.notes])
        elif described := named_file(options.get("questions")):
            # The file is read twice: to learn which questions it has, and then as answers to them as described.
            plain = {number: replace(each, is_reversed=False) for number, each in corrections.columns.items()}
            first = read_responses(table, replace(corrections, columns=plain))
            onto = self.describe_questions(first.questions, described)
            codes = {used.column.number: each.code for used, each in zip(first.used, onto, strict=True) if each.options}
            weights = first.weight_column
            corrections = replace(
                corrections,
                columns={
                    each.number: _mapped(corrections.of(each.number), codes.get(each.number)) for each in table.columns
                }
                | ({weights.column.number: corrections.of(weights.column.number)} if weights else {}),
            )
            onto = [question for question in onto if question.options]
        reading = read_responses(table, corrections, onto=onto)
        doubts = describe_doubts(reading)
        if doubts and (options["strict"] or not reading.used):
            raise InputError("\n".join(doubts))
        weighted = reading.responses().weights is not None  # A refusal is all that standard error gets.
        if options["weight"] and not weighted:
            raise InputError(f"--weight: no row has a number above 0 in “{options['weight']}”.")
        used = {number for name in also_used for number in find_columns(table, name)}
        for note in [*describe(reading, also_used=used), *doubts]:
            self.note(note)
        if weighted and not options["weight"]:
            self.note("--no-weights counts every row once.")
        return reading

    def describe_questions(self, questions: Sequence[Question], file: NamedFile) -> list[Question]:
        try:
            described, notes = describe_questions(questions, file.content)
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from error
        for note in notes:
            self.note(note)
        return described


def quiz_inputs(options: dict[str, Any]) -> list[Path]:
    return [options[name] for name in ("file", "key", "qmatrix", "questions") if options.get(name)]


def named_file(path: Path | None) -> NamedFile | None:
    return NamedFile(str(path), read_bytes(path)) if path else None


def _mapped(correction: ColumnCorrection, code: str | None) -> ColumnCorrection:
    return replace(correction, role=None, kind="", code=code) if code else ColumnCorrection(ColumnRole.IGNORE)


def _corrections(table: Table, options: dict[str, Any]) -> Corrections:
    columns: dict[int, ColumnCorrection] = {}

    def correct(numbers: Iterable[int], **said: Any) -> None:
        columns.update({number: replace(columns.get(number, UNCORRECTED), **said) for number in numbers})

    if only := {number for name in options["only"] for number in find_columns(table, name)}:
        only |= set() if options["weight"] else _find_weights(table)
        correct((column.number for column in table.columns if column.number not in only), role=ColumnRole.IGNORE)
    if options["no_weights"]:
        correct(_find_weights(table), role=ColumnRole.IGNORE)
    for option, (said, _purpose) in COLUMN_OPTIONS.items():
        for name in options[option]:
            correct(find_columns(table, name), **said)
    if options["weight"]:
        if len(numbers := find_columns(table, options["weight"])) > 1:
            raise InputError(f"--weight takes one column, and “{options['weight']}” is {len(numbers)}.")
        correct(numbers, role=ColumnRole.WEIGHT)
    for numbers, code in _pairs(table, options["map"]):
        correct(numbers[:1], code=code)
    for numbers, kind in _pairs(table, options["kind"]):
        if kind not in KINDS:
            raise InputError(f"“{kind}” is no kind of question. The kinds are {', '.join(KINDS)}.")
        correct(numbers, kind=kind)
    for numbers, value in _pairs(table, options["answer"]):
        for number in numbers:
            now = _read_as_missing(table, number, columns.get(number, UNCORRECTED), options["missing"])
            correct([number], missing=tuple(each for each in now if value_key(each) != value_key(value)))
    orders = tuple(tuple(split_scale(text)) for text in options["order"])
    return Corrections(columns, tuple(options["missing"]), orders, tuple(options["drop"]))


def _find_weights(table: Table) -> set[int]:
    """The columns that the reader would take for survey weights."""
    columns = [look_at(column, UNCORRECTED, set()) for column in table.columns]
    proposed = zip(columns, propose(table, columns), strict=True)
    return {each.column.number for each, proposal in proposed if proposal.role == ColumnRole.WEIGHT}


def _pairs(table: Table, texts: Sequence[str]) -> list[tuple[range, str]]:
    return [(find_columns(table, name), said) for name, _equals, said in (text.rpartition("=") for text in texts)]


def _read_as_missing(table: Table, number: int, correction: ColumnCorrection, missing: Sequence[str]) -> Sequence[str]:
    if correction.missing is not None:
        return correction.missing
    reading = read_responses(table, Corrections({number: correction}, tuple(missing)))
    return next(each.read_as_missing for each in reading.columns if each.column.number == number)


def find_columns(table: Table, name: str) -> range:
    for column in table.columns:
        if name and fold(name) in map(fold, column.aliases):
            return range(column.number, column.number + 1)
    if name.isdecimal() and 1 <= int(name) <= table.columns[-1].number:
        return range(int(name), int(name) + 1)
    first, colon, last = name.partition(":")
    if colon and (found := range(find_columns(table, first).start, find_columns(table, last).stop)):
        return found
    raise InputError(f"The file has no column “{name}”.")
