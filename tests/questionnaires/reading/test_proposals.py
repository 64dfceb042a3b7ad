"""What each column is taken for, and whether the reader says that it is unsure."""

import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from questionnaires.reading.columns.reader import read_responses
from tests.factories import to_csv
from tests.reading import read_rows

ROWS = 60
RATINGS = [1, 2, 3, 4, 5]
ESSAYS = [f"I think that week {n} was the hardest one of all" for n in range(ROWS)]
NAMES = [
    f"{first} {last}"
    for first in "Ann Bo Cy Di Ed Flo".split()
    for last in "Lee Ray Fox Orr Ash Day Poe Kay Roe Gil".split()
]


def table(*columns):
    """Each a header and values, which are repeated to fill the rows. Two statements follow."""
    columns = [*columns, ("It was clear.", RATINGS), ("It was fun.", RATINGS[::-1])]
    rows = [[values[n % len(values)] for _, values in columns] for n in range(ROWS)]
    return [[header for header, _ in columns], *rows]


def first_column(header, values, **corrections):
    return read_rows(table((header, values)), **corrections).columns[0]


def labels(column):
    return [option.label for option in column.question.options]


@pytest.mark.parametrize(
    ("header", "values", "role", "kind", "is_sure"),
    [
        ("Please tell us your gender.", ["Woman", "Man"], "background", "choice", True),
        ("¿Cual es su genero?", ["Mujer", "Hombre"], "background", "choice", True),
        ("Wie alt bist du?", range(15, 40), "background", "number", True),
        ("Grade average", [f"{n / 13:.2f}" for n in range(40, 90)], "background", "number", True),
        ("My age holds me back.", ["Agree", "Neutral", "Disagree"], "question", "scale", True),
        ("Years of playing chess", [0, 1, 1, 2, 3, 5, 12], "question", "number", True),
        ("How many pets have you?", [1, 2, 3, 2], "question", "scale", False),
        ("v17", [n * 1.37 for n in range(40)], "question", "number", False),
        ("wt", [0.5, 1.25, 0.8], "weight", None, True),
        ("weight", [2.9, 3.4, 4.1], "ignore", None, False),
        ("weight", [0, 1], "ignore", None, False),
        ("Weight", range(1, 8), "ignore", None, False),
        ("case_weight", range(1, 8), "weight", None, True),
        ("Weight", range(50, 95), "question", "number", False),
        ("Any comments?", ESSAYS, "question", "text", True),
        ("Do you read your e-mail daily?", ["Yes", "No"], "question", "scale", True),
        ("Where can we reach you?", [f"p{n}@example.org" for n in range(ROWS)], "ignore", None, True),
        ("Who is filling this in?", NAMES, "ignore", None, False),
        ("Last letter of your surname", "AEKNRST", "ignore", None, True),
        ("Last digit of your year of birth", range(10), "ignore", None, True),
        ("Kunta", ["Oulu"] * 20 + ["Pori"] * 9 + [f"Kylä {n}" for n in range(20)], "question", "short", False),
        ("Lessons planned", [0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 18, 24], "question", "number", False),
        ("Where do you post?", [f"@user_{n % 9}" for n in range(ROWS)], "ignore", None, True),
        ("Did you come?", ["Oui"], "question", "scale", False),
        ("You are:", ["Une femme", "Un homme"], "background", "choice", True),
        ("Field", ["Arts", "Law", "Arts", "Physics"] * 14 + ["Arts;Music"], "question", "ticks", False),
        ("Oppilas", [name.lower() for name in NAMES], "ignore", None, False),
        ("Card", [400_123 + 7919 * n % 1000 for n in range(ROWS)], "ignore", None, False),
        ("Device", [f"{n % 7:02}ab34cd56ef" for n in range(ROWS)], "ignore", None, True),
    ],
)
def test_a_columns_role_and_kind(header, values, role, kind, is_sure):
    column = first_column(header, list(values))
    assert (column.role, column.question and column.question.kind.name, not column.doubts) == (role, kind, is_sure)


def test_an_option_with_commas_stays_whole_among_ticks():
    options = ["Books, notes and slides", "Videos (live, or recorded)", "Friends", "Tutors"]
    cells = [", ".join(option for bit, option in enumerate(options) if n >> bit & 1) for n in range(1, 16)]
    column = first_column("What do you learn from?", cells)
    assert (labels(column), column.doubts) == (options, [])
    assert len(column.texts.tally()) == 15


def test_pieces_that_never_part_are_one_option_and_a_trailing_comma_makes_none():
    cells = [
        "HTML, CSS",
        "HTML, CSS, Python",
        "Python, Java,",
        "Java",
        "HTML, CSS, Java",
        "Python",
        "Ruby, Python",
        "Ruby",
    ]
    assert set(labels(first_column("Which have you used?", cells))) == {"HTML, CSS", "Python", "Java", "Ruby"}


def test_rare_answers_are_options_where_other_is_one_too():
    cells = ["By bus", "By train", "Other"] * 19 + ["Skates", "Ferry", "Horse"]
    assert len(labels(first_column("How do you come to school?", cells))) == 6


def test_rare_answers_in_the_place_of_an_option_are_proposed_as_other():
    cells = ["By bus", "By train", "On foot"] * 18 + ["Skates", "Mum drives", "A scooter", "Ferry", "Horse", "Kayak"]
    column = first_column("How do you come to school?", cells)
    assert labels(column) == ["By bus", "By train", "On foot", "Other"]
    assert len(column.others.tally()) == 6
    assert column.doubts
    assert len(labels(first_column("How do you come to school?", cells, has_other={1: False}))) == 9
    assert first_column("What is your nationality?", cells).others is None


