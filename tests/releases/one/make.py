"""Freezes the first release: writes a site of simulated data, its files, and what the release says of them.

It runs only on the code of commit 11a7b18, with `tests/releases` copied in, and needs PostgreSQL's programs:

    python -m tests.releases.one.make

It is kept as the record of how the fixtures were made. Never make them again to get a later release to pass.
"""

import base64
import csv
import gzip
import hashlib
import io
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import django
import numpy as np
from django.contrib.auth import get_user_model
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.core.signals import request_started
from django.db import connections
from django.test import Client
from PIL import Image

from benchmarks.postgres import find_programs, running_postgres
from benchmarks.site import command, running
from tests.releases import visitors
from tests.releases.visitors import Browser, find_links, read_page, submit

RELEASE = "11a7b18"
HERE = Path(__file__).parent
RNG = np.random.default_rng(1)
TEXT = "Simulated text, with “quotes”, ä and 100%.\nA second line."


def write_gzipped(name, content):
    (HERE / name).write_bytes(gzip.compress(content, mtime=0))


# The questionnaires


def draw_image():
    content = io.BytesIO()
    Image.linear_gradient("L").resize((48, 32)).save(content, "WEBP")
    return content.getvalue()


IMAGE = draw_image()
DIGEST = hashlib.sha256(IMAGE).hexdigest()[:32]


def options(*labels):
    return [{"code": str(number), "label": label} for number, label in enumerate(labels, 1)]


def survey_part(code, count):
    scale = options("Never", "Sometimes", "Always")
    questions = [{"code": f"{code}{n}", "text": f"Statement {n} on {code}", "options": scale} for n in range(count)]
    return {"code": code, "title": code.title(), "questions": questions}


def quiz_part(code, count):
    """The right option is always the second."""
    shared = {"kind": "choice", "options": options("One", "Two", "Three"), "key": "2"}
    questions = [
        {"code": f"{code}{n}", "text": f"Task {n}", "skills": ["Adding" if n < count / 2 else "Carrying"]} | shared
        for n in range(count)
    ]
    return {"code": code, "title": code.title(), "questions": questions}


def study_parts():
    habits, motives = survey_part("habits", 12), survey_part("motives", 8)
    for number, question in enumerate(habits["questions"]):
        question["subscale"] = "Planning" if number % 2 else "Focus"
    habits["questions"][1]["reversed"] = True
    habits["questions"][2]["may_not_apply"] = True
    habits["questions"][3] |= {"image": DIGEST, "image_alt": "A grey gradient", "always_ask": True}
    years = options("First", "Later")
    motives["questions"] += [
        {"code": "year", "text": "Year of study", "kind": "choice", "options": years, "background": True},
        {"code": "wishes", "text": "Anything else?", "kind": "text"},
    ]
    return [habits, motives, quiz_part("sums", 12)]


STUDY = study_parts()
# What students answer once the second version has added a question.
REVISED = [*STUDY, {"questions": [{"code": "q1", "kind": "text"}]}]
COURSE = [survey_part("style", 4), survey_part("pace", 8), quiz_part("terms", 6)]
TICKET = [survey_part("today", 5)]


# Simulated respondents


def simulate_answers(parts, leaning=None):
    """One respondent's answer to every question. Their `leaning` is 0 for low answers and 1 for high ones."""
    answers = {}
    for part in parts:
        is_high = RNG.random() < 0.4 if leaning is None else leaning
        shares = [0.15, 0.3, 0.55] if is_high else [0.55, 0.3, 0.15]
        ability = RNG.normal()
        difficulties = np.linspace(-1.5, 1.5, len(part["questions"]))
        for question, difficulty in zip(part["questions"], difficulties, strict=True):
            answers[question["code"]] = simulate_answer(question, shares, ability - difficulty)
    return answers


