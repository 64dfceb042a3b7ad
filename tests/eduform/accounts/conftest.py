from dataclasses import replace

import pytest

from eduform.accounts.oidc.configuration import IdentityProvider, JoiningRule
from tests.conftest import signed_in
from tests.provider import running_provider


@pytest.fixture
def administrator(django_user_model):
    client = signed_in(django_user_model, "head")
    client.user.is_superuser = True
    client.user.save()
    return client


@pytest.fixture
def teacher(django_user_model):
    client = signed_in(django_user_model, "Émile")
    client.user.email = "emile@example.edu"
    client.user.save()
    return client


@pytest.fixture
def with_mail(settings):
    """Messages go to `mailoutbox`, and jobs run at once."""
    settings.MAIL_CONFIGURED = True
    settings.PUBLIC_URL = "https://forms.example.edu"
    settings.TASKS = {"default": {"BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}}


@pytest.fixture(scope="session")
def provider_server():
    with running_provider() as server:
        yield server


@pytest.fixture
def provider(provider_server, settings, db):
    """Nobody may join without an invitation."""
    provider_server.mend()
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "http://localhost", ["localhost", "testserver"]
    client = provider_server.register("http://localhost/oidc/callback/")
    settings.OIDC_PROVIDER = IdentityProvider("Campus ID", provider_server.issuer, **client)
    return provider_server


@pytest.fixture
def configure(provider, settings):
    def change(**changes):
        settings.OIDC_PROVIDER = replace(settings.OIDC_PROVIDER, **changes)

    return change


@pytest.fixture
def staff_may_join(configure):
    configure(rule=JoiningRule(domains=frozenset({"staff.example.edu"})))


@pytest.fixture
def broken_mail(with_mail, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    monkeypatch.setattr("questionnaires.mail.send_mail", refuse)
