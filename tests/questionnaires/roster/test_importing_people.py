import pytest

from questionnaires.errors import InputError
from questionnaires.participants import matching, roster
from tests.eduform.test_write_lock import slow_calls_under_lock
from tests.roster import seated
from tests.student import Student


def test_nothing_is_saved_before_the_preview_is(office):
    preview = office.preview("Nimi;Ryhmä;Kieli\nAda;7 a;suomi\nBo;7A;Elvish".encode())
    assert "To add 2 To change 0" in preview.text
    assert "New groups: 7 a Row 3: “Elvish” is no language" in preview.text
    assert (office.people, office.questionnaire.groups.count()) == ([], 0)
    for _ in range(2):
        office.send(preview, save="")
    assert office.people == ["Ada | 7 a | fi", "Bo | 7 a"]


def test_importing_again_matches_by_id_or_address_and_erases_nothing(school):
    preview = school.preview("id,name,email,language\n11.0,Ada Aho,,fi\n,Bob,BO@x.example,\n14,Dee,,")
    assert "To add 1 To change 2 Left as they are 0 Not in this list 1" in preview.text
    assert "Name Ada → Ada Aho" in preview.text
    school.send(preview, save="")
    assert school.people == [
        "Ada Aho | 011 | ada@x.example | Art | fi",
        "Bob | 012 | bo@x.example | Art",
        "Cy | 013 | cy@x.example | Maths",
        "Dee | 14",
    ]


def test_namesakes_are_two_people_and_the_same_list_adds_nobody(office):
    office.load("Ada\nBo\nAda")
    again = office.preview("Ada\nBo\nAda\nAda")
    assert "Matched by name alone (3)" in again.text
    office.send(again, save="")
    assert office.people == ["Ada", "Bo", "Ada", "Ada"]
    assert "not clear which “Ada”" in office.preview("name,id\nAda,5").text


def test_a_namesake_can_be_said_to_be_someone_else(school):
    school.load("name,group\nAda,Maths\nBo,Maths", other=school.person("Ada").pk)
    assert school.people[:2] == ["Ada | 011 | ada@x.example | Art", "Bo | 012 | bo@x.example | Maths"]
    school.load("Cy", by_name=None)
    school.load("name,id\nBo,99")
    assert school.people[3:] == ["Ada | Maths", "Cy", "Bo | 99"]


def test_an_id_is_known_however_a_spreadsheet_wrote_it(office):
    for written in ("20241", "20,241", "020241", "20241.0"):
        office.load(f"name;id\nAda;{written}", by_name=None)
    assert office.people == ["Ada | 020241"]


def test_a_bare_list_gets_its_ids_later(office):
    office.load("Aho, Ada\nÖst, Bo")
    office.load("name,id\nAda Aho,51\nBo Öst,52")
    assert office.people == ["Ada Aho | 51", "Bo Öst | 52"]


def test_corrected_columns_are_shown_before_they_are_saved(office):
    preview = office.preview("Ada\tOak\nBo\tElm\nCy\tAsh")
    assert "Only one column can be “Name”" in office.send(preview, column1="name", column2="name", save="").text
    shown = office.send(preview, column1="name", column2="group", start=2, save="")
    assert ("Check it once more" in shown.text, office.people) == (True, [])
    office.send(shown, save="")
    assert office.people == ["Bo | Elm", "Cy | Ash"]


def test_rows_in_conflict_are_left_out_only_on_request_and_remove_nobody(school):
    preview = school.preview("id,name,email\n011,Ada,\n011,Eve,\n77,Fay,cy@x.example\n78,Gus,")
    assert "Rows 2, 3: the id 011 has two names" in preview.text
    assert "Row 4: on the roster, cy@x.example is the address of Cy" in preview.text
    assert "Some rows cannot be used" in school.send(preview, save="").text
    assert "Added: 1. Changed: 0. Removed: 0." in school.send(preview, save="", skip="on", remove="all").text


@pytest.mark.parametrize(("remove", "left"), [("", "ABC"), ("groups", "AC"), ("all", "A")])
def test_the_missing_are_removed_only_on_request(school, remove, left):
    school.load("id,name\n011,Ada", group="art", remove=remove)
    assert "".join(person[0] for person in school.people) == left


def test_a_leaver_keeps_their_answers_and_is_the_same_person_if_they_return(school):
    autumn, cy = school.open_round("everyone"), school.person("Cy")
    Student(autumn, code=cy.seats.get().code).finish("1")
    school.load("id,name\n011,Ada", remove="all")
    spring = school.open_round("everyone", name="Spring")
    assert (list(seated(autumn)), list(seated(spring)), cy.attempts.count()) == (["Ada", "Cy"], ["Ada"], 1)
    assert "Cy" in school.get("show_roster", group="removed").text
    school.load("id,name\n013,Cy")
    assert cy.seats.count() == 2


def test_the_limit_is_on_the_whole_roster(school, monkeypatch):
    monkeypatch.setattr(matching, "MOST_PEOPLE", 3)
    assert "at most 20,000" in school.load("Dee").text
    assert "Added: 1. Changed: 0. Removed: 3." in school.load("Dee", remove="all").text


def test_two_imports_at_once_double_nobody(office):
    first, second = (roster.plan_names(office.questionnaire, ["Ada"]) for _ in range(2))
    roster.import_people(office.questionnaire, first)
    with pytest.raises(InputError, match="same moment"):
        roster.import_people(office.questionnaire, second)
    assert office.people == ["Ada"]


def test_a_list_is_saved_in_steps_and_read_outside_them(school, monkeypatch):
    monkeypatch.setattr(roster, "PEOPLE_AT_ONCE", 2)
    round_ = school.open_round("everyone")
    with slow_calls_under_lock() as found:
        school.load("name,group\n" + "\n".join(f"{name},New" for name in ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")))
    assert list(seated(round_).values()) == ["New"] * 6
    assert found <= {"group_key", "lock_round"}


def test_a_refused_list_is_kept_and_text_stays_text(office):
    refused = office.preview('Ada,"7A\nBo,7B,x\nCy,7C')
    assert ("quotation mark" in refused.text, "Bo,7B" in refused.fields["text"]) == (True, True)
    assert "Either paste a list or choose a file" in office.preview(" ").text
    page = office.load("name\tgroup\n<i>Ada\t<b>7A")
    assert ("<i>Ada" in page.text, "<i>" in page.html, "<b>" in page.html) == (True, False, False)
