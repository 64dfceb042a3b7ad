"""A study-skills coordinator's year with simulated students: twelve courses, two languages, autumn and spring."""

import csv
import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
import requests
from playwright.sync_api import expect

from benchmarks.ports import find_free_port
from benchmarks.site import command, running, shell
from tests import factories
from tests.browser.steps import PHONE, check_page, choose, follow, sign_in
from tests.smtp import running_smtp
from tests.student import Student

SEED = """
from tests import courses
for name in ["coordinator", *(f"teacher{number}" for number in range(1, 13))]:
    User.objects.create_user(name, f"{name}@staff.example", None if name[-1] in "3456789" else "correct horse")
courses.make_questionnaire(User.objects.get(username="coordinator"))
"""
A_DAY_LATER = "from tests.questionnaires.mailing.office import let_pass; let_pass(days=1)"
COURSES, CLASS_SIZE = "ABCDEFGHIJKL", 6
STUDENTS = [f"{course}{number:03}" for course in COURSES for number in range(CLASS_SIZE)]
MOVER, NEWCOMER = "B001", "A999"  # In spring, both are in course A.


def write_roster(students, moves=None):
    rows = [["Name", "Student number", "E-mail", "Course", "Language"]]
    for each in students:
        course, language = (moves or {}).get(each, each[0]), "suomi" if int(each[1:]) % 3 == 0 else "English"
        rows.append([f"Student {each}", each, f"{each}@school.example", f"Course {course}", language])
    return as_file(rows, delimiter=";")


def as_file(rows, **dialect):
    return {"name": "file.csv", "mimeType": "text/csv", "buffer": factories.to_csv(rows, **dialect).encode()}


def read_download(page, control):
    with page.expect_download() as download:
        control.click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"), newline="")))


class Network:
    """What a `Student` needs of a client, over HTTP."""

    def __init__(self, site):
        self.root = site.address

    def get(self, address):
        return requests.get(self.root + address.removeprefix(self.root), allow_redirects=False, timeout=60)

    def post(self, address, data):
        return requests.post(self.root + address.removeprefix(self.root), data, allow_redirects=False, timeout=60)


def answer(site, link, rng, *, habits):
    """`habits` are the chances of Never, Sometimes and Always."""
    student = Student(client=Network(site))
    student.post(link, student.get(link).fields)
    student.finish(lambda code: "Because" if code == "why" else str(rng.choice([1, 2, 3], p=habits)))


@pytest.fixture
def school(tmp_path):
    folder = tmp_path / "site"
    command(folder, "migrate")
    shell(folder, SEED)
    port = find_free_port()
    with (
        running_smtp(tmp_path) as smtp,
        running(folder, "serve", port=port, **smtp.environment(f"http://127.0.0.1:{port}")) as site,
    ):
        yield SimpleNamespace(address=site.address, home=f"{site.address}/questionnaires/1/", folder=folder, smtp=smtp)


def arrive(page, school, username):
    sign_in(page, SimpleNamespace(address=school.address, username=username, password="correct horse"))
    follow(page, "Study habits")
    return page


def translate(page, school):
    page.goto(f"{school.home}languages/")
    page.get_by_label("Another language").select_option("fi")
    follow(page, "Add the language", "button")
    follow(page, "Use a spreadsheet")
    rows = read_download(page, page.get_by_role("link", name="CSV"))
    translated = [[*row[:3], f"fi: {row[2]}", *row[4:]] for row in (list(each.values()) for each in rows)]
    page.get_by_label("The translated sheet").set_input_files(as_file([list(rows[0]), *translated]))
    follow(page, "Upload the sheet", "button")
    page.goto(school.home)
    follow(page, "Publish")
    follow(page, "Publish", "button")


def import_roster(page, school, file):
    page.goto(school.home)
    follow(page, "Roster")
    follow(page, "Import a list")
    page.get_by_label("Or choose a file").set_input_files(file)
    follow(page, "Read the list", "button")
    follow(page, "Save to the roster", "button")
    return page.get_by_role("status").inner_text()


def share(page, school):
    page.goto(school.home)
    follow(page, "Colleagues")
    page.get_by_text("Give many colleagues their groups at once").click()
    lines = [f"teacher{number}@staff.example, Course {course}" for number, course in enumerate(COURSES, 1)]
    page.get_by_label("Colleagues and their groups").fill("\n".join(lines))
    follow(page, "Share with them all", "button")
    follow(page, "Yes, share it", "button")


def open_round(page, school, name):
    page.goto(school.home)
    follow(page, "Open a round")
    page.get_by_label("Name of the round").fill(name)
    page.get_by_label("Named:").check()
    page.get_by_label("Everyone on the roster").check()
    follow(page, "Open the round", "button")
    follow(page, "Links and mail")


