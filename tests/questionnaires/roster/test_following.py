"""Rounds that serve a roster and its groups."""

import pytest

from questionnaires.models import Attempt, Participant, Round
from tests import factories
from tests.roster import Registrar, seated
from tests.school import add_course_teacher, arrive
from tests.student import Page, Student


def test_seats_follow_the_roster_in_the_chosen_groups(school):
    assert "Tick the groups" in school.send(school.get("add_round"), name="A", access="groups").text
    round_ = school.open_round("groups", groups=[school.group("Art").pk])
    arrive(school.person("Ada").seats.get()).finish("1")
    school.load("id,name,group\n011,Ada Aho,Maths\n012,Bo,Maths\n013,Cy,Art\n014,Dee,Art\n015,Ed,Maths")
    assert seated(round_) == {"Ada Aho": "Maths", "Cy": "Art", "Dee": "Art"}
    assert Attempt.objects.values_list("name", "group__name").get() == ("Ada Aho", "Maths")
    assert round_.groups.count() == 2


def test_a_closed_round_keeps_its_groups_even_if_it_is_opened_again(school):
    autumn = school.open_round("everyone")
    arrive(school.person("Ada").seats.get()).finish("1")
    spring_list = "id,name,group\n011,Ada,Maths\n014,Dee,Art"
    assert "not closed: Autumn." in school.preview(spring_list).text
    school.client.post(f"/rounds/{autumn.pk}/close/")
    school.load(spring_list)
    assert seated(autumn) == {"Ada": "Art", "Bo": "Art", "Cy": "Maths"}
    assert seated(school.open_round("everyone"))["Ada"] == "Maths"
    school.client.post(f"/rounds/{autumn.pk}/reopen/")
    school.load(spring_list)
    assert seated(autumn) == {"Ada": "Art", "Bo": "Art", "Cy": "Maths", "Dee": "Art"}
    assert Attempt.objects.get().group.name == "Art"


def test_an_anonymous_attempt_never_changes(school):
    round_ = school.open_round("everyone", named="False")
    arrive(school.person("Ada").seats.get()).finish("1")
    before = list(Attempt.objects.values())
    school.correct("Ada", name="Eve", email="eve@x.example", group_id=school.group("Maths").pk)
    assert (seated(round_)["Eve"], list(Attempt.objects.values())) == ("Art", before)


def test_a_group_is_counted_alike_everywhere_after_an_anonymous_student_has_left_it(school):
    round_, art = school.open_round("everyone", named="False"), school.group("Art")
    for name in ("Ada", "Bo"):
        arrive(school.person(name).seats.get()).finish("1")
    school.load("id,name,group\n011,Ada,Maths\n013,Cy,Art")
    assert "Art Fewer than five 2 started · 2 finished of 3" in school.get("list_round_groups", round_.pk).text
    assert "Finished 2 of 3" in school.get("show_round", round_.pk, group=art.pk).text


def test_a_changed_address_voids_the_old_link_but_a_first_one_does_not(school):
    round_ = school.open_round("everyone")
    old = school.person("Ada").seats.get()
    stranger = arrive(old)
    school.correct("Ada", email="new@x.example")
    new = round_.seats.get(pk=old.pk)
    assert (Student().get(old.personal_path).status, new.code == old.code, new.way_back) == (404, False, "")
    assert arrive(new).page.questions
    assert (stranger.get(stranger.attempt_address).status, Attempt.objects.count()) == (404, 1)

    school.load("Dee")
    code = school.person("Dee").seats.get().code
    school.correct("Dee", email="dee@x.example")
    assert school.person("Dee").seats.get().code == code


def test_the_groups_can_change_after_students_have_started(school):
    art, maths = school.group("Art"), school.group("Maths")
    round_ = school.open_round("groups", groups=[art.pk])
    arrive(school.person("Ada").seats.get())
    settings = school.get("change_round", round_.pk)
    assert settings.options["access"] == ["everyone", "groups", "codes"]
    school.send(settings, groups=[maths.pk])
    assert list(seated(round_)) == ["Ada", "Cy"]
    code = school.person("Cy").seats.get().code
    school.send(school.get("change_round", round_.pk), name="Renamed")
    school.send(school.get("change_round", round_.pk), access="everyone")
    assert (list(seated(round_)), school.person("Cy").seats.get().code) == (["Ada", "Cy", "Bo"], code)


