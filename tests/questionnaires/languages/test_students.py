"""Answering in one of several languages."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from questionnaires.anonymity import released
from questionnaires.answering.arriving import launch_path
from questionnaires.schema.attempts import write_state
from questionnaires.schema.languages import match_language
from tests import drafting, factories, school
from tests.student import Student, download
from tests.translator import Translator


@pytest.fixture
def published(translator):
    translator.add("ar")
    translator.translate_all("fi")
    translator.translate("ar", {"Feedback": "استبيان", "Statement 1": "عبارة"})
    translator.publish()
    return translator


def language_of(page):
    return re.search(r'<html lang="(.*?)"', page.html)[1]


def switch(student, language, choose=None):
    address, data = student.form(choose=choose)
    del data["action"]
    return student.post(address, data | {"language": language})


def resume_code(page):
    return re.search(r"<code>(.*?)</code>", page.html)[1]


@pytest.mark.parametrize(
    ("wish", "found"),
    [("fi-FI", "fi"), ("FI_fi", "fi"), ("Suomi", "fi"), ("Finnish", "fi"), ("pt", "pt-br"), ("en-US", "en"),
     ("en_gb", "en-gb"), ("zh-TW", "zh-hant"), ("zh-Hant-HK", "zh-hant"), ("nb-NO", "no"), ("fil", ""), ("*", "")],
)  # fmt: skip
def test_what_a_roster_or_a_browser_means(wish, found):
    assert match_language([wish], ["en", "fi", "en-gb", "pt-br", "zh-hans", "zh-hant", "no"]) == found


def test_the_choice_then_the_roster_then_the_browser_then_its_own(published):
    school.add_groups(published.questionnaire, A=1)
    round_ = school.open_for_roster(published.questionnaire)
    seat, student = round_.seats.get(), Student(client=Client(headers={"Accept-Language": "sv, ar;q=0.8, fi;q=0.5"}))
    assert language_of(Student().get(seat.personal_path)) == "en"
    assert language_of(student.get(seat.personal_path)) == "ar"
    assert language_of(student.get(launch_path(seat, "fi-FI"))) == "fi"
    published.questionnaire.participants.update(language="fi")
    assert language_of(student.get(seat.personal_path)) == "fi"
    assert 'href="?language=en"' in student.page.html and "Suomi" in student.page.text
    assert language_of(student.get(seat.personal_path + "?language=en")) == "en"
    student.post(seat.personal_path, student.page.fields)
    assert round_.attempts.get().language == "en"


@pytest.mark.parametrize(
    ("rostered", "query", "language"), [("fi", "", "fi"), ("fi", "?language=ar", "ar"), ("sv", "", "en")]
)
def test_a_typed_code_brings_the_rosters_language_unless_another_was_chosen(published, rostered, query, language):
    school.add_groups(published.questionnaire, A=1)
    published.questionnaire.participants.update(language=rostered)
    round_, student = school.open_for_roster(published.questionnaire), Student()
    welcome = student.get(round_.student_path + query)
    assert language_of(student.post(welcome.address, welcome.fields | {"code": round_.seats.get().code})) == language


def test_a_round_takes_a_later_translation_until_someone_has_started(translator):
    school.add_groups(translator.questionnaire, A=1)
    translator.questionnaire.participants.update(language="fi")
    round_ = school.open_for_roster(translator.questionnaire)
    seat, latest = round_.seats.get(), f"/rounds/{round_.pk}/latest/"
    translator.translate_all("fi")
    translator.publish()
    assert "Use version 2" in translator.get(round_.get_absolute_url()).text
    assert "Use version" not in translator.post(latest).text
    assert "fi:Statement 1" in school.arrive(seat).page.text

    translator.translate("fi", {"Statement 1": "Väite"})
    translator.publish()
    page = translator.post(latest)
    assert ("keeps its version" in page.text, "Version 2" in page.text, "Use version" in page.text) == (
        True,
        True,
        False,
    )


def test_the_language_holds_to_the_report_and_results_are_pooled(published):
    round_ = published.open_round()
    group = round_.groups.create(questionnaire=round_.questionnaire, name="A")
    round_.questionnaire.advice.create(part="p", subscale="Drive", high="Keep going", low="Rest")
    published.translate("fi", {"Keep going": "Jatka samaan malliin"})
    student = Student(round_, by=round_.group_path(group) + "?language=fi")
    assert "fi:Statement 1" in student.page.text and "Valmis" in student.page.text
    code = resume_code(student.page)
    assert "fi:Course" in Student().post(round_.student_path, {"resume": code}).text
    for report in (student.finish("3"), Student().post(round_.student_path, {"resume": code})):
        assert language_of(report) == "fi" and "fi:Drive" in report.text and "Jatka samaan malliin" in report.text
    assert "Rest" in Student(round_, language="fi").finish("1").text
    assert "Keep going" in Student(round_).finish("3").text
    assert set(round_.attempts.values_list("language", "group")) == {("fi", group.pk), ("fi", None), ("en", None)}
    assert sorted(row["q1"] for row in download(published.client, round_, "wide")) == ["1", "3", "3"]
    assert "fi:" not in published.get(round_.get_absolute_url()).text


def test_a_language_without_buttons_borrows_them_and_says_so(published):
    student = Student(published.open_round(), by=None, language="ar")
    html = student.page.html
    assert '<html lang="ar" dir="rtl">' in html and '<main id="main" lang="en">' in html
    assert '<span lang="ar" dir="rtl">عبارة</span>' in html and ">Statement 2</legend>" in html
    assert "Language of buttons and messages: English" in student.page.text


def test_a_text_that_falls_back_says_its_language_and_markup_stays_text(translator):
    translator.translate("fi", {"Course": "<b>Kurssi</b>", "Statement 1": "<script>x</script>"})
    translator.publish()
    html = Student(translator.open_round(), language="fi").page.html
    assert '<span lang="en" dir="ltr">Statement 2</span>' in html and "&lt;b&gt;Kurssi" in html
    assert "<script>x" not in html


def test_changing_language_in_a_test_keeps_the_choices_and_makes_nothing_final(quizmaster):
    round_ = quizmaster.open_round()
    student = Student(round_)
    order = re.findall(r"(Cat|Dog|Eel)</span>", student.page.html)
    page = switch(student, "fi", {"pet": "2"})
    assert (page.status, page.chosen["pet"], language_of(page)) == (200, "2", "fi")
    assert (
        re.findall(r"fi:(Cat|Dog|Eel)</span>", page.html) == order and 'role="alert" tabindex="-1" a' not in page.html
    )
    assert (round_.attempts.get().revision, round_.attempts.get().language) == (0, "fi")
    assert language_of(switch(student, "xx")) == "fi"
    student.send(choose={"city": "Rooma"})
    student.post(student.attempt_address, {"language": "en"})
    assert round_.attempts.finished().get().language == "fi"


def test_a_right_answer_is_right_in_any_language_and_the_review_is_translated(quizmaster):
    round_ = quizmaster.open_round(review="after")
    student = Student(round_, language="fi")
    cat = re.search(r'value="(\d)"><span>fi:Cat', student.page.html)[1]
    report = student.send(choose={"pet": cat, "city": "Rooma"})
    assert all(text in report.text for text in ("fi:It purrs", "fi:Woof", "fi:Pets", "Pariisi"))
    for language, typed in (("fi", "pariisin kaupunki"), ("fi", "Paris"), ("en", "Pariisi")):
        Student(round_, language=language).send(choose={"pet": cat, "city": typed})
    city = round_.definition.by_code["city"]
    assert sum(city.is_right(each.state.answers["city"]) for each in round_.attempts.all()) == 3


def test_accepted_answers_are_corrected_like_keys_and_outlive_their_language(quizmaster):
    round_ = quizmaster.open_round()
    Student(round_, language="fi").send(choose={"pet": "1", "city": "Parisi"})

    def publish_and_mark():
        quizmaster.publish()
        round_.refresh_from_db()
        return round_.definition.by_code["city"].is_right("Parisi")

    quizmaster.translate("fi", {"Paris": "Pariisi\nParisi", "Woof": "Hau"})
    review = drafting.review(quizmaster).text
    assert "Publish and mark again" in review and "Right in other languages" in review
    assert publish_and_mark() and round_.definition.translated("fi").by_code["pet"].explanation == "Hau"
    quizmaster.post(f"{quizmaster.home}languages/", {"remove": "fi"})
    drafting.change(quizmaster, "city", also_right=("Lutetia",))
    assert publish_and_mark()
    drafting.change(quizmaster, "city", key="Rome", also_right=())
    assert not publish_and_mark()


def test_profiles_are_told_and_kept_in_the_students_words(owner, fitted):
    translator = Translator(owner, fitted)
    translator.add("fi")
    translator.publish()
    round_ = translator.open_round()
    translator.translate("fi", {"Low": "Matala", "You answer low.": "Vastaat matalasti."})
    report = Student(round_, language="fi").finish("1")
    assert "Vastaat matalasti." in report.text and '<span lang="en" dir="ltr">High</span>' in report.html
    told = round_.attempts.get().state.routes["a"].result
    assert (told.name, told.explanation) == ("Matala", "Vastaat matalasti.")
    translator.name(factories.in_use(fitted), "Calm", "High")
    assert "Calm" in Student(round_, language="fi").finish("1").text


def test_a_translated_consent_binds_like_the_original(published):
    autumn, student = published.open_round(consent="I agree to this."), Student()
    unread = student.get(autumn.student_path + "?language=fi")
    assert published.gaps("fi") == ["I agree to this."]
    published.translate("fi", {"I agree to this.": "Suostun."})
    stale = published.open("fi")
    student.post(unread.address, unread.fields | {"name": "Ada", "consent": "on"})
    assert "Suostun." in student.page.text and not autumn.attempts.exists()
    Student(autumn, language="fi", consent="on")
    assert "can no longer change" in published.type_in(stale, {"I agree to this.": "Muuta."}).text
    spring = published.open_round(consent="I agree to this.")
    assert "Suostun." in student.get(spring.student_path + "?language=fi").text
    published.translate("fi", {"I agree to this.": "Suostun tähän."})
    assert "Suostun tähän." in student.get(spring.student_path + "?language=fi").text
    assert "Suostun." in student.get(autumn.student_path + "?language=fi").text


def test_an_anonymous_row_does_not_show_a_withheld_language(quizmaster):
    round_ = quizmaster.open_round(named=False)
    for language, typed in [("fi", "Pariisi"), ("fi", "Rooma"), *[("en", "paris")] * 4]:
        Student(round_, language=language).send(choose={"pet": "1", "city": typed})
    factories.seal(round_)
    round_.refresh_from_db()
    rows = list(released(round_).shown())
    assert {row.shown_language for row in rows} == {""}
    assert sorted(row.shown_state.answers["city"] for row in rows) == ["(a wrong answer)", *["Paris"] * 5]
    seen = [write_state(row.shown_state) for row in rows] + [quizmaster.get(round_.get_absolute_url()).text]
    seen += [str(download(quizmaster.client, round_, table)) for table in ("wide", "long")]
    assert not re.search("Pariisi|Rooma|fi:|'fi'", " ".join(seen))


def test_a_translated_page_takes_no_more_queries(published):
    round_, counts = published.open_round(), []
    for language in ("en", "fi"):
        student = Student(round_, language=language)
        with CaptureQueriesContext(connection) as queries:
            student.get(student.page.address)
        counts.append(len(queries))
    assert counts == [2, 2]


def test_the_preview_in_each_language(translator):
    translator.translate_all("fi")
    welcome = translator.get(f"{translator.home}preview/?language=fi")
    page = translator.post(welcome.address, welcome.fields)
    assert "fi:Feedback" in welcome.text and "fi:Statement 1" in page.text
    page = translator.post(page.target, page.fields | {"q-q1": "3", "language": "en"})
    assert "fi:" not in page.text and page.chosen == {"q1": "3"}
    assert "Drive: high" in translator.post(page.target, page.fields | {"q-q2": "3", "action": "next"}).text