def simulate_answer(question, shares, advantage):
    if question.get("kind") == "text":
        # Equal texts are exported in whatever order the database has them.
        return f"{TEXT} {RNG.integers(10**6)}"
    if question.get("background"):
        return str(RNG.choice(["1", "2"], p=[0.9, 0.1]))
    if question.get("key"):
        return "2" if RNG.logistic() < 2.5 * advantage else str(RNG.choice(["1", "3"]))
    return str(RNG.choice(["1", "2", "3"], p=shares[::-1] if question.get("reversed") else shares))


def simulate_rows(parts, count):
    rows = [simulate_answers(parts) for _ in range(count)]
    return [{code: answer for code, answer in row.items() if not answer.startswith(TEXT)} for row in rows]


def simulate_marks(count):
    return [{code: int(answer == "2") for code, answer in row.items()} for row in simulate_rows(STUDY[2:], count)]


def to_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


# The site, in this process


class Clock(datetime):
    """Long past, so that the tests meet the same aged site on every day, and pages take plausible times."""

    moment = datetime(2025, 1, 13, 9, tzinfo=UTC)

    @classmethod
    def now(cls, tz=None):
        return cls.moment

    @classmethod
    def tick(cls, **signal):
        cls.moment += timedelta(seconds=RNG.uniform(2, 9))


@contextmanager
def repeatable_site(folder):
    os.environ.update(EDUFORM_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="eduform.settings")
    folder.mkdir()
    (folder / "secret-key").write_text(visitors.SECRET_KEY)
    django.setup()
    request_started.connect(Clock.tick)
    wall_time = SimpleNamespace(time=lambda: Clock.moment.timestamp())
    with (
        patch("django.utils.timezone.datetime", Clock),
        patch("questionnaires.answering.forms.time", wall_time),
        patch("questionnaires.answering.pages.time", wall_time),
        patch("secrets.choice", random.Random(1).choice),
    ):
        call_command("migrate", verbosity=0)
        call_command("collectstatic", interactive=False, verbosity=0)
        yield
    connections.close_all()


def new_client():
    return Client(SERVER_NAME="localhost")


def run_jobs():
    call_command("db_worker", batch=True, reload=False, startup_delay=False, verbosity=0)


def upload_questionnaire(owner, title, parts):
    content = {"format": "eduform-questionnaire", "format_version": 1}
    content["questionnaire"] = {"title": title, "introduction": "All answers here are **simulated**.", "parts": parts}
    if parts is STUDY:
        content["images"] = {DIGEST: base64.b64encode(IMAGE).decode()}
    file = SimpleUploadedFile("questions.json", json.dumps(content).encode())
    return submit(owner, "/questionnaires/upload/", {"file": file})


def import_sample(owner, questionnaire, rows, *, marked_simulated=False):
    """Unmarked rows stand in for a school's real ones, which the site treats differently."""
    file = SimpleUploadedFile("simulated.csv", to_csv(rows))
    preview = submit(owner, f"{questionnaire}import/", {"file": file})
    submit(owner, preview, {"confirm": "", "simulated": "on" if marked_simulated else ""})


def start_fit(owner, questionnaire, **choices):
    return owner.post(f"{questionnaire}fit/", choices)["Location"]


def find_models(owner, questionnaire):
    """The addresses of the profile models and quiz models, in the order of their parts."""
    links = find_links(read_page(owner, questionnaire), "/models/", "/quizzes/")
    return [address for address in links if "dry-run" not in address]


def profile_words(*names):
    words = {f"name{index}": name for index, name in enumerate(names)}
    return words | {f"explanation{index}": f"What a *{name}* is told." for index, name in enumerate(names)}


class Group:
    """A round, and the simulated students who answer it."""

    def __init__(self, owner, questionnaire, parts, name, **settings):
        self.parts, self.name, self.is_named = parts, name, settings.get("named") != "False"
        self.address = visitors.open_round(owner, questionnaire, name, **settings)
        self.path = visitors.find_student_path(owner, self.address)
        self.codes, self.under_way = {}, {}
        if "names" in settings:
            sheet = read_page(owner, f"{self.address}codes/").html
            self.codes = dict(re.findall(r"<strong>(.*?)</strong>.*?<code>(.*?)</code>", sheet))

    def enter(self, name="", leaning=None):
        entry = {"name": name, "code": self.codes.get(name, ""), "consent": "on", "nonce": RNG.bytes(16).hex()}
        student = visitors.enter(new_client(), self.path, **entry)
        student.answers = simulate_answers(self.parts, leaning)
        return student

    def finish(self, name="", leaning=None):
        student = self.enter(name, leaning)
        visitors.finish(student, student.answers)

    def leave_unfinished(self, situation, student):
        address = re.match(r"/a/\w+/", student.page.address)[0]
        self.under_way[situation] = {"address": address, "answers": student.answers}


