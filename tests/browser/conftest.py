import pytest
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.site import running_demo


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with running_demo(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop must be gone again before a test uses Django's database."""
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Opens pages in profiles of their own, and fails the test on a script error or a breach of the CSP."""
    contexts, problems = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