def test_weights_are_kept_for_the_rows_that_are():
    reading = read_rows(table(("weight", [0.5, "", 2, -1])))
    assert str(reading.weights[:4].tolist()) == "[0.5, nan, 2.0, nan]"
    assert "“-1”" in reading.columns[0].doubts[0]


def test_the_user_orders_renames_merges_and_adds_options():
    options = (("cool", "Cold"), ("Cold", "Cold"), ("Mild", ""), ("Hot", "Very warm"))
    column = first_column(
        "Weather", ["Mild", "Cold", "Cool"], options={1: options}, kind={1: "scale"}, wording={1: "It was"}
    )
    assert (column.question.text, labels(column), column.question.ordered) == (
        "It was",
        ["Cold", "Mild", "Very warm"],
        True,
    )
    assert (column.value_positions, column.doubts) == ([1, 0, 0], [])


@pytest.mark.parametrize(
    ("values", "missing", "expected"),
    [([1, 2, 3, 99], (), ["1", "2", "3", "99"]), (["Yes", "No", "N/A"], ("No",), ["Yes", "N/A"])],
)
def test_the_user_says_exactly_what_is_no_answer(values, missing, expected):
    column = first_column("Which?", values, missing_in={1: missing})
    assert labels(column) == expected


def test_a_symbol_is_not_taken_for_no_answer():
    assert set(labels(first_column("Which is sodium?", ["Na", "So", "S", "NA"]))) == {"Na", "So", "S"}


def test_two_keys_are_a_doubt_and_no_stop():
    reading = read_rows(table(("A", NAMES), ("B", NAMES)), role={1: "key", 2: "key"})
    assert (reading.key_column.header, [each.column.header for each in reading.doubtful]) == ("A", ["B"])


def test_a_command_reports_every_doubt_in_one_run(tmp_path):
    odd = [("a", [1, 2, 3] * 19 + [1, 2, 44]), ("b", [2, 3, 1] * 19 + [1, "x7", 2])]
    (tmp_path / "in.csv").write_text(to_csv(table(*odd)))

    def convert(*options):
        out, err = io.StringIO(), io.StringIO()
        call_command(
            "convert", tmp_path / "in.csv", f"--out={tmp_path / 'out.csv'}", "--json", *options, stdout=out, stderr=err
        )
        return json.loads(out.getvalue()), err.getvalue()

    result, said = convert()
    assert "column 1, “a”. Line 61 holds “44”" in said
    assert "column 2, “b”. Line 60 holds “x7”" in said
    assert [bool(column["doubts"]) for column in result["columns"]] == [True, True, False, False]
    with pytest.raises(CommandError, match=r"(?s)“44”.*“x7”"):
        convert("--strict")
    result, said = convert("--strict", "--answer", "a=44", "--missing", "x7")
    assert result["questions"][0]["options"] == ["1", "2", "3", "44"]


@pytest.mark.parametrize(("place", "steps"), [(2, 5), (4, 4)])
def test_a_label_for_not_knowing_is_a_step_only_in_the_middle(place, steps):
    words = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    words.insert(place, "Not sure")
    plain = read_rows(table(("q", RATINGS))).table
    labelled = replace(plain.columns[0], labels=dict(zip("12345", words, strict=True)))
    assert len(labels(read_responses(replace(plain, columns=[labelled])).columns[0])) == steps


@pytest.mark.parametrize("last", [("3", "Cats"), ("-oth-", "Other")])
def test_a_lone_list_of_labelled_things_is_a_choice_and_loses_no_answer(last):
    plain = read_rows(table(("q", [1, 2] * 29 + [2, last[0]]))).table
    labelled = replace(plain.columns[0], labels=dict([("1", "Dogs"), ("2", "Horses"), last]))
    column = read_responses(replace(plain, columns=[labelled])).columns[0]
    assert (labels(column), column.question.ordered, column.answered) == (["Dogs", "Horses", last[1]], False, ROWS)


def test_noughts_and_ones_under_one_question_are_ticks_and_a_grid_of_yes_and_no_is_doubted():
    boxes = [(f"How do you work? ({way})", [0, 1, n % 2]) for n, way in enumerate(["Alone", "In pairs"])]
    rows = [(f"You came: [{way}]", ["Yes", "No"]) for way in ("Alone", "With friends")]
    first, _second, row, *_rest = read_rows(table(*boxes, *rows)).columns
    assert (first.question.text, labels(first)) == ("How do you work?", ["Alone", "In pairs"])
    assert "may be an option to tick" in row.doubts[0]


@pytest.mark.parametrize(
    ("own", "others"),
    [(["A1", "A2", "A3"], [[f"A{n}" for n in range(1, 7)]]), ([2] * 57 + [1, 3, 1], [range(1, 11)] * 4)],
)
def test_bare_codes_get_no_steps_from_another_question(own, others):
    reading = read_rows(table(("own", own), *((f"q{n}", values) for n, values in enumerate(others))))
    assert len(labels(reading.columns[0])) == 3


def test_a_comma_without_a_space_parts_options_that_hold_one_with():
    cells = ["Money, law", "Money, law,Art", "Art", "Art,Music", "Money, law,Music"]
    assert labels(first_column("Field", cells)) == ["Money, law", "Art", "Music"]