def answer_page(student, action="next", comments=None):
    student.send(action, student.answers.get, comments)


def answer_until(student, part):
    while not any(code.startswith(part) for code in student.page.questions):
        answer_page(student, "leave" if student.page.is_offer else "next")


def answer_restlessly(student):
    """Comments, looks at the profile, changes an answer, skips one, and goes on after every stop."""
    first = student.page.questions[0]
    student.send(choose="2", comments={first: "=A simulated comment"})
    answer_page(student, "look")
    student.send("previous")
    student.send(choose={first: "3"})
    student.answer_until_offer(student.answers.get)
    student.send("next")
    student.answers |= {student.page.questions[0]: "", "habits2": "n/a"}
    student.finish(student.answers.get, go_on=True)


def make_study(owner):
    study = upload_questionnaire(owner, "Simulated study survey", STUDY)
    for role in ("reader", "editor"):
        submit(owner, f"{study}share/", {"username": role, "role": role})
    rows = simulate_rows(STUDY, 260)
    rows[0]["habits0"] = ""
    import_sample(owner, study, rows)
    start_fit(owner, study, profiles=2)
    run_jobs()
    habits, motives, sums = find_models(owner, study)
    submit(owner, habits, profile_words("Drifter", "Planner"))
    submit(owner, motives, profile_words("Doubter", "Seeker"))

    linked = Group(owner, study, STUDY, "Named, open link", consent="I agree to be *simulated*.")
    answer_under_first_models(linked)
    submit(owner, f"{habits}dry-run/", {"threshold": 90, "confidence": "calibrated"})
    run_jobs()
    submit(owner, sums, {"precision": 2, "variety": 1})
    run_jobs()
    answer_under_second_models(linked)

    start_fit(owner, study, part="motives", profiles=2, with_attempts="on")
    run_jobs()
    assert "A newer search is not in use yet" in read_page(owner, study).text
    submit(owner, f"{study}edit/parts/motives/add/", {"statements": "Added later", "answer": "text"})
    submit(owner, f"{study}publish/", {})
    return study, [linked, *make_later_rounds(owner, study)]


def answer_under_first_models(group):
    group.finish("Aino Stopper", leaning=0)
    answer_restlessly(group.enter("Björn Restless", leaning=1))

    student = group.enter("Cara Midway", leaning=1)
    student.send(choose="2")
    assert student.page.questions == ["habits8", "habits7"]
    # These put her between the two thresholds, so her next page shows which model she is pinned to.
    student.answers |= {"habits8": "3", "habits7": "2"}
    group.leave_unfinished("in a survey part", student)

    student = group.enter("Dev Quizzing")
    answer_until(student, "sums")
    answer_page(student)
    group.leave_unfinished("in a quiz", student)


def answer_under_second_models(group):
    group.finish("Eli Stopper", leaning=1)
    student = group.enter("Fay Offered", leaning=0)
    assert student.answer_until_offer(student.answers.get).is_offer
    group.leave_unfinished("at the offer to stop", student)


