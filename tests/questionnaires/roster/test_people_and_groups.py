import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from questionnaires.models import Participant, Role
from tests import factories
from tests.roster import Registrar, seated
from tests.school import add_course_teacher, arrive
from tests.student import Student


def test_adding_finding_and_removing_one_person(school):
    form = school.get("add_participant")
    assert "Ada has the id 011 already" in school.send(form, name="Äke", student_id="11").text
    assert "Ada has this address already" in school.send(form, name="Äke", email="ADA@x.example").text
    school.send(form, name=" Äke  Öst ", group_id=school.group("Maths").pk, language="sv")
    assert "1 of 4 people" in school.get("show_roster", q="öst äk").text
    assert "2 of 4 people" in school.get("show_roster", group=school.group("Maths").pk).text
    asked = school.get("remove_participant", school.person("Äke Öst").pk)
    assert "name and details are deleted" in asked.text
    school.send(asked, confirmed="")
    assert Participant.objects.count() == 3


def test_removing_someone_who_has_answered_says_what_stays(school):
    round_, ada = school.open_round("everyone"), school.person("Ada")
    arrive(ada.seats.get()).finish("1")
    asked = school.get("remove_participant", ada.pk)
    assert "stay in these rounds: Autumn." in asked.text
    school.send(asked, confirmed="")
    assert (len(school.people), ada.attempts.count()) == (2, 1)
    school.client.post(f"/rounds/{round_.pk}/delete/", {"confirmed": ""})
    assert [each.name for each in Participant.objects.order_by("pk")] == ["Bo", "Cy"]


def test_a_correction_keeps_what_a_colleague_changed_meanwhile(school):
    form = school.get("correct_participant", school.person("Ada").pk)
    school.correct("Ada", language="fi")
    school.send(form, name="Ada Aho")
    assert school.people[0] == "Ada Aho | 011 | ada@x.example | Art | fi"


def answered_list(questionnaire, *names, **settings):
    round_ = factories.open_round(questionnaire, access="codes", names=names, **settings)
    for seat in round_.seats.all():
        arrive(seat).finish("1")
    return round_


def test_doubles_from_two_class_lists_are_merged(office, questionnaire):
    answered_list(questionnaire, "Ada Aho", "Bo", "Bo")
    answered_list(questionnaire, "Aho, Ada")
    first = office.person("Ada Aho")
    page = office.send(office.get("merge_namesakes", all=1))
    assert "Both Bo and Bo have started" in page.text
    assert office.people == ["Ada Aho", "Bo", "Bo"]
    assert (list(first.attempts.values_list("name", flat=True)), first.seats.count()) == (["Ada Aho"] * 2, 2)


def test_merging_keeps_the_seat_that_was_used(school):
    round_ = school.open_round("everyone", named="False")
    ada, bo = school.person("Ada"), school.person("Bo")
    student = arrive(bo.seats.get())
    asked = school.send(school.get("merge_participant", ada.pk, q="bo"), other=bo.pk)
    school.send(asked, confirmed="")
    student.finish("1")
    assert (list(seated(round_)), ada.seats.get().finished) == (["Ada", "Cy"], True)


def test_groups_are_added_renamed_and_deleted_when_unused(school):
    page = school.send(school.get("list_groups"), names="7 A\n7a\n\n ART \nChess")
    assert ("New groups: 2." in page.text, "Art 2 people · 0 rounds" in page.text) == (True, True)
    chess = school.group("Chess")
    assert "There is a group “Art” already" in school.send(school.get("rename_group", chess.pk), name="art").text
    school.send(school.get("rename_group", chess.pk), name="CHESS")
    round_ = school.open_round("link", groups=[chess.pk])
    Student(round_, by=round_.group_path(chess))
    for name in ("Art", "CHESS", "7 A"):
        school.client.post(f"/groups/{school.group(name).pk}/delete/", {"confirmed": ""})
    assert {group.name for group in school.questionnaire.groups.all()} == {"Art", "CHESS", "Maths"}


@pytest.mark.parametrize("limit", ["groups", "rounds"])
def test_a_course_teacher_sees_only_their_own_and_changes_nothing(school, django_user_model, limit):
    art, maths, ada = school.group("Art"), school.group("Maths"), school.person("Ada")
    whole, own = school.open_round("everyone"), school.open_round("groups", groups=[art.pk])
    round_, scope = (whole, {"groups": [art]}) if limit == "groups" else (own, {"rounds": [own]})
    client = add_course_teacher(django_user_model, school.questionnaire, role=Role.EDITOR, **scope)
    teacher = Registrar(client, school.questionnaire)
    pages = [teacher.get(name) for name in ("show_roster", "list_groups")]
    pages += [teacher.get(name, round_.pk) for name in ("list_seats", "print_codes", "list_round_groups")]
    pages += [teacher.get("download_group_links", round_.pk)]
    assert [("Art" in page.text, "Maths" in page.text, "Cy" in page.text) for page in pages] == [
        (True, False, False)
    ] * 6
    assert "013" not in teacher.get("show_roster", q="cy").text + teacher.get("show_roster", group=maths.pk).text
    assert teacher.get("draw_group_code", round_.pk, maths.pk).status == 404
    assert teacher.client.get(f"/rounds/{round_.pk}/projector/?group={maths.pk}").status_code == 404

    refused = [teacher.get(name) for name in ("import_roster", "add_participant", "merge_namesakes")]
    refused += [teacher.get(f"{verb}_participant", ada.pk) for verb in ("correct", "remove", "merge")]
    refused += [teacher.get("rename_group", art.pk), teacher.get("remove_seat", round_.pk, round_.seats.first().pk)]
    refused += [teacher.send(pages[number], names="Cy") for number in (1, 2)]
    assert {page.status for page in refused} == {403}
    teacher.send(teacher.get("change_round", own.pk), access="everyone", groups=[maths.pk])
    assert list(seated(own)) == ["Ada", "Bo"]


def test_long_lists_are_paged_and_take_no_more_queries(school):
    round_ = school.open_round("everyone")

    def count_queries():
        pages = [(name,) for name in ("show_roster", "list_groups", "add_round")]
        pages += [(name, round_.pk) for name in ("list_seats", "print_codes", "list_round_groups", "change_round")]
        with CaptureQueriesContext(connection) as queries:
            assert {school.get(*page).status for page in pages} == {200}
        return len(queries)

    few = count_queries()
    school.load("name,group\n" + "\n".join(f"Pupil {number:03},G{number % 20}" for number in range(120)))
    assert count_queries() == few
    for page in (school.get("show_roster", page=2), school.get("list_seats", round_.pk, page=2)):
        assert ("101 to 123 of 123" in page.text, "Pupil 119" in page.text, "Ada" in page.text) == (True, True, False)
    assert school.get("print_codes", round_.pk).html.count('id="qr"') == 1
