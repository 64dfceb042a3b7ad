"""Connecting an account, and what having no password means."""

import re

import pytest
from django.test import Client

from benchmarks.site import command, shell
from eduform.accounts.models import ProviderIdentity, User
from tests.eduform.accounts.test_provider_joining import who
from tests.provider import ADA


@pytest.fixture
def ada(provider, staff_may_join):
    provider.sign_in(client := Client())
    client.user = User.objects.get(username="ada")
    return client


def test_an_account_is_connected_and_disconnected(provider, teacher):
    assert "prompt=login" in teacher.post("/oidc/connect/")["Refresh"]
    assert "Disconnect Campus ID" in provider.connect(teacher).text
    assert User.objects.get().email == "emile@example.edu"
    provider.sign_in(connected := Client())
    assert "Connect Campus ID" in teacher.post("/oidc/disconnect/", follow=True).text
    provider.sign_in(disconnected := Client())
    assert (who(connected), who(disconnected)) == ("Émile", None)


def test_an_identity_serves_one_account(provider, ada, teacher):
    assert "already signs in here as ada" in provider.connect(teacher).text
    assert ProviderIdentity.objects.get().user == ada.user


def test_a_second_tab_does_not_replace_the_connection(provider, teacher):
    other_tab = provider.answer(teacher.post("/oidc/connect/"), "bob-1")
    provider.connect(teacher)
    assert "already connected to another" in teacher.get(other_tab, follow=True).text
    assert ProviderIdentity.objects.get().subject == "ada-1"


def test_a_former_providers_connection_is_replaced(provider, teacher):
    ProviderIdentity.objects.create(user=teacher.user, issuer="https://former.example.edu", subject="e")
    assert "Connect Campus ID" in teacher.get("/account/").text
    provider.connect(teacher)
    assert list(ProviderIdentity.objects.values_list("issuer", "subject")) == [(provider.issuer, "ada-1")]


def test_only_the_account_that_asked_is_connected(provider, teacher, administrator):
    callback = provider.answer(teacher.post("/oidc/connect/"))
    teacher.post("/sign-out/")
    teacher.post("/sign-in/", {"username": "head", "password": "correct horse"})
    assert "Nothing was connected" in teacher.get(callback, follow=True).text
    assert not ProviderIdentity.objects.exists()


def test_without_a_password_there_is_none_to_change_and_no_disconnecting(ada):
    assert not re.search("/account/password/|/oidc/disconnect/", ada.get("/account/").text)
    assert "It stays connected" in ada.post("/oidc/disconnect/", follow=True).text
    new = {"old_password": "", "new_password1": "tall blue kettle", "new_password2": "tall blue kettle"}
    assert "You sign in with Campus ID, so change your password there" in ada.post("/account/password/", new).text
    assert not User.objects.get(identity__subject="ada-1").has_usable_password()


def test_a_forgotten_password_is_no_way_round_the_provider(ada, with_mail, client, mailoutbox):
    assert "If you sign in with Campus ID" in client.get("/forgot-password/").text
    client.post("/forgot-password/", {"email": ADA["email"]})
    assert "Sign in with Campus ID" in mailoutbox[0].body
    assert re.findall(r"http\S+", mailoutbox[0].body) == ["https://forms.example.edu/sign-in/"]


def test_an_administrator_can_give_a_password_knowingly(ada, administrator):
    page = administrator.post(f"/people/{ada.user.pk}/reset-link/").text
    assert "It will work even if Campus ID shuts them out" in page
    new = dict.fromkeys(("new_password1", "new_password2"), "tall blue kettle")
    ada.post(re.search(r"/reset/[\w-]+/", page)[0], new)
    assert "Your account is disconnected" in ada.post("/oidc/disconnect/", follow=True).text


def test_people_shows_who_signs_in_how(provider, ada, teacher, administrator, settings, django_assert_num_queries):
    def ways():
        page = " ".join(administrator.get("/people/").text.split())
        return re.findall(r"(?:Signs in|Cannot sign in)[^<]*[^< ]", page)

    provider.connect(teacher, "emile-1")
    with django_assert_num_queries(4):
        assert ways() == [
            "Signs in with Campus ID · Joined without an invitation",
            "Signs in with a password",
            "Signs in with Campus ID or a password",
        ]
    settings.OIDC_PROVIDER = None
    assert ways() == ["Cannot sign in: needs a password link", *["Signs in with a password"] * 2]


def test_identities_are_restored_from_a_backup(tmp_path):
    fields = "issuer='https://login.example.edu', subject='ada-1', depends_on_rule=True"
    command(tmp_path / "old", "migrate")
    shell(tmp_path / "old", f"ProviderIdentity.objects.create(user=User.objects.create_user('ada'), {fields})")
    command(tmp_path / "old", "backup", tmp_path / "backup")
    command(tmp_path / "new", "restore", tmp_path / "backup")
    assert shell(tmp_path / "new", f"print(ProviderIdentity.objects.get({fields}).user)") == "ada"
