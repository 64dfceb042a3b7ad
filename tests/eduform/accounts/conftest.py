import pytest

from tests.conftest import signed_in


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


@pytest.fixture
def broken_mail(with_mail, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    monkeypatch.setattr("questionnaires.mail.send_mail", refuse)
