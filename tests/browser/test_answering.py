import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, answer_until_offer, check_page, choose, press, start, turn

ONWARD = re.compile("^(Next|Next part|Finish|Go to the next part|Finish now|Go to the closing questions)$")


def agree(code):
    return "1" if code == "year" else "4"


def finish(page):
    while page.locator("[name=revision]").count():
        choose(page, agree)
        press(page, ONWARD)
    expect(page.get_by_role("heading", level=1)).to_have_text("Thank you. Your answers are saved.")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_state_is_accessible_on_a_phone(site, new_page, scheme):
    page = new_page(viewport=PHONE, color_scheme=scheme)
    page.goto(site.student_link)
    check_page(page)
    start(page, site.student_link)
    check_page(page)
    press(page, "My profile so far")
    check_page(page)
    answer_until_offer(page, agree)
    check_page(page)
    finish(page)
    check_page(page)


def test_each_question_is_one_radio_group_and_focus_moves_after_a_swap(site, new_page):
    page = new_page()
    start(page, site.student_link)
    groups = page.locator("fieldset").evaluate_all(
        "sets => sets.map(set => [set.querySelector('legend').innerText,"
        " ...new Set([...set.querySelectorAll('[type=radio]')].map(radio => radio.name))])"
    )
    assert 1 <= len(groups) <= 4
    assert all(len(group) == 2 and group[0] for group in groups)
    page.evaluate("window.sameDocument = true")
    press(page, "Next")
    assert page.evaluate("window.sameDocument")
    expect(page.get_by_role("heading", level=1)).to_be_focused()


@pytest.mark.parametrize("script", [True, False])
def test_back_shows_stored_answers_until_the_attempt_is_finished(site, new_page, script):
    page = new_page(java_script_enabled=script)
    start(page, site.student_link)
    given = choose(page, agree)
    press(page, "Next")
    page.go_back()
    expect(page.locator("[type=radio]:checked")).to_have_count(len(given))
    finish(page)
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("This questionnaire has been finished")


@pytest.mark.parametrize("script", [True, False])
def test_the_second_tap_of_a_double_tap_does_nothing(site, new_page, script):
    page = new_page(viewport=PHONE, has_touch=True, java_script_enabled=script)
    start(page, site.student_link)
    expect(page.locator(".tap-guard")).to_be_hidden()
    # With the page's clock stopped, the tap comes too soon however slow this machine is.
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})
    turn(page, page.get_by_role("button", name="Next").tap)
    option = page.get_by_role("radio").first.bounding_box()
    for taps in (0, 1):
        page.touchscreen.tap(option["x"] + option["width"] / 2, option["y"] + option["height"] / 2)
        expect(page.locator("[type=radio]:checked")).to_have_count(taps)
        clock.send("Animation.setPlaybackRate", {"playbackRate": 1})
        expect(page.locator(".tap-guard")).to_be_hidden()
    expect(page.locator(".tap-guard")).to_have_css("animation-duration", "0.6s")


def test_a_last_reply_that_is_lost_comes_with_the_retry(site, new_page):
    def lose_the_result(route):
        reply = route.fetch()
        if "Your answers are saved" in reply.text() and not lost:
            lost.append(reply)
            route.abort()
        else:
            route.fulfill(response=reply)

    page, lost = new_page(viewport=PHONE, has_touch=True), []
    start(page, site.student_link)
    page.route("**/a/*/*/*/", lose_the_result)
    while page.locator("[name=revision]").count():
        choose(page, agree)
        revision = page.locator("[name=revision]").input_value()
        page.get_by_role("button", name=ONWARD).tap()
        waiting = page.locator(f"form:has([name=revision][value='{revision}']):has(#offline[hidden])")
        expect(waiting).to_have_count(0)
        if page.locator("#offline").is_visible():
            press(page, ONWARD)
    assert len(lost) == 1
    expect(page.get_by_role("heading", name="Your answers most resemble").first).to_be_visible()


def test_a_dropped_connection_keeps_the_choices_and_can_be_retried(site, new_page):
    page = new_page()
    start(page, site.student_link)
    given = choose(page, agree)
    page.context.set_offline(True)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be saved")
    expect(page.locator("[type=radio]:checked")).to_have_count(len(given))
    page.context.set_offline(False)
    press(page, "Next")
    press(page, "Previous")
    expect(page.locator("[type=radio]:checked")).to_have_count(len(given))


def test_answering_works_in_another_sites_frame_without_cookies(site, new_page):
    class Course(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{site.student_link}" width="800" height="700"></iframe>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Course) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = new_page()
        page.goto(f"http://localhost:{server.server_port}/")
        server.shutdown()
    frame = page.frames[1]
    frame.get_by_label("Your name").fill("Ada Example")
    frame.get_by_role("button", name="Start", exact=True).click()
    frame.wait_for_url("**/a/**")
    finish(frame)
    assert page.context.cookies() == []


def test_a_student_can_finish_by_keyboard_alone_on_a_phone(site, new_page):
    page = new_page(viewport=PHONE)
    page.goto(site.student_link)
    page.keyboard.press("Tab")
    page.keyboard.type("Ada Example")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    for _ in range(2000):
        if not page.locator("[name=revision]").count():
            break
        page.keyboard.press("Tab")
        kind = page.evaluate("document.activeElement.type")
        if kind == "radio":
            page.keyboard.press("Space")
        elif kind == "submit":
            turn(page, lambda: page.keyboard.press("Enter"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Thank you. Your answers are saved.")


@pytest.mark.parametrize("own_device", [True, False])
def test_a_closed_tab_is_offered_again_only_on_ones_own_device_and_else_by_code(site, new_page, own_device):
    page = new_page()
    page.goto(site.student_link)
    page.get_by_label("This is my own device").set_checked(own_device)
    page.get_by_label("Your name").fill("Ada Example")
    page.get_by_role("button", name="Start", exact=True).click()
    choose(page, agree)
    press(page, "Next")
    address, code, context = page.url, page.locator("code").inner_text(), page.context
    page.close()
    page = context.new_page()
    page.goto(site.student_link)
    expect(page.get_by_role("link", name="That was me")).to_have_count(int(own_device))
    if own_device:
        page.get_by_role("link", name="That was me").click()
    else:
        page.get_by_text("I have a resume code").click()
        page.get_by_label("Your resume code").fill(code)
        page.get_by_role("button", name="Continue").click()
    expect(page).to_have_url(address)


@pytest.mark.parametrize("script", [True, False])
def test_the_report_opens_again_by_its_code_and_not_by_the_history(site, new_page, script):
    page = new_page(viewport=PHONE, java_script_enabled=script)
    start(page, site.student_link)
    finish(page)
    code, profile = page.locator("form code").first.inner_text(), page.get_by_text("Your answers most resemble")
    page.goto(site.student_link)
    page.get_by_text("I have a resume code").click()
    page.get_by_label("Your resume code").fill(code)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your report")
    expect(profile.first).to_be_visible()

    page.goto(site.student_link)
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("This questionnaire has been finished")
    expect(profile).to_have_count(0)
