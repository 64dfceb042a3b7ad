"""The Languages tab, and what becomes of translations as the questionnaire changes."""

import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from questionnaires.models import Questionnaire, Role
from questionnaires.schema.definition import Option, Question, number_options
from tests import drafting, factories, school, surveys
from tests.translator import Translator, originals


def test_a_shared_scale_is_translated_once_and_the_rest_falls_back(translator):
    page = translator.open("fi")
    assert page.html.count(">Never</label>") == 1
    translator.type_in(page, {"Never": "Ei koskaan", "Statement 1": "Väite 1"})
    first, second = translator.shown("fi").questions
    assert (first.text, second.text) == ("Väite 1", "Statement 2")
    assert first.labels == second.labels == ("Ei koskaan", "Sometimes", "Always")
    assert "2 of 8 translated: 6 missing" in translator.get(f"{translator.home}languages/").text
    draft = translator.questionnaire.draft
    assert draft.languages == ("en", "fi") and draft.translated("fi") is draft.translated("fi")
    assert draft.translated("en") is draft is draft.translated("sv")


def test_the_same_words_can_be_translated_apart(translator):
    translator.translate("fi", {"Never": "Ei koskaan"})
    translator.type_in(translator.open("fi", "?show=apart"), {"Never": "En koskaan"})
    translator.publish(new_meanings=["q1"])
    assert [each.labels[0] for each in translator.shown("fi").questions] == ["Ei koskaan", "En koskaan"]


def test_values_and_grids_are_those_of_the_original(owner):
    hours = number_options(["0 hours", "5 hours", "10 hours"])
    rows = (Question(f"q{n}", f"Row {n}", hours, stem="How long?") for n in (1, 2))
    translator = Translator(owner, factories.with_questions(owner.user, *rows))
    translator.add("fi")
    translator.type_in(translator.open("fi", "?show=apart"), {"0 hours": "Ei yhtään", "How long?": "Kauanko?"})
    first, second = translator.shown("fi").questions
    assert second.labels[0] == "Ei yhtään" and second.values == translator.shown("en").questions[1].values
    assert second.shares_grid_with(first)


def test_ready_scales_translate_themselves_also_when_added_later(owner):
    owner.post("/questionnaires/course-feedback/")
    translator = Translator(owner, Questionnaire.objects.get())
    translator.add("fi", "es-mx", "sv")
    translator.add_questions("course", "I sleep.", answer="frequency")
    for language in ("fi", "es-mx"):
        labels = [label for each in translator.shown(language).questions for label in each.labels]
        assert {label.language for label in labels} == {language}
    assert translator.shown("fi").questions[-1].labels[0] == "Ei koskaan"
    assert "Strongly agree" in translator.gaps("sv")


def test_a_ready_word_on_another_scale_is_not_guessed(translator):
    translator.add_questions("p", "I agree.", answer="agreement")
    drafting.change(translator, "q1", options=number_options(["Sad", "Neutral", "Glad"]))
    assert translator.shown("fi").by_code["q1"].labels == ("Sad", "Neutral", "Glad")


def test_a_changed_original_is_to_be_checked_and_not_used_until_then(translator):
    translator.translate_all("fi")
    assert "Check the translations" in translator.edit_question("q1", text="Statement one").text
    assert translator.shown("fi").by_code["q1"].text == "Statement one"
    assert "Finnish : 1 to check" in drafting.review(translator).text
    page = translator.translate("fi", {})
    assert "It was translated from: Statement 1" in page.text and translator.gaps("fi") == ["Statement one"]
    translator.translate("fi", {}, checked=["Statement one"])
    assert translator.shown("fi").by_code["q1"].text == "fi:Statement 1"
    assert "to check" not in drafting.review(translator).text


def test_a_renamed_subscale_is_to_be_checked(translator):
    translator.translate_all("fi")
    drafting.change(translator, "q1", subscale="Grit")
    drafting.change(translator, "q2", subscale="Grit")
    assert translator.gaps("fi") == ["Grit"]
    translator.translate("fi", {"Grit": "Sisu"})
    draft = translator.questionnaire.draft
    questions = tuple(replace(each, subscale="Will") for each in draft.questions)
    drafting.redefine(translator, replace(draft, parts=(replace(draft.parts[0], questions=questions),)))
    assert "It was translated from: Grit Sisu" in translator.open("fi", "?show=gaps").text


