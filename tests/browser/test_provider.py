import pytest
from playwright.sync_api import expect

from benchmarks.site import running
from tests.browser.test_accounts import PASSWORD, check, follow, submit
from tests.provider import ADA, TOKEN, running_provider


@pytest.fixture
def provider():
    """It is at localhost and the site at 127.0.0.1, which a browser takes for another site."""
    with running_provider(any_client=True) as provider:
        provider.set_person("ada-1", ADA)
        yield provider


@pytest.fixture
def empty_site(provider, tmp_path):
    variables = {"ISSUER": provider.issuer, "CLIENT_ID": "forms", "CLIENT_SECRET": "s3cret", "NAME": "Campus ID"}
    variables = {f"EDUFORM_OIDC_{name}": value for name, value in variables.items()}
    with running(tmp_path / "site", "serve", "--no-worker", **variables) as site:
        yield site


def authorize(page, subject):
    page.get_by_placeholder("sub").fill(subject)
    submit(page, "Authorize")


def test_connect_invite_join_and_sign_in(provider, empty_site, new_page, tmp_path):
    head, ada = new_page(), new_page(timezone_id="Asia/Tokyo")
    head.goto(empty_site.process.stdout.readline().split()[-1])
    submit(head, "Make my account", username="head", password1=PASSWORD, password2=PASSWORD)
    follow(head, "Account")
    submit(head, "Connect Campus ID")
    authorize(head, "head-1")
    check(head, "You can now sign in with Campus ID")

    ada.goto(empty_site.address)
    follow(ada, "Sign in with Campus ID")
    authorize(ada, "ada-1")
    check(ada, "ask an administrator for an invitation")

    follow(head, "People")
    follow(head, "Invite someone")
    submit(head, "Make the link")
    ada.goto(head.locator("#secret-link").inner_text())
    check(ada, "Or choose a password")
    follow(ada, "Join with Campus ID")
    authorize(ada, "ada-1")
    check(ada, "Your username is ada")
    ada.go_back()
    authorize(ada, "ada-1")
    check(ada, "You are signed in as ada")

    submit(ada, "Sign out")
    check(ada, "Or with a password")
    tab = ada.context.new_page()
    for page, path in ((ada, "/account/"), (tab, "/account/password/")):
        page.goto(empty_site.address + path)
        follow(page, "Sign in with Campus ID")
        page.wait_for_url(f"{provider.issuer}/**")
    authorize(ada, "ada-1")
    check(ada, "have no password here")
    expect(ada.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    authorize(tab, "ada-1")
    check(tab, "change your password there")
    follow(head, "People")
    check(head, "Signs in with Campus ID or a password")

    submit(head, "Sign out")
    provider.replies[TOKEN] = ("Down", 503)
    follow(head, "Sign in with Campus ID")
    authorize(head, "head-1")
    check(head, "did not answer as it should")
    submit(head, "Sign in", username="head", password=PASSWORD)
    expect(head.get_by_role("button", name="Sign out")).to_be_visible(timeout=15_000)

    log = (tmp_path / "site" / "log").read_text()
    assert "it answered 503" in log
    assert not [each for each in (*provider.tokens, *(sent["code"] for sent in provider.token_requests)) if each in log]
