"""Publishing lists what has changed, and asks only what it must."""

from dataclasses import fields, replace

import pytest

from questionnaires.schema.definition import Condition, Definition, Option, Part, Question, number_options
from questionnaires.schema.kinds import CHOICE, NUMBER, SCALE, SHORT, TICKS
from tests import factories
from tests.drafting import change, confirm, redefine, review
from tests.teacher import Teacher

YES_NO = (Option("y", "Yes"), Option("n", "No"))
IF_NO = Condition("works", ("n",))
ABOUT = Part(
    "about",
    "About you",
    (
        Question("works", "Do you work?", YES_NO, CHOICE, background=True),
        Question("age", "Age?", kind=NUMBER),
        Question("calm", "I am calm", factories.OPTIONS),
        Question("pet", "Pet?", number_options(["Cat", "Other"]), CHOICE, image="a" * 32, image_alt="A cat"),
    ),
)
FACTS = Part(
    "facts",
    "Facts",
    (
        Question("sum", "7 + 5?", (Option("a", "11"), Option("b", "12")), CHOICE, key="b"),
        Question("pi", "Pi?", kind=NUMBER, key="3.14"),
        Question("hue", "Hue?", kind=SHORT, key="grey"),
    ),
    kind=factories.PartKind.QUIZ,
)
START = Definition("Autumn", (ABOUT, FACTS))

DERIVED = ("code", "translated_keys")
# For every other field of a question: one that has it, another value, and what the page then says.
EDITS = {
    "text": ("calm", "I am at ease", "Wording I am calm → I am at ease"),
    "stem": ("calm", "In class", "Stem none → In class"),
    "options": ("sum", (Option("a", "11", "Count again"), Option("b", "12")), "Feedback none → 11: Count again"),
    "kind": ("pet", TICKS, "→ Tick all that apply"),
    "subscale": ("calm", "Mood", "Subscale none → Mood"),
    "reversed": ("calm", True, "Reverse-keyed no → yes"),
    "background": ("calm", True, "Background no → yes"),
    "always_ask": ("calm", True, "Always asked no → yes"),
    "required": ("calm", True, "Required no → yes"),
    "may_not_apply": ("calm", True, "“Does not apply” no → yes"),
    "key": ("sum", "a", "Right answer 12 → 11"),
    "skills": ("sum", ("Adding",), "Skills none → Adding"),
    "image": ("pet", "b" * 32, "Image →"),
    "image_alt": ("pet", "A dog", "description A cat → A dog"),
    "is_plain": ("calm", True, "plain text no → yes"),
    "condition": ("age", IF_NO, "Asked only if none → “Do you work?” is answered “No”"),
    "has_other": ("pet", True, "takes a text no → yes"),
    "least": ("age", 0, "Lowest number none → 0"),
    "most": ("age", 120, "Highest number none → 120"),
    "shuffled": ("sum", True, "Shuffled options no → yes"),
    "also_right": ("hue", ("gray",), "Also right none → gray"),
    "tolerance": ("pi", 0.005, "Tolerance 0 → 0.005"),
    "case_matters": ("hue", True, "Capital letters matter no → yes"),
    "points": ("sum", 0, "Points 1 → left out of the marking"),
    "explanation": ("sum", "Carry <b>one", "Explanation none → Carry <b>one"),
}


@pytest.fixture
def teacher(owner):
    return Teacher(owner, factories.create_questionnaire(START, owner_id=owner.user.pk))


@pytest.mark.parametrize("name", [field.name for field in fields(Question) if field.name not in DERIVED])
def test_every_field_of_a_question_is_listed(teacher, name):
    code, value, words = EDITS[name]
    change(teacher, code, **{name: value})
    assert words in review(teacher).text


