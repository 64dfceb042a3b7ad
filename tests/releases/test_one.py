"""What the first release stored opens in this one, with the same answers and the same words told.

Only commands, addresses and pages are used, so that the code and the schema are free to change. All data are
simulated; `one/make.py` tells what they hold. The sites run on the database that DATABASE_URL names.
"""

import gzip
import hashlib
import json
import re
import time
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from benchmarks.site import command, running, site_environment
from tests.releases import visitors
from tests.releases.visitors import Browser, find_links, read_page

FIXTURES = Path(__file__).parent / "one"
# Exports are rounded to three places or more, and another machine may round the last one the other way.
TOLERANCE = 1.5e-3
SECONDS_FOR_A_FIT = 120
CONFIDENCE = re.compile(r"About (\d+) in 100")


def read_fixture(name):
    return gzip.decompress((FIXTURES / f"{name}.gz").read_bytes())


EXPECTED = json.loads(read_fixture("expected.json"))
QUESTIONNAIRES, ROUNDS = EXPECTED["questionnaires"], EXPECTED["rounds"]
NAMED_LIST, ANONYMOUS_LIST = ROUNDS["Named, class list"], ROUNDS["Anonymous, class list"]


def migrate_database(folder):
    (folder / "secret-key").write_text(visitors.SECRET_KEY)
    if url := site_environment(folder)["DATABASE_URL"]:
        with psycopg.connect(url) as connection:
            connection.execute(read_fixture("site.postgres.sql"))
    else:
        (folder / "eduform.sqlite3").write_bytes(read_fixture("site.sqlite3"))
    command(folder, "migrate", "--no-input")


def restore_backup(folder):
    (folder / "site.backup").write_bytes(read_fixture("site.backup"))
    command(folder, "restore", folder / "site.backup")


@dataclass(frozen=True)
class OpenedSite:
    """What tests change is read before any of them runs, so that their order does not matter."""

    address: str
    owner: Browser
    exports: dict
    student_pages: dict
    class_lists: dict


