"""Every accounts URL has a rule here, and is tried as each member of the cast."""

import logging

import pytest
from django.test import Client
from django.urls import reverse

from eduform.accounts import passwords, people, urls
from eduform.accounts.models import Invitation, User
from eduform.site.logs import RedactingFormatter

OK, HIDDEN, SIGN_IN = "ok", 404, "sign in"
CAST = ("administrator", "teacher", "stranger")
ANYONE = (OK, OK, OK)
TEACHERS = (OK, OK, SIGN_IN)
ADMINISTRATORS = (OK, HIDDEN, SIGN_IN)
NOBODY = (HIDDEN, HIDDEN, HIDDEN)

# The URL's name, its methods, what its arguments name, and who gets in.
RULES = [
    ("sign_in", "get post", [], ANYONE),
    ("sign_out", "post", [], TEACHERS),
    # The cast includes an administrator, so set-up is over.
    ("set_up", "get post", ["set-up token"], NOBODY),
    ("set_up", "get post", ["invitation token"], NOBODY),
    ("join", "get post", ["invitation token"], ANYONE),
    ("join", "get post", ["set-up token"], NOBODY),
    ("request_reset", "get post", [], ANYONE),
    ("reset_password", "get post", ["reset token"], ANYONE),
    ("reset_password", "get post", ["invitation token"], NOBODY),
    ("edit_account", "get post", [], TEACHERS),
    ("change_password", "get post", [], TEACHERS),
    ("provider_sign_in", "get", [], ANYONE),
    ("provider_join", "get", ["invitation token"], ANYONE),
    ("provider_callback", "get", [], ANYONE),
    ("provider_connect", "post", [], TEACHERS),
    ("provider_disconnect", "post", [], TEACHERS),
    ("show_people", "get", [], ADMINISTRATORS),
    ("invite_person", "get post", [], ADMINISTRATORS),
    ("withdraw_invitation", "post", ["invitation"], ADMINISTRATORS),
    ("deactivate_account", "post", ["person"], ADMINISTRATORS),
    ("reactivate_account", "post", ["person"], ADMINISTRATORS),
    ("make_reset_link", "post", ["person"], ADMINISTRATORS),
]
SECRET_LINKS = [("set_up", "set-up token"), ("join", "invitation token"), ("reset_password", "reset token")]


def test_no_accounts_url_lacks_a_rule():
    assert {pattern.name for pattern in urls.urlpatterns} == {rule[0] for rule in RULES}


@pytest.fixture
def things(provider, request):
    set_up = people.start_set_up()
    sender = request.getfixturevalue("administrator").user
    person = User.objects.create_user("colleague", password="correct horse")
    return {
        "set-up token": set_up.split("/")[2],
        "invitation token": people.invite_person(sender).split("/")[2],
        "reset token": passwords.make_reset_path(person).split("/")[2],
        "invitation": Invitation.objects.open().get().pk,
        "person": person.pk,
    }


def outcome(response):
    if response.get("Location", "").startswith(reverse("sign_in") + "?next="):
        return SIGN_IN
    return OK if response.status_code < 400 else response.status_code


@pytest.mark.parametrize(("name", "methods", "arguments", "expected"), RULES)
def test_access(things, administrator, teacher, name, methods, arguments, expected):
    address = reverse(name, args=[things[argument] for argument in arguments])
    clients = dict(zip(CAST, (administrator, teacher, Client()), strict=True))
    for method in methods.split():
        outcomes = {role: outcome(getattr(client, method)(address)) for role, client in clients.items()}
        assert outcomes == dict(zip(CAST, expected, strict=True))


@pytest.mark.parametrize(("name", "arguments"), [(rule[0], rule[2]) for rule in RULES if rule[1] == "post"])
def test_an_action_needs_a_post_with_the_csrf_token(things, administrator, name, arguments):
    client = Client(enforce_csrf_checks=True)
    client.force_login(administrator.user)
    address = reverse(name, args=[things[argument] for argument in arguments])
    assert (client.get(address).status_code, client.post(address).status_code) == (405, 403)


@pytest.mark.parametrize(("name", "token"), SECRET_LINKS)
def test_a_token_stays_out_of_logs_referrers_and_caches(things, caplog, name, token):
    address = reverse(name, args=[things[token]])
    response = Client().get(address)
    assert response["Referrer-Policy"] == "strict-origin"
    assert "no-store" in response["Cache-Control"]
    with caplog.at_level(logging.WARNING):
        Client(enforce_csrf_checks=True).post(address)
    assert things[token] in caplog.records[-1].getMessage()
    assert RedactingFormatter().format(caplog.records[-1]).endswith(f"/{address.split('/')[1]}/…/")


def test_without_a_provider_its_addresses_and_buttons_are_gone(things, teacher, settings):
    settings.OIDC_PROVIDER = None
    for address in ("/oidc/sign-in/", f"/oidc/join/{things['invitation token']}/", "/oidc/callback/"):
        assert Client().get(address).status_code == 404
    assert teacher.post("/oidc/connect/").status_code == 404
    for address in ("/sign-in/", "/account/", f"/join/{things['invitation token']}/"):
        assert "/oidc/" not in teacher.get(address).text


def test_only_administrators_see_the_link_to_people(administrator, teacher):
    assert ['href="/people/"' in client.get("/account/").text for client in (administrator, teacher)] == [True, False]