def answer_on_a_phone(page, link):
    page.goto(link)
    expect(page.get_by_role("heading", name="fi: Study habits")).to_be_visible()
    follow(page, "Aloita", "button")
    while page.locator("[name=revision]").count():
        revision = page.locator("[name=revision]").input_value()
        choose(page, lambda _code: "1")
        page.locator("button.large[name=action]").first.click()
        expect(page.locator(f"[name=revision][value='{revision}']")).to_have_count(0)
    expect(page.get_by_text("fi: Steady and slow.")).to_be_visible()
    check_page(page)


def run_autumn(page, phone, school, rng):
    open_round(page, school, "Autumn")
    follow(page, "Invite them")
    follow(page, f"Send to {len(STUDENTS)} people", "button")
    school.smtp.wait_for(len(STUDENTS), seconds=60 + len(STUDENTS))
    letters = {message.recipient[:4].upper(): message for message in school.smtp.messages}
    assert [letters[each]["Subject"] for each in ("A000", "A001")] == [
        "Vastaa kyselyyn: fi: Study habits",
        "Please answer: Study habits",
    ]
    answer_on_a_phone(phone, letters["A000"].link)
    late = STUDENTS[-3:]
    for each in STUDENTS[1:-3]:
        answer(school, letters[each].link, rng, habits=[0.65, 0.25, 0.1])

    shell(school.folder, A_DAY_LATER)
    page.reload()
    follow(page, "Remind them")
    follow(page, "Send to 3 people", "button")
    school.smtp.wait_for(len(STUDENTS) + 3)
    reminders = school.smtp.messages[len(STUDENTS) :]
    assert sorted(message.recipient[:4].upper() for message in reminders) == late
    for message in reminders:
        answer(school, message.link, rng, habits=[0.65, 0.25, 0.1])
    follow(page, "Results")
    expect(page.locator("main")).to_contain_text(f"{len(STUDENTS)} of {len(STUDENTS)}")
    follow(page, "Close the round", "button")


def run_spring(page, school, rng):
    """Everyone's habits have risen, and the last course has dropped out."""
    saved = import_roster(page, school, write_roster([*STUDENTS, NEWCOMER], {MOVER: "A"}))
    assert "Added: 1. Changed: 1." in saved
    open_round(page, school, "Spring")
    links = read_download(page, page.get_by_role("button", name="CSV"))
    assert len(links) == len(STUDENTS) + 1
    for row in (row for row in links if row["group"] != "Course L"):
        answer(school, row["link"], rng, habits=[0.1, 0.25, 0.65])
    follow(page, "Compare")
    page.locator("select[name=by]").select_option(label="By group")
    follow(page, "Compare", "button")
    expect(page.get_by_role("rowheader", name="Course K").first).to_be_visible()


def read_change(page, school):
    page.goto(school.home)
    follow(page, "Change")
    findings = page.locator(".findings")
    expect(findings).to_contain_text(f"{len(STUDENTS) - CLASS_SIZE} students finished both")
    expect(findings).to_contain_text(re.compile("Plan rose.*moved to another profile", re.DOTALL))
    page.get_by_label("Pseudonyms only").check()
    rows = read_download(page, page.get_by_role("button", name="CSV"))
    assert len({row["pseudonym"] for row in rows}) == len(STUDENTS) + 1
    assert not re.search(r"[A-L]\d{3}", str(rows))
    assert sum(row["r1__status"] == row["r2__status"] == "finished" for row in rows) == len(STUDENTS) - CLASS_SIZE


def read_everything(page, school):
    """Every page and CSV file that links lead to."""
    texts, waiting = {}, ["/"]
    while waiting:
        address = waiting.pop()
        is_left_out = address.startswith(("/manual/", "/static/")) or re.search(r"\.(xlsx|sav)", address)
        if address not in texts and not is_left_out:
            response = page.request.get(school.address + address)
            assert response.ok, address
            texts[address] = response.body().decode(errors="replace")
            waiting += re.findall(r'(?:href|formaction)="(/[^"#?]*)', texts[address])
    return "".join(texts.values())


def test_the_coordinators_year(school, new_page):
    rng, page = np.random.default_rng(0), arrive(new_page(), school, "coordinator")
    translate(page, school)
    assert f"Added: {len(STUDENTS)}." in import_roster(page, school, write_roster(STUDENTS))
    share(page, school)
    run_autumn(page, new_page(viewport=PHONE), school, rng)
    run_spring(page, school, rng)
    read_change(page, school)

    teacher = arrive(new_page(viewport=PHONE), school, "teacher1")
    follow(teacher, "Change")
    expect(teacher.locator(".findings")).to_contain_text(f"{CLASS_SIZE} students finished both")
    seen = read_everything(teacher, school)
    assert set(re.findall(r"Student ([A-L]\d{3})", seen)) == {*STUDENTS[:CLASS_SIZE], MOVER, NEWCOMER}
    assert set(re.findall(r"Course ([A-L])\b", seen)) == {"A"}

    page.goto(school.home)
    follow(page, "Roster")
    follow(page, "Student A000")
    follow(page, "Erase their data")
    follow(page, "Erase their data", "button")
    assert "A000" not in read_everything(teacher, school)