def test_switching_to_a_link_and_back(school):
    round_ = school.open_round("everyone")
    school.send(school.get("change_round", round_.pk), access="link")
    assert (seated(round_), round_.groups.count(), len(school.people)) == ({}, 0, 3)
    school.send(school.get("change_round", round_.pk), access="codes", names="Name\nEve\nEve")
    assert [seat.participant.name for seat in round_.seats.all()] == ["Eve", "Eve"]


@pytest.mark.parametrize(("choice", "people"), [("same", 3), ("others", 4)])
def test_a_pasted_list_asks_about_namesakes(office, choice, people):
    office.open_round("codes", names="Ada\nBo")
    asked = office.send(office.get("add_round"), name="Spring", access="codes", names="Ada\nCy")
    assert ("whom the roster has: Ada" in asked.text, Round.objects.count()) == (True, 1)
    office.send(asked, namesakes=choice)
    assert (list(seated(Round.objects.latest("pk"))), len(office.people)) == (["Ada", "Cy"], people)


def test_a_row_that_gets_no_code_is_named(office):
    page = office.send(office.get("add_round"), name="A", access="codes", names="Class 7A\nAda\nTest Student")
    assert ("Row 1: left out" in page.text, office.people) == (True, ["Ada", "Test Student"])


def test_all_groups_are_ticked_at_once(school):
    school.send(school.get("list_groups"), names="Chess")
    assert school.open_round("link", groups=[0]).groups.count() == 3


def test_a_class_list_grows_and_is_corrected(school):
    round_ = school.open_round("codes", names="Ada <ada@x.example>\nEve <eve@x.example>")
    page = school.get("list_seats", round_.pk)
    assert "differs from what the roster says of Bo" in school.send(page, names="id,name\n012,Zed").text
    added = school.send(school.send(page, names="Eve\nFay"), namesakes="same")
    assert "Added: 1. On the list already: 1." in added.text
    school.send(school.get("remove_seat", round_.pk, school.person("Fay").seats.get().pk), confirmed="")
    assert (seated(round_), len(school.people)) == ({"Ada": "Art", "Eve": None}, 4)


def test_the_roster_does_not_bring_back_someone_who_was_removed_from_a_round(school):
    round_ = school.open_round("everyone")
    ada, bo, _cy = round_.seats.all()
    arrive(ada)
    for seat in (ada, bo):
        school.client.post(f"/rounds/{round_.pk}/class-list/{seat.pk}/remove/", {"confirmed": ""})
    school.correct("Bo", name="Bob")
    assert list(seated(round_)) == ["Ada", "Cy"]
    school.send(school.get("list_seats", round_.pk), names="bo@x.example")
    assert list(seated(round_)) == ["Ada", "Cy", "Bob"]


def test_deleting_a_round_forgets_only_those_who_came_by_its_list(school):
    round_ = school.open_round("codes", names="Ada\nEve\nFay", namesakes="same")
    school.load("Fay")
    school.client.post(f"/rounds/{round_.pk}/delete/", {"confirmed": ""})
    assert sorted(each.name for each in Participant.objects.all()) == ["Ada", "Bo", "Cy", "Fay"]


