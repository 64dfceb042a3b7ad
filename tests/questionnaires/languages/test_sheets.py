"""Translating through a spreadsheet."""

import io
from datetime import date

import openpyxl
import pytest

from tests import drafting, factories
from tests.translator import originals

AWKWARD = [
    "=1+1",
    "'=1",
    "'s morgens",
    "1/2",
    "007",
    "TRUE",
    "-",
    "@home",
    'a, "b";\n  c',
    "<r>x</r>",
    "_x0041_",
    "نعم",
]


def save(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_any_text_comes_back_exactly_and_none_is_a_formula(translator, suffix):
    translator.add_questions("p", "\n".join(f"Text {letter}" for letter in "abcdefghijkl"))
    translator.translate("fi", dict(zip((f"Text {letter}" for letter in "abcdefghijkl"), AWKWARD, strict=True)))
    before, content = translator.questionnaire, translator.sheet("fi", suffix)
    assert [each.text for each in translator.shown("fi").questions[2:]] == AWKWARD
    assert "Saved: 0. Unchanged: 25. Waiting for you: 0. Not matched: 0" in translator.upload("fi", content).text
    assert translator.questionnaire.draft_revision == before.draft_revision
    if suffix == "csv":
        assert not any(cell.startswith(tuple("=-@")) for row in translator.rows("fi") for cell in row)
    else:
        assert {cell.data_type for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row} == {"s"}


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16"), (";", "utf-8-sig")]
)
def test_a_sheet_as_people_save_it(translator, separator, encoding):
    words = {"wording:q1": "Hyvä, että pääsen; öisin\r\ntöihin", "option:q1:1": "Ei ikinä"}
    header, *rows = translator.rows("fi", **words)
    rows = [["For Anna"], [], *(["note", *row[::-1]] for row in [header, *rows[::-1]]), [""] * 7]
    report = translator.upload("fi", factories.to_csv(rows, delimiter=separator).encode(encoding))
    assert "Saved: 2. Unchanged: 6. Waiting for you: 0. Not matched: 0" in report.text
    first, second = translator.shown("fi").questions
    assert (first.text, second.labels[0]) == ("Hyvä, että pääsen; öisin\ntöihin", "Ei ikinä")


def test_a_workbook_with_a_cover_a_number_and_a_date(translator):
    book = openpyxl.load_workbook(io.BytesIO(translator.sheet("fi", "xlsx")))
    book["fi"]["D2"], book["fi"]["D3"], book["fi"]["D4"] = "Palaute", 101, date(2027, 1, 2)
    book.create_sheet("Read me", 0)["A1"] = "Thanks!"
    report = translator.upload("fi", save(book))
    assert "Saved: 2" in report.text and "turned this into a date" in report.text
    shown = translator.shown("fi")
    assert (shown.title, shown.parts[0].title, shown.questions[0].text) == ("Palaute", "101", "Statement 1")


def test_a_stale_sheet_overwrites_nothing_unasked(translator):
    rows = translator.rows("fi", **{"wording:q1": "Vanha", "wording:q2": "Toinen", "title": "Palaute"})
    translator.translate("fi", {"Statement 1": "Uusi", "Never": "Ei"})
    drafting.change(translator, "q2", text="The opposite")
    report = translator.upload("fi", [*rows, ["wording:q9", "", "", "Eksynyt"]])
    assert "Saved: 1. Unchanged: 5. Waiting for you: 2. Not matched: 1" in report.text
    assert "Line 10 · wording:q9 Eksynyt" in report.text and "Saved now: Uusi" in report.text
    first, second = translator.shown("fi").questions
    assert (first.text, first.labels[0], second.text) == ("Uusi", "Ei", "The opposite")
    leave = {f"leave-{originals(report)['The opposite']}": "on"}
    translator.post(f"{translator.home}languages/fi/", report.fields | leave)
    assert [each.text for each in translator.shown("fi").questions] == ["Vanha", "The opposite"]


def test_a_sheet_from_before_publishing_finds_recoded_questions_and_options(translator):
    rows = translator.rows("fi", **{"wording:q1": "Väite", "option:q1:1": "Ei"})
    for code in ("q1", "q2"):
        drafting.change(translator, code, options=factories.OPTIONS[::-1])
    translator.publish()
    assert "Saved: 2" in translator.upload("fi", rows).text
    question = translator.shown("fi").by_code["q1.v2"]
    assert (question.text, question.labels) == ("Väite", ("Always", "Sometimes", "Ei"))


def test_without_stamps_gaps_are_filled_and_the_rest_is_asked(translator):
    translator.translate("fi", {"Statement 1": "Oma", "Never": "Ei"})
    rows = [["code", "Suomi"], ["wording:q1", "Muu"], ["wording:q2", "Toinen"], ["option:q1:1", ""]]
    assert "Saved: 1. Unchanged: 1. Waiting for you: 1" in translator.upload("fi", rows).text
    assert [each.text for each in translator.shown("fi").questions] == ["Oma", "Toinen"]


def test_emptied_cells_lost_letters_and_doubled_rows_wait(translator):
    translator.translate("fi", {"Statement 1": "Oma"})
    rows = translator.rows("fi", **{"wording:q1": "", "wording:q2": "???? ???", "title": "Yksi"})
    report = translator.upload("fi", [*rows, [*rows[1][:3], "Kaksi", *rows[1][4:]]])
    assert all(cause in report.text for cause in ("is empty", "Letters seem to have been lost", "An earlier row"))
    assert [each.text for each in translator.shown("fi").questions] == ["Oma", "Statement 2"]


def test_only_an_emptied_status_vouches_for_a_translation(translator):
    translator.translate_all("fi")
    earlier = translator.rows("fi")
    drafting.change(translator, "q1", text="Statement one")
    for rows in (earlier, translator.rows("fi")):
        translator.upload("fi", rows)
        assert translator.gaps("fi") == ["Statement one"]
    translator.upload("fi", [[cell.replace("to check", "") for cell in row] for row in translator.rows("fi")])
    assert translator.gaps("fi") == []


def test_another_file_or_another_languages_sheet_is_refused(translator):
    translator.add("sv")
    assert "This sheet is for Swedish, and this page for Finnish" in translator.upload("fi", translator.rows("sv")).text
    assert "no header" in translator.upload("fi", [["a", "b"], ["1", "2"]]).text
    assert "cannot be read" in translator.upload("fi", translator.sheet("fi", "xlsx")[:900]).text
    assert "not a text file" in translator.upload("fi", bytes(range(256)) * 9).text
