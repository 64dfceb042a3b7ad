from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

NONCES = count()
PHONE = {"width": 360, "height": 740}


def sign_in(page, site):
    page.goto(site.address)
    page.get_by_label("Username").fill(site.username)
    page.get_by_label("Password").fill(site.password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def follow(page, name, role="link"):
    """Go to another page, and check it once it has arrived. A click returns before the old page has gone."""
    folded = page.locator(".tabs details:not([open])")
    if folded.get_by_role(role, name=name, include_hidden=True).count():
        folded.locator("summary").click()
    target = page.get_by_role(role, name=name).first
    target.evaluate("() => { document.querySelector('main').dataset.left = '' }")
    target.click()
    expect(page.locator("main[data-left]")).to_have_count(0)
    check_page(page)


def change(page, header):
    """From the preview of an import, open a column's form."""
    page.locator("[id^=column-]").filter(has_text=header).get_by_role("button", name="Change").first.click()
    page.wait_for_url("**/columns/**")


def start(page, link):
    page.goto(link)
    page.locator("[name=nonce]").evaluate("(field, nonce) => { field.value = nonce }", f"{next(NONCES):032x}")
    for field in page.get_by_label("Your name").all():
        field.fill("Ada Example")
    page.get_by_role("button", name="Start", exact=True).click()
    page.wait_for_url("**/a/**")


def press(page, name):
    turn(page, page.get_by_role("button", name=name, exact=isinstance(name, str)).click)


def turn(page, action):
    """Do something that sends a student's page, and wait for the one that it brings."""
    revision = page.locator("[name=revision]").input_value()
    action()
    expect(page.locator(f"[name=revision][value='{revision}']")).to_have_count(0)
    page.wait_for_load_state()
    expect(page.locator(".htmx-settling")).to_have_count(0)


def choose(page, value):
    """Answer every question on the page with `value(code)`."""
    given = {}
    expect(page.locator(".tap-guard")).to_be_hidden()
    for group in page.get_by_role("group").filter(has=page.get_by_role("radio")).all():
        code = group.get_by_role("radio").first.get_attribute("name").removeprefix("q-")
        given[code] = value(code)
        group.locator(f"input[value='{given[code]}']").check()
    return given


def answer_until_offer(page, value):
    given = {}
    while not page.get_by_role("button", name="Answer more questions").count():
        given |= choose(page, value)
        press(page, "Next")
    return given


def check_page(page):
    page.locator("main").wait_for()
    page.wait_for_load_state()
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