def test_each_group_has_a_link_and_counts(school):
    school.send(school.get("list_groups"), names="=Chess")
    art, chess = school.group("Art"), school.group("=Chess")
    assert "fewer than five gets no anonymous results of its own: Art, Maths" in school.get("add_round").text
    round_ = school.open_round("link", named="False", groups=[art.pk, chess.pk])
    for path in (round_.group_path(art), round_.student_path):
        Student(round_, by=path).finish("1")
    text = school.get("list_round_groups", round_.pk).text
    assert "Art Fewer than five 1 started · 1 finished of 2 · 50%" in text
    assert ("In no group 1 started" in text, round_.group_path(chess) in text) == (True, True)
    address = f"/rounds/{round_.pk}/projector/?group={art.pk}"
    assert address in school.get("list_round_groups", round_.pk).html
    projector = Page(school.client.get(address), address).text
    assert (art.slug in projector, "Response rate 50% Finished 1 of 2" in projector) == (True, True)
    assert f"'=Chess,http://testserver{round_.group_path(chess)}" in school.get("download_group_links", round_.pk).html

    settings = school.get("change_round", round_.pk)
    assert "Someone in “Art” has started" in school.send(settings, groups=[chess.pk]).text
    school.send(settings, groups=[art.pk])
    assert Student().get(round_.group_path(chess)).status == 404


def test_codes_and_counts_by_group(school):
    round_ = school.open_round("everyone")
    ada, bo, cy = round_.seats.all()
    arrive(ada).finish("1")
    sheet = school.get("print_codes", round_.pk, group=ada.group_id).text
    assert [seat.printed_code in sheet for seat in (ada, bo, cy)] == [False, True, False]
    assert "Art 1 started · 1 finished of 2 · 50%" in school.get("list_round_groups", round_.pk).text


@pytest.mark.parametrize("by_settings", [False, True])
def test_opening_again_voids_the_links_of_those_who_were_removed_meanwhile(school, by_settings):
    round_ = school.open_round("everyone")
    link = school.person("Bo").seats.get().personal_path
    arrive(school.person("Ada").seats.get())
    school.client.post(f"/rounds/{round_.pk}/close/")
    for name in ("Ada", "Bo"):
        school.send(school.get("remove_participant", school.person(name).pk), confirmed="")
    assert list(seated(round_)) == ["Ada", "Bo", "Cy"]
    if by_settings:
        school.send(school.get("change_round", round_.pk), closes_at="")
    else:
        school.client.post(f"/rounds/{round_.pk}/reopen/")
    assert (list(seated(round_)), Student().get(link).status) == (["Ada", "Cy"], 404)
    assert "Art Removed from the roster" in school.get("list_seats", round_.pk).text


def test_the_rounds_page_says_how_its_students_get_in(school):
    art = school.group("Art")
    round_ = school.open_round("link", groups=[art.pk])
    assert school.get("show_round", round_.pk).text.count("in no group") == 1
    assert "in no group" not in school.get("show_round", round_.pk, group=art.pk).text
    assert "Or give each a personal link" in school.get("show_round", school.open_round("everyone").pk).text
    of_lms = factories.open_round(school.questionnaire, access="lms")
    page = school.get("show_round", of_lms.pk)
    assert ("come from their course" in page.text, of_lms.student_path in page.html) == (True, False)


def test_the_rounds_form_names_the_rosters_languages_that_it_lacks(school):
    assert "has languages" not in school.get("add_round").text
    school.load("id,name,language\n011,Ada,sv\n012,Bo,en-GB\n013,Cy,Swedish\n014,Dee,fi")
    assert "would not: Swedish (2), Finnish (1)." in school.get("add_round").text


@pytest.mark.parametrize("access", ["link", "groups", "codes"])
def test_an_editor_of_one_round_brings_nobody_into_it(school, django_user_model, access):
    round_ = school.open_round(access, groups=[school.group("Art").pk], names="Eve")
    client = add_course_teacher(django_user_model, school.questionnaire, role="editor", rounds=[round_])
    editor, before = Registrar(client, school.questionnaire), (seated(round_), list(round_.groups.all()), school.people)
    for wanted in ("link", "everyone", "groups", "codes"):
        wider = {"access": wanted, "groups": [school.group("Maths").pk], "names": "cy@x.example\nZed"}
        assert "were saved" in editor.send(editor.get("change_round", round_.pk), **wider).text
        assert (seated(round_), list(round_.groups.all()), school.people) == before
    assert client.post(editor.get("list_seats", round_.pk).address, {"names": "Zed"}).status_code == 403