@pytest.fixture(scope="module", params=[migrate_database, restore_backup], ids=["migrated", "restored"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release-one")
    request.param(folder)
    with running(folder, "serve") as server:
        owner = visitors.sign_in(Browser(server.address), "owner")
        listed = (NAMED_LIST["address"], ANONYMOUS_LIST["address"])
        yield OpenedSite(
            address=server.address,
            owner=owner,
            exports={address: visitors.read_table(owner, address) for address in EXPECTED["exports"]},
            student_pages={address: visitors.read_student_pages(owner, address) for address in EXPECTED["students"]},
            class_lists={address: read_page(owner, f"{address}class-list/").text for address in listed},
        )


def is_model_id(column):
    return column == "model" or column.endswith("__model")


def comparable(column, cell):
    """Models may be renumbered."""
    if is_model_id(column):
        return bool(cell)
    return float(cell) if re.fullmatch(r"-?\d+(\.\d+)?(e-\d+)?", cell) else cell


def is_kept(column, row, address):
    """What rests on predictions now allows for the class. The release named no model for a quiz's events."""
    *prefix, name = column.split("__")
    if name in ("score", "score_se"):
        return not float(row["__".join([*prefix, "score_se"])] or 0)
    if name == "mastery":
        return row[f"{prefix[0]}__ending"] == "all_asked"
    return name not in ("predicted", "chance") and (row[column] or not (is_model_id(column) and "events" in address))


def assert_same_table(found, expected, address):
    """Later releases may add columns."""
    assert len(found) == len(expected), address
    for number, (found_row, expected_row) in enumerate(zip(found, expected, strict=True), 1):
        columns = [column for column in expected_row if is_kept(column, expected_row, address)]
        now = {column: comparable(column, found_row[column]) for column in columns}
        then = {column: comparable(column, expected_row[column]) for column in columns}
        assert now == pytest.approx(then, abs=TOLERANCE), f"{address}, row {number}"


def assert_says_in_order(page, phrases):
    """Later releases may say more between them."""
    rest = page.text
    for phrase in phrases:
        assert phrase in rest
        rest = rest.partition(phrase)[2]


def assert_ends_as_recorded(student, recorded):
    assert visitors.finish(student, recorded["answers"]) == recorded["pages"]
    assert_says_in_order(student.page, [phrase for phrase in recorded["told"] if not CONFIDENCE.match(phrase)])
    # The release rounded this one to the nearest, and its bars down. Now both are rounded down.
    then, now = (list(map(int, CONFIDENCE.findall(text))) for text in (" ".join(recorded["told"]), student.page.text))
    assert now == pytest.approx(then, abs=1)


def assert_image_is_served(client):
    response = client.get(EXPECTED["image"]["address"])
    assert (response.status_code, response["Content-Type"]) == (200, "image/webp")
    assert hashlib.sha256(response.content).hexdigest() == EXPECTED["image"]["sha256"]


def test_exports_are_the_same(site):
    for address, expected in EXPECTED["exports"].items():
        assert_same_table(site.exports[address], expected, address)


def test_the_teacher_sees_each_named_students_profiles_and_score(site):
    for address, students in EXPECTED["students"].items():
        assert site.student_pages[address].keys() == students.keys()
        for name, verdicts in students.items():
            assert_says_in_order(site.student_pages[address][name], verdicts)


def test_the_image_is_served(site):
    assert_image_is_served(Browser(site.address))


@pytest.mark.parametrize(("username", "editing_status"), [("reader", 403), ("editor", 200)])
def test_colleagues_keep_their_access(site, username, editing_status):
    colleague, study = visitors.sign_in(Browser(site.address), username), QUESTIONNAIRES["study"]
    expected = {
        study: 200,
        f"{NAMED_LIST['address']}wide.csv": 200,
        f"{study}edit/": editing_status,
        f"{study}share/": 403,
        QUESTIONNAIRES["course"]: 404,
    }
    assert {address: colleague.get(address).status_code for address in expected} == expected


def test_a_named_class_list_shows_who_has_finished(site):
    waiting, _, done = site.class_lists[NAMED_LIST["address"]].partition("Finished (1)")
    assert "Hana Started Started" in waiting
    assert f"Ivo Absent {NAMED_LIST['codes']['Ivo Absent']}" in waiting
    assert "Gus Finished" in done


def test_an_anonymous_class_list_shows_who_has_used_their_code(site):
    waiting, _, done = site.class_lists[ANONYMOUS_LIST["address"]].partition("Finished (6)")
    assert re.findall(r"Pupil (\d)", waiting) == ["7"]
    assert re.findall(r"Pupil (\d)", done) == ["1", "2", "3", "4", "5", "6"]


def test_a_round_that_was_closed_for_good_stays_closed(site):
    assert Browser(site.address).get(ANONYMOUS_LIST["student_path"]).status_code == 403


def test_an_unused_code_starts_an_attempt_with_the_models_in_use(site):
    student = visitors.enter(Browser(site.address), NAMED_LIST["student_path"], code=NAMED_LIST["codes"]["Ivo Absent"])
    assert_ends_as_recorded(student, EXPECTED["newcomer"])


def test_a_used_code_opens_nothing(site):
    code = NAMED_LIST["codes"]["Hana Started"]
    student = visitors.enter(Browser(site.address), NAMED_LIST["student_path"], code=code)
    assert "This code has been used" in student.page.text


@pytest.mark.parametrize("situation", EXPECTED["under_way"])
def test_an_attempt_under_way_goes_on_from_its_pending_page(site, situation):
    recorded = EXPECTED["under_way"][situation]
    assert_ends_as_recorded(visitors.resume(Browser(site.address), recorded["address"]), recorded)


@pytest.mark.parametrize("name", ["study", "course"])
def test_a_questionnaires_models_open(site, name):
    links = find_links(read_page(site.owner, QUESTIONNAIRES[name]), "/models/", "/quizzes/")
    assert len(links) >= 3
    assert {link: site.owner.get(link).status_code for link in links} == dict.fromkeys(links, 200)


def test_every_rounds_tabs_open(site):
    for address in (round_["address"] for round_ in ROUNDS.values()):
        links = find_links(read_page(site.owner, address), address)
        assert f"{address}downloads/" in links
        assert {link: site.owner.get(link).status_code for link in links} == dict.fromkeys(links, 200)


def test_the_queued_fit_gets_done(site):
    deadline = time.monotonic() + SECONDS_FOR_A_FIT
    while not (links := find_links(read_page(site.owner, QUESTIONNAIRES["ticket"]), "/models/")):
        assert time.monotonic() < deadline, "The worker did not finish the fit."
        time.sleep(0.5)
    assert {link: site.owner.get(link).status_code for link in links} == dict.fromkeys(links, 200)


@pytest.mark.parametrize("name", EXPECTED["replays"])
def test_a_model_file_replays_the_same(tmp_path, name):
    model, expected = tmp_path / "model.json", EXPECTED["replays"][name]
    model.write_bytes(read_fixture(f"{name}.json"))
    found = json.loads(command(tmp_path, "replay", model, FIXTURES / f"{name}-simulated.csv", "--json"))
    assert {key: found.get(key) for key in expected} == pytest.approx(expected, abs=TOLERANCE)


def test_the_questionnaire_file_asks_and_tells_the_same(owner):
    file = SimpleUploadedFile("questionnaire.json", read_fixture("questionnaire.json"))
    questionnaire = visitors.submit(owner, "/questionnaires/upload/", {"file": file})
    round_ = visitors.open_round(owner, questionnaire, "Uploaded")
    student = visitors.enter(Client(), visitors.find_student_path(owner, round_), name="Pia Elsewhere")
    assert_ends_as_recorded(student, EXPECTED["questionnaire_file"])
    assert_image_is_served(Client())