def test_translations_follow_new_codes_renumbered_options_and_copies(translator):
    translator.translate_all("fi")
    translator.publish()
    never, sometimes, always = factories.OPTIONS
    drafting.change(translator, "q1", options=(always, Option("4", "Often"), sometimes, never))
    translator.translate("fi", {"Often": "Usein"})
    translator.post(f"{translator.home}edit/", {"move": "duplicate q2"})
    translator.publish()
    questionnaire = translator.questionnaire
    recoded, _second, copy = questionnaire.definition.translated("fi").questions
    assert (recoded.code, recoded.text, list(recoded.positions)) == ("q1.v2", "fi:Statement 1", list("1234"))
    assert recoded.labels == ("fi:Always", "Usein", "fi:Sometimes", "fi:Never")
    assert (copy.text, copy.labels[0]) == ("fi:Statement 2", "fi:Never")
    assert not questionnaire.has_changes
    assert "Translation: Finnish (1)" in translator.get(f"{translator.home}versions/").text


def test_a_question_keeps_its_translation_under_a_code_that_is_typed(translator):
    translator.add_questions("p", "I read.")
    translator.translate_all("fi")
    translator.edit_question(translator.questionnaire.draft.questions[-1].code, code="reads", text="I read a lot.")
    assert "It was translated from: I read. fi:I read." in translator.open("fi", "?show=gaps").text


def test_translating_alone_keeps_codes_and_models_and_shows_as_a_difference(owner, fitted):
    translator, model = Translator(owner, fitted), factories.in_use(fitted)
    translator.add("fi")
    translator.translate("fi", {"Statement a1": "Väite"})
    page = drafting.review(translator)
    assert "New language: Finnish (1) Statement a1 none → Väite" in page.text
    assert "(8 in profiles" not in page.text and "(4 in profiles, advice or consent)" in page.text
    translator.publish()
    assert translator.questionnaire.definition.parts == fitted.definition.parts
    assert factories.in_use(fitted) == model


def test_removing_a_language_can_be_undone(translator):
    translator.translate_all("fi")
    before = translator.questionnaire.draft
    translator.post(f"{translator.home}languages/", {"remove": "fi"})
    assert translator.questionnaire.draft.languages == ("en",)
    assert "Removed Finnish" in translator.get(f"{translator.home}edit/").text
    translator.post(f"{translator.home}edit/history/", {"retrace": f"undo {translator.questionnaire.draft_revision}"})
    assert translator.questionnaire.draft == before


def test_its_own_language_cannot_become_one_of_its_translations(translator):
    assert "has a translation into Finnish already" in translator.fill("details", language="fi").text
    assert "Choose a language" in translator.add("klingon").text
    translator.add("en", "fi")
    assert translator.questionnaire.draft.languages == ("en", "fi")


def test_colleagues_who_translate_different_rows_both_succeed(translator):
    page, details = translator.open("fi"), translator.get(f"{translator.home}edit/details/")
    translator.translate("fi", {"Statement 1": "Heidän"})
    translator.type_in(page, {"Statement 2": "Minun"})
    translator.save(details, introduction="Hello")
    shown = translator.shown("fi")
    assert (shown.introduction, *(each.text for each in shown.questions)) == ("Hello", "Heidän", "Minun")


def test_a_conflict_or_an_error_saves_nothing_and_loses_nothing(translator):
    page = translator.open("fi")
    translator.translate("fi", {"Statement 1": "Heidän"})
    drafting.remove(translator, "q2")
    typed = {"Statement 1": "Minun", "Statement 2": "Poistettu", "Never": "Ei", "Course": "x" * 201, "Always": r"\(x"}
    refused = translator.type_in(page, typed)
    assert all(text in refused.text for text in (*typed.values(), "Saved now: Heidän", "1 to 200", "cannot be drawn"))
    assert translator.shown("fi").questions[0].labels[0] == "Never"
    translator.type_in(refused, {"Course": "Kurssi", "Always": "Aina"})
    (question,) = translator.shown("fi").questions
    assert (question.text, question.labels) == ("Minun", ("Ei", "Sometimes", "Aina"))