def test_moves_parts_and_details_are_listed_before_publishing_and_after(teacher):
    works, age, calm, _pet = ABOUT.questions
    parts = (
        Part("read", "Read me", introduction="Welcome."),
        replace(ABOUT, title="You", questions=(age, calm, works, Question("why", "Why?", kind=SHORT))),
        replace(FACTS, introduction="No calculators.", condition=IF_NO),
        Part("empty", "Later"),
    )
    redefine(teacher, Definition("Spring", parts, "Hello", "fi"))
    before = review(teacher).text
    assert "“Later” has neither questions nor an introduction" in before
    confirm(teacher)
    for text in (before, teacher.get(f"{teacher.home}versions/").text):
        assert "New (1) Why? Removed (1) Pet? Moved (1) Do you work? is now number 3 in “You”" in text
        assert "Read me is new: a page to read" in text
        assert "Title About you → You Facts Introduction none → No calculators. Asked only if none →" in text
        assert "Title Autumn → Spring Introduction none → Hello Language English → Suomi" in text
    assert [part.code for part in teacher.questionnaire.definition.parts] == ["read", "about", "facts"]
    assert "Nothing has changed since version 2" in review(teacher).text
    assert [teacher.get(f"{teacher.home}versions/?number={n}").status for n in (1, 3, "x")] == [200, 404, 404]


def test_parts_that_change_places_move_no_questions(teacher):
    redefine(teacher, replace(START, parts=(FACTS, ABOUT)))
    text = review(teacher).text
    assert ("Parts (1) Facts is now part 1." in text, "Moved" in text) == (True, False)


@pytest.mark.parametrize(("answer", "exception", "renewed"), [("same", "new", 1), ("new", "same", 80)])
def test_one_answer_serves_81_rewordings_but_for_the_exceptions(owner, answer, exception, renewed):
    part = factories.part("a", 81)
    teacher = Teacher(owner, factories.with_questions(owner.user, *part.questions))
    questions = tuple(replace(question, text=f"{question.text}!") for question in part.questions)
    redefine(teacher, Definition("Feedback", (Part("p", "Course", questions),)))
    assert list(review(teacher).options) == ["meanings"]
    refused = confirm(teacher, **{"meaning-a7": exception})
    assert "Say whether the meaning is still the same" in refused.text
    assert f'<option value="{exception}" selected>' in refused.html
    confirm(teacher, refused, meanings=answer, **{"meaning-a7": exception})
    codes = teacher.questionnaire.definition.by_code
    assert (sum(code.endswith(".v2") for code in codes), "a7" in codes) == (renewed, exception == "same")


def test_answers_survive_a_colleagues_edit(teacher):
    change(teacher, "calm", text="I am at ease")
    page = review(teacher)
    change(teacher, "age", most=99)
    again = confirm(teacher, page, meanings="new")
    assert ("Check the changes again" in again.text, "Highest number" in again.text) == (True, True)
    confirm(teacher, again)
    assert "calm.v2" in teacher.questionnaire.definition.by_code


@pytest.mark.parametrize(("kind", "code"), [(SCALE, "pet"), (TICKS, "pet.v2")])
def test_a_kind_that_stores_other_answers_gets_a_new_code(teacher, kind, code):
    change(teacher, "pet", kind=kind)
    confirm(teacher)
    assert teacher.questionnaire.definition.by_code[code].kind == kind


def test_a_changed_stem_is_a_rewording(teacher):
    change(teacher, "calm", stem="At home")
    assert "Nothing was published" in confirm(teacher).text


def test_conditions_follow_a_new_code(teacher):
    change(teacher, "age", condition=IF_NO)
    draft = teacher.questionnaire.draft
    redefine(teacher, replace(draft, parts=(draft.parts[0], replace(FACTS, condition=IF_NO))))
    change(teacher, "works", options=(Option("p", "Part-time"), *YES_NO))
    confirm(teacher)
    published, followed = teacher.questionnaire.definition, Condition("works.v2", ("3",))
    assert (published.by_code["age"].condition, published.parts[1].condition) == (followed, followed)
    assert not teacher.questionnaire.has_changes


def test_keys_and_feedback_follow_a_new_code(teacher):
    options = (Option("c", "Twelve"), Option("a", "11", "Count again"), Option("b", "12"))
    change(teacher, "sum", options=options, kind=TICKS, key="c|b", also_right=("b",))
    change(teacher, "hue", text="Shade?", also_right=("gray",))
    confirm(teacher, meanings="new")
    by_code = teacher.questionnaire.definition.by_code
    assert (by_code["sum.v2"].keys, by_code["hue.v2"].keys) == (("1|3", "3"), ("grey", "gray"))
    assert by_code["sum.v2"].options[1] == Option("2", "11", "Count again")