def make_later_rounds(owner, study):
    names = "Gus Finished\nHana Started\nIvo Absent"
    listed = Group(owner, study, REVISED, "Named, class list", access="codes", names=names)
    listed.finish("Gus Finished")
    student = listed.enter("Hana Started")
    answer_page(student)
    listed.leave_unfinished("on a class list", student)

    anonymous = Group(owner, study, REVISED, "Anonymous, open link", named="False", group_size=10)
    answer_restlessly(anonymous.enter())
    for _ in range(6):
        anonymous.finish()

    names = [f"Pupil {number}" for number in range(1, 8)]
    settings = {"named": "False", "access": "codes", "names": "\n".join(names)}
    sealed = Group(owner, study, REVISED, "Anonymous, class list", **settings)
    for name in names[:6]:
        sealed.finish(name)
    submit(owner, f"{sealed.address}seal/", {"confirmed": ""})

    practice = Group(owner, study, REVISED, "Practice", practice="on")
    student = practice.enter("Jo Practising")
    answer_until(student, "sums")
    for action in ("next", "next", "leave"):
        answer_page(student, action)
    student.finish(student.answers.get)

    in_full = Group(owner, study, REVISED, "In full", full_form_percent=100, show_profile="after")
    in_full.finish("Kai Thorough", leaning=0)
    in_full.finish("Lea Thorough", leaning=1)
    return [listed, anonymous, sealed, practice, in_full]


def make_course(owner):
    course = upload_questionnaire(owner, "Simulated course check", COURSE)
    rows = simulate_rows(COURSE[1:], 40) + simulate_rows(COURSE[1:2], 160)
    import_sample(owner, course, rows, marked_simulated=True)
    start_fit(owner, course, profiles=2)
    run_jobs()
    submit(owner, find_models(owner, course)[0], profile_words("Walker", "Runner"))
    typical = {f"typical{index}-style{n}": answer for index, answer in enumerate("13") for n in range(4)}
    submit(owner, f"{course}theory/style/", {"count": 2} | profile_words("Listener", "Talker") | typical)

    group = Group(owner, course, COURSE, "Theory and a young quiz")
    group.finish("Mo Low", leaning=0)
    group.finish("Nia High", leaning=1)
    student = group.enter("Oz Unshortened")
    answer_until(student, "terms")
    group.leave_unfinished("in a quiz that cannot stop early", student)
    return course, group


def make_ticket(owner):
    """Its first fit fails for want of responses, and its second stays queued."""
    ticket = upload_questionnaire(owner, "Simulated exit ticket", TICKET)
    failed = start_fit(owner, ticket)
    run_jobs()
    assert "There are no responses" in read_page(owner, failed).text
    import_sample(owner, ticket, simulate_rows(TICKET, 40))
    start_fit(owner, ticket)
    return ticket


def make_site():
    """Returns the rounds, and the addresses that the tests start from."""
    get_user_model().objects.create_superuser("owner", password=visitors.PASSWORD)
    for name in ("reader", "editor"):
        get_user_model().objects.create_user(name, password=visitors.PASSWORD)
    owner = visitors.sign_in(new_client(), "owner")
    study, groups = make_study(owner)
    course, group = make_course(owner)
    write_gzipped("questionnaire.json.gz", owner.get(f"{study}file/?models").content)
    return [*groups, group], {"study": study, "course": course, "ticket": make_ticket(owner)}


# What the release says


def record_ending(student, answers):
    pages = visitors.finish(student, answers)
    cards = "".join(re.findall(r"<section.*?</section>", student.page.html, re.DOTALL))
    lines = re.findall(r"<(h2|p|tr)\b[^>]*>(.*?)</\1>", cards, re.DOTALL)
    return {"answers": answers, "pages": pages, "told": [visitors.strip_tags(html) for _, html in lines]}


def record_verdicts(page):
    """Each part's profile or score."""
    found = re.findall(r'<p class="lead">(.*?)</p>|<dd>(.*?)</dd>', page.html)
    return [visitors.strip_tags(profile or score) for profile, score in found]


def record_stored(owner, groups):
    tables = ("wide.csv", "wide.csv?labels", "long.csv", "events.csv", "comments.csv")
    downloads = [group.address + table for group in groups for table in tables]
    downloads += ["/samples/1/wide.csv", "/samples/2/wide.csv"]
    students = {
        group.address: {
            name: record_verdicts(page) for name, page in visitors.read_student_pages(owner, group.address).items()
        }
        for group in groups
        if group.is_named
    }
    return {"exports": {address: visitors.read_table(owner, address) for address in downloads}, "students": students}


