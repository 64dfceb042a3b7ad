"""A real site and its worker, in the frame of an LMS on another site, with third-party cookies blocked."""

import time
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.site import command, running, shell
from tests.browser.chromium import launch
from tests.browser.steps import PHONE, check_page, choose, follow, sign_in
from tests.launching import ADA, BO, TEACHER
from tests.lms import HANG, Person, running_lms

SEED = """
from tests import factories
owner = User.objects.create_superuser("tess", password="tall blue kettle")
factories.open_round(factories.with_questions(owner, *factories.quiz_questions(3)), access="lms")
"""
DESKTOP = {"width": 1100, "height": 800}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, "--test-third-party-cookie-phaseout")


@pytest.fixture
def school(tmp_path):
    command(tmp_path, "migrate", "--verbosity=0")
    shell(tmp_path, SEED)
    with running(tmp_path, "serve") as site, running_lms(site.address) as lms:
        lms.add_course("bio", "Biology", TEACHER, ADA, BO, Person("s3"), Person("s4", "Dee", status="Inactive"))
        yield SimpleNamespace(address=site.address, username="tess", password="tall blue kettle", lms=lms)


def open_frame(page, address, heading):
    page.goto(address)
    return arrive(page, heading)


def arrive(page, heading):
    expect(page.frame_locator("iframe").get_by_role("heading", name=heading)).to_be_visible(timeout=30_000)
    frame = page.frame("tool")
    frame.wait_for_load_state()
    if "127.0.0.1" in frame.url:
        results = Axe().run(frame)
        assert results.violations_count == 0, results.generate_report()
        assert frame.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return frame


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def shows(page, text):
    page.reload()
    return page.get_by_text(text).count() > 0


def check_that_cookies_are_blocked(page, lms):
    probe = lms.address.replace("localhost", "127.0.0.1") + "/probe"
    lms.faults["probe"] = (200, "<p>Probe", {"Set-Cookie": "probe=1; SameSite=None; Secure"})
    page.goto(probe)
    assert page.evaluate("document.cookie") == "probe=1"
    page.goto(lms.frame_url(probe))
    assert page.frame("tool").evaluate("document.cookie") == ""


def register(page, school):
    sign_in(page, school)
    follow(page, "LMS")
    follow(page, "Register by hand")
    page.get_by_text("What to enter in Moodle").click()
    page.get_by_text("What to enter in Canvas").click()
    check_page(page)
    page.go_back()
    follow(page, "Make a registration address", "button")
    address = school.lms.registration_url(page.locator("#secret-link").inner_text())
    open_frame(page, school.lms.frame_url(address), "Register EDUFORM").get_by_role("button").dblclick()
    arrive(page, "EDUFORM is registered").get_by_role("button", name="Close").click()
    expect(page).to_have_title("org.imsglobal.lti.close")


def connect_and_pick(page, lms):
    frame = open_frame(page, lms.page_url(TEACHER, "bio"), "Connect your EDUFORM account")
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Get a code").click()
    tab = opened.value
    check_page(tab)
    expect(tab.get_by_text("If someone sent you here")).to_have_count(0)
    follow(tab, "That is me", "button")
    frame.get_by_label("The code").fill(tab.locator("#connection-code").inner_text())
    frame.get_by_role("button", name="Connect").click()
    arrive(page, "Pick a round").get_by_role("button", name="Pick").click()
    arrive(page, "Feedback: Spring").get_by_role("button", name="Back").click()
    arrive(page, "Pick a round").get_by_role("button", name="Pick").click()
    arrive(page, "Feedback: Spring").get_by_role("button", name="Add to the course").click()
    arrive(page, "Activities added: 1")
    [activity] = lms.activities.values()
    return activity


def finish(frame, option):
    while not frame.get_by_text("Your score").count():
        revision = frame.locator("[name=revision]").input_value()
        choose(frame, lambda _code: option)
        frame.locator("button[value=next].large").click()
        expect(frame.locator(f"[name=revision][value='{revision}']")).to_have_count(0)


def start(page, lms, person, activity):
    frame = open_frame(page, lms.page_url(person, activity), "Feedback")
    frame.get_by_role("button", name="Start", exact=True).click()
    frame.wait_for_url("**/a/**")
    return frame


def test_a_course_from_registration_to_its_gradebook(school, new_page):
    lms, teacher, student = school.lms, new_page(viewport=DESKTOP), new_page(viewport=PHONE)
    check_that_cookies_are_blocked(teacher, lms)
    register(teacher, school)
    teacher.set_viewport_size(PHONE)
    activity = connect_and_pick(teacher, lms)

    begun = start(student, lms, ADA, activity).url
    student.goto(lms.page_url(ADA, activity))
    expect(student.frame_locator("iframe").get_by_role("radio").first).to_be_attached()
    assert student.frame("tool").url == begun
    finish(student.frame("tool"), "2")
    wait_until(lambda: activity.scores)
    assert [activity.gradebook["s1"][name] for name in ("scoreGiven", "scoreMaximum")] == [3, 3]
    assert student.context.cookies() == []

    frame = open_frame(teacher, lms.page_url(TEACHER, activity), "Feedback: Spring")
    frame.get_by_role("button", name="Fetch the roster").click()
    expect(frame.get_by_text("The roster is being fetched")).to_be_visible()
    teacher.goto(f"{school.address}/rounds/1/lms/")
    wait_until(lambda: shows(teacher, "Students in the course: 3. New on the roster: 2."))

    lms.faults["columns"] = (422, {"errors": {"message": "This assignment is still unpublished"}})
    finish(start(student, lms, BO, activity), "1")
    wait_until(lambda: shows(teacher, "still unpublished"))
    check_page(teacher)
    lms.faults["columns"] = HANG
    follow(teacher, "Try again now", "button")
    wait_until(lambda: lms.count("columns") == 3)
    finish(start(student, lms, lms.people["s3"], activity), "2")
    wait_until(lambda: shows(teacher, "is not taking grades"))
    del lms.faults["columns"]
    follow(teacher, "Try again now", "button")
    wait_until(lambda: shows(teacher, "Sent: 3. Waiting: 0. Failed: 0."))
    assert sorted((score["userId"], score["scoreGiven"]) for score in activity.scores) == [
        ("s1", 3),
        ("s2", 0),
        ("s3", 3),
    ]

    lms.deployment = "another-installation-" + "0123456789" * 5
    frame = open_frame(student, lms.page_url(ADA, activity), "This could not be opened")
    expect(frame.get_by_text("is not registered")).to_be_visible()
    teacher.goto(f"{school.address}/lms/")
    check_page(teacher)
    follow(teacher, "Accept it", "button")
