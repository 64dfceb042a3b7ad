import pytest
from django.core.exceptions import ImproperlyConfigured

from eduform.site.environment import MailServer, read_mail_server

SENDER = "EDUFORM <forms@example.edu>"


@pytest.fixture(autouse=True)
def _configure(monkeypatch):
    monkeypatch.setenv("EDUFORM_PUBLIC_URL", "https://forms.example.edu")
    monkeypatch.setenv("EDUFORM_EMAIL_URL", "smtp://mail.example.edu")
    monkeypatch.setenv("EDUFORM_EMAIL_FROM", SENDER)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", None),
        ("smtp://mail.example.edu/", MailServer("smtp", "mail.example.edu", 25, "", "", SENDER)),
        ("smtps://me:x@mail.example.edu:2465", MailServer("smtps", "mail.example.edu", 2465, "me", "x", SENDER)),
        (
            "smtp+starttls://a%40b:c%2Fd@example.edu",
            MailServer("smtp+starttls", "example.edu", 587, "a@b", "c/d", SENDER),
        ),
    ],
)
def test_the_url_is_read(monkeypatch, url, expected):
    monkeypatch.setenv("EDUFORM_EMAIL_URL", url)
    assert read_mail_server() == expected


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("EDUFORM_EMAIL_URL", "mail.example.edu", "must look like"),
        ("EDUFORM_EMAIL_URL", "imap://me:s3cret@mail.example.edu", "must look like"),
        ("EDUFORM_EMAIL_URL", "smtps://me:s3cret/x@mail.example.edu", "percent-encoded"),
        ("EDUFORM_EMAIL_URL", "smtps://me:s3cret@mail.example.edu:99999", "must look like"),
        ("EDUFORM_EMAIL_URL", "smtp://mail.example.edu?tls=1", "must look like"),
        ("EDUFORM_EMAIL_URL", "smtp://me:s3cret@mail.example.edu", "unencrypted"),
        ("EDUFORM_EMAIL_URL", "smtps://me@mail.example.edu", "both a user and a password"),
        ("EDUFORM_EMAIL_FROM", "", "EDUFORM_EMAIL_FROM"),
        ("EDUFORM_EMAIL_FROM", "forms", "EDUFORM_EMAIL_FROM"),
        ("EDUFORM_PUBLIC_URL", "", "needs EDUFORM_PUBLIC_URL"),
    ],
)
def test_a_mistake_stops_start_up_without_repeating_the_password(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=cause) as raised:
        read_mail_server()
    assert "s3cret" not in str(raised.value)
    assert raised.value.__context__ is None