def test_words_typed_for_an_original_that_has_changed_or_a_language_that_is_gone(translator):
    page = translator.open("fi")
    drafting.change(translator, "q1", text="The opposite")
    assert "The original has been changed" in translator.type_in(page, {"Statement 1": "Väite"}).text
    translator.post(f"{translator.home}languages/", {"remove": "fi"})
    refused = translator.type_in(page, {"Statement 2": "Toinen"})
    assert "just removed Finnish" in refused.text and "Toinen" in refused.text


def test_two_options_cannot_get_the_same_words(translator):
    assert "would read the same" in translator.translate("fi", {"Never": "Ei", "Always": "Ei"}).text
    translator.translate("fi", {"Never": "Aina", "Always": "Ei"})
    assert "Translations saved: 2" in translator.translate("fi", {"Never": "Ei", "Always": "Aina"}).text


def test_a_long_questionnaire_is_paged_in_a_few_queries(owner, django_assert_max_num_queries):
    translator = Translator(owner, factories.with_questions(owner.user, *factories.part("q", 500).questions))
    translator.add("fi")
    with django_assert_max_num_queries(10):
        page = translator.open("fi", "?page=2")
    assert len(originals(page)) == 50 and "51 to 100 of 505" in page.text
    assert "101 to 150" in translator.post(page.address, page.fields | {"next": ""}).text


def test_a_course_teacher_has_no_languages_tab(translator, django_user_model):
    groups = school.add_groups(translator.questionnaire, A=1).values()
    client = school.add_course_teacher(django_user_model, translator.questionnaire, role=Role.EDITOR, groups=groups)
    paths = ("", "fi/", "fi/sheet/?as=csv")
    assert {client.get(f"{translator.home}languages/{path}").status_code for path in paths} == {403}


def test_a_copy_has_all_translations_but_no_consent(owner, fitted):
    translator = Translator(owner, fitted)
    translator.add("fi")
    translator.publish()
    translator.open_round(consent="A secret study")
    translator.translate_all("fi")
    translator.publish()
    assert b"secret" not in owner.get(f"{translator.home}file/?models").content
    owner.post(f"{translator.home}duplicate/")
    copy = Translator(owner, Questionnaire.objects.latest("pk"))
    assert copy.questionnaire.definition == translator.questionnaire.definition and copy.gaps("fi") == []
    assert "still to be translated" in copy.name(factories.in_use(copy.questionnaire), "Calm", "High").text
    assert "It was translated from: Low fi:Low" in copy.open("fi", "?show=gaps").text


@pytest.mark.parametrize(
    ("translation", "cause"),
    [
        ({"language": "xx"}, "not a language"),
        ({"language": "en"}, "into English already"),
        ({"language": "fi", "texts": {"title": ["Feedback", "a\0"]}}, "must be text"),
        ({"language": "fi", "texts": {"title": "Palaute"}}, "damaged"),
    ],
)
def test_a_file_with_a_bad_translation_is_refused(translator, translation, cause):
    data = json.loads(translator.client.get(f"{translator.home}file/").content)
    data["questionnaire"]["translations"] = [translation]
    file = SimpleUploadedFile("q.json", json.dumps(data).encode())
    assert cause in translator.post("/questionnaires/upload/", {"file": file}).text


@pytest.mark.parametrize(
    ("content", "language", "words"),
    [
        (surveys.QUALTRICS, "fi", "Käytkö töissä?"),
        (surveys.lss(is_old=False), "fr", "Travailles-tu"),
        (surveys.xlsform(), "en", "Why do you study?"),
    ],
    ids=["Qualtrics", "LimeSurvey", "XLSForm"],
)
def test_another_tools_survey_brings_its_translations(owner, content, language, words):
    address = owner.post("/questionnaires/upload/", {"file": SimpleUploadedFile("survey", content)})["Location"]
    translator = Translator(owner, Questionnaire.objects.get())
    assert "translation comes along" in translator.post(address, {"confirm": ""}).text
    assert translator.questionnaire.draft.languages[1:] == (language,)
    assert words in translator.shown(language).questions[0].text
