import re

import pytest
from playwright.sync_api import expect

from benchmarks.site import running
from tests.browser.steps import PHONE, check_page

DESKTOP = {"width": 1200, "height": 800}
PASSWORD = "tall blue kettle"


@pytest.fixture
def set_up_link(tmp_path):
    """An empty site, started as an operator would start it."""
    with running(tmp_path / "site", "serve") as site:
        yield site.process.stdout.readline().split()[-1]


def check(page, text):
    """Wait for the page that says `text`, and check it at both widths."""
    expect(page.get_by_role("main").get_by_text(text).first).to_be_visible(timeout=15_000)
    page.wait_for_load_state()
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        check_page(page)


def submit(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)
    page.get_by_role("button", name=button).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_set_up_invite_reset_and_deactivate(set_up_link, new_page, tmp_path):
    head, teacher = new_page(timezone_id="Europe/Helsinki"), new_page(timezone_id="Asia/Kolkata")
    referrers = []
    for page in (head, teacher):
        page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))

    head.goto(set_up_link)
    check(head, "Set up EDUFORM")
    expect(head.get_by_label("Time zone")).to_have_value("Europe/Helsinki")
    head.get_by_label("Time zone").select_option("Europe/Paris")
    submit(head, "Make my account", username="Head", password1=PASSWORD, password2="another")
    check(head, "There is a problem")
    expect(head.get_by_label("Time zone")).to_have_value("Europe/Paris")
    submit(head, "Make my account", password1=PASSWORD, password2=PASSWORD)
    check(head, "Your account is ready")
    teacher.goto(set_up_link)
    check(teacher, "This link no longer works")

    follow(head, "Invite someone")
    submit(head, "Make the link", email="aino@school")
    check(head, "There is a problem")
    submit(head, "Make the link", email="aino.with.a.rather.long.address@teachers.example.edu")
    check(head, "The invitation is ready")
    invitation = head.locator("#secret-link").inner_text()
    follow(head, "People")
    follow(head, "Invite someone")
    head.get_by_label("Make them an administrator").check()
    submit(head, "Make the link")
    expect(head.locator("#secret-link")).to_be_visible()

    teacher.goto(invitation)
    check(teacher, "Head has invited you")
    expect(teacher.get_by_label("Time zone")).to_have_value(re.compile("Asia/(Kolkata|Calcutta)"))
    submit(teacher, "Make my account", username="aino", password1=PASSWORD, password2=PASSWORD)
    follow(teacher, "Account")
    submit(teacher, "Save", email="aino@school")
    check(teacher, "There is a problem")
    submit(teacher, "Save", first_name="Aino", email="aino.with.a.rather.long.address@teachers.example.edu")
    check(teacher, "Your account is saved")
    follow(teacher, "Change your password")
    new = dict.fromkeys(("new_password1", "new_password2"), "short red ladder")
    submit(teacher, "Change the password", old_password="wrong", **new)
    check(teacher, "There is a problem")
    submit(teacher, "Change the password", old_password=PASSWORD, **new)
    expect(teacher.get_by_text("Your password is changed")).to_be_visible()
    submit(teacher, "Sign out")
    submit(teacher, "Sign in", username="AINO", password=PASSWORD)
    check(teacher, "There is a problem")
    follow(teacher, "Forgot your password?")
    check(teacher, "Ask an administrator")

    follow(head, "People")
    check(head, "Invitation 3")
    submit(head, "Withdraw")
    submit(head, "Password link for aino")
    check(head, "The password link is ready")
    reset = head.locator("#secret-link").inner_text()
    teacher.goto(reset)
    check(teacher, "Choose a new password")
    submit(teacher, "Save it and sign in", new_password1="password", new_password2="password")
    check(teacher, "There is a problem")
    submit(teacher, "Save it and sign in", new_password1=PASSWORD, new_password2=PASSWORD)
    expect(teacher.get_by_text("Your password is changed")).to_be_visible()

    follow(head, "People")
    submit(head, "Deactivate aino")
    check(head, "aino can no longer sign in")
    teacher.reload()
    expect(teacher.get_by_role("heading", name="Sign in")).to_be_visible()

    log = (tmp_path / "site" / "log").read_text()
    assert "Not Found: /set-up/…/" in log
    for link in (set_up_link, invitation, reset):
        assert link.split("/")[-2] not in log + " ".join(referrers)