def record_site(folder, groups):
    """On a throwaway copy, since finishing the attempts changes it."""
    with running(folder, "serve", "--no-worker") as site:
        expected = record_stored(visitors.sign_in(Browser(site.address), "owner"), groups)
        expected["under_way"] = {
            situation: attempt
            | record_ending(visitors.resume(Browser(site.address), attempt["address"]), attempt["answers"])
            for group in groups
            for situation, attempt in group.under_way.items()
        }
        listed = next(group for group in groups if group.name == "Named, class list")
        newcomer = visitors.enter(Browser(site.address), listed.path, code=listed.codes["Ivo Absent"])
        expected["newcomer"] = record_ending(newcomer, simulate_answers(REVISED))
    expected["rounds"] = {
        group.name: {"address": group.address, "student_path": group.path, "codes": group.codes} for group in groups
    }
    return expected


def record_questionnaire_file():
    owner = visitors.sign_in(new_client(), "owner")
    file = SimpleUploadedFile("questionnaire.json", gzip.decompress((HERE / "questionnaire.json.gz").read_bytes()))
    round_ = visitors.open_round(owner, submit(owner, "/questionnaires/upload/", {"file": file}), "Uploaded")
    student = visitors.enter(new_client(), visitors.find_student_path(owner, round_), name="Pia Elsewhere")
    return record_ending(student, simulate_answers(REVISED, leaning=1))


def freeze_model(scratch, name, rows, *options):
    """The last rows are kept out of the fit, and replayed."""
    fitted, model, replayed = scratch / "fitted.csv", scratch / "model.json", HERE / f"{name}-simulated.csv"
    fitted.write_bytes(to_csv(rows[:-30]))
    replayed.write_bytes(to_csv(rows[-30:]))
    command(scratch, "fit", fitted, "--out", model, *options)
    write_gzipped(f"{name}.json.gz", model.read_bytes())
    return json.loads(command(scratch, "replay", model, replayed, "--json"))


def freeze_databases(folder, scratch):
    with closing(sqlite3.connect(folder / "eduform.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(scratch / "site.sqlite3")])
    write_gzipped("site.sqlite3.gz", (scratch / "site.sqlite3").read_bytes())
    command(folder, "backup", scratch / "site.backup")
    write_gzipped("site.backup.gz", (scratch / "site.backup").read_bytes())

    with running_postgres() as server:
        command(scratch / "postgres", "restore", scratch / "site.backup", DATABASE_URL=server.url)
        line = [find_programs() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", server.url]
        dump = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout
    # Only psql knows the first, and only PostgreSQL 17 and later the second.
    unportable = (b"\\", b"SET transaction_timeout")
    lines = [line for line in dump.splitlines(keepends=True) if not line.startswith(unportable)]
    write_gzipped("site.postgres.sql.gz", b"".join(lines))


def main(scratch):
    folder = scratch / "site"
    with repeatable_site(folder):
        groups, questionnaires = make_site()
        connections.close_all()
        freeze_databases(folder, scratch)
        expected = record_site(shutil.copytree(folder, scratch / "copy"), groups)
        expected["questionnaire_file"] = record_questionnaire_file()
    expected["questionnaires"] = questionnaires
    expected["image"] = {"address": f"/images/{DIGEST}/", "sha256": hashlib.sha256(IMAGE).hexdigest()}
    expected["replays"] = {
        "model": freeze_model(scratch, "model", simulate_rows(STUDY[:1], 230), "--profiles=1-3"),
        "quiz": freeze_model(scratch, "quiz", simulate_marks(230), "--method=quiz"),
    }
    write_gzipped("expected.json.gz", json.dumps(expected, ensure_ascii=False, indent=1).encode())


if __name__ == "__main__":
    changes = ["git", "diff", "--quiet", RELEASE, "--", ":(top)", ":(top,exclude)tests/releases"]
    if subprocess.run(changes, cwd=HERE, check=False).returncode:
        sys.exit(f"This runs only on the code of commit {RELEASE}.")
    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
