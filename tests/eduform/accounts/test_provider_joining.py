"""Who gets an account through the provider, and which."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from eduform.accounts import people
from eduform.accounts.models import Invitation, ProviderIdentity, User
from eduform.accounts.oidc.configuration import JoiningRule
from tests.provider import ADA, USERINFO

TEACHERS = JoiningRule(claim="groups", values=frozenset({"teachers"}))


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).values_list("username", flat=True).first()


@pytest.fixture
def invitation(administrator):
    return "/oidc" + people.invite_person(administrator.user, email="typed@example.edu")


def test_by_default_nobody_joins(provider, client):
    assert "ask an administrator for an invitation" in provider.sign_in(client).text
    assert not User.objects.exists()


def test_an_invitation_is_accepted_with_the_provider_once(provider, client, invitation):
    assert f'href="{invitation}"' in client.get(invitation.removeprefix("/oidc")).text
    second = Client()
    late = provider.answer(second.get(invitation), "bob-1", {})
    assert "Your username is ada." in provider.sign_in(client, start=f"{invitation}?zone=Asia/Tokyo").text
    ada = User.objects.get(identity__issuer=provider.issuer, identity__subject="ada-1")
    assert (ada.get_full_name(), ada.email, ada.time_zone) == ("Ada Lovelace", ADA["email"], "Asia/Tokyo")
    assert not ada.has_usable_password()
    assert "Your invitation no longer works" in second.get(late, follow=True).text
    assert (second.get(invitation, follow=True).status_code, who(second)) == (404, None)
    provider.sign_in(second)
    assert who(second) == "ada"


def test_a_cancelled_joining_keeps_the_invitation(provider, client, invitation):
    page = client.get(provider.answer(client.get(invitation), action="deny"), follow=True)
    assert "cancelled or refused" in page.text
    assert "Join with Campus ID" in page.text


def test_nobody_becomes_an_administrator(provider, staff_may_join, client):
    set_up = people.start_set_up()
    assert "/oidc/" not in client.get(set_up).text
    assert client.get(set_up.replace("/set-up/", "/oidc/join/"), follow=True).status_code == 404
    provider.sign_in(client, claims=ADA | {"is_superuser": True, "is_staff": True, "roles": ["admin"]})
    assert list(User.objects.values_list("is_superuser", "is_staff")) == [(False, False)]
    link = people.invite_person(User.objects.create_superuser("head"), makes_administrator=True)
    page = Client().get("/oidc" + link, follow=True)
    assert "An administrator needs a password" in page.text
    assert "/oidc/" not in page.text


@pytest.mark.parametrize(
    ("email", "verified", "joins"),
    [
        ("ada@STAFF.example.edu", True, True),
        ("ada@staff.example.edu", "true", True),
        ("ada@staff.example.edu", False, False),
        ("ada@staff.example.edu", "false", False),
        ("ada@staff.example.edu", None, False),
        ("ada@example.edu", True, False),
        ("ada@students.staff.example.edu", True, False),
        ("ada@notstaff.example.edu", True, False),
        ("ada@example.org@staff.example.edu", True, False),
        (["ada@staff.example.edu"], True, False),
    ],
)
def test_the_rule_of_domains(provider, staff_may_join, client, email, verified, joins):
    provider.sign_in(client, claims=ADA | {"email": email, "email_verified": verified})
    assert (who(client), User.objects.count()) == (("ada", 1) if joins else (None, 0))


def test_one_address_is_not_verified_by_anothers_flag(provider, staff_may_join, client):
    provider.alter_id_token({"email_verified": None})
    provider.edits[USERINFO] = lambda reply: reply | {"email": "ada@example.org"}
    provider.sign_in(client)
    assert who(client) is None


@pytest.mark.parametrize(
    ("claim", "claims", "joins"),
    [
        ("groups", {"groups": ["all", "teachers"]}, True),
        ("groups", {"groups": "teachers"}, True),
        ("access.roles", {"access": {"roles": ["teachers"]}}, True),
        ("urn:example.edu:roles", {"urn:example.edu:roles": ["teachers"]}, True),
        ("groups", {"groups": "student teachers"}, False),
        ("groups", {"groups": [{"teachers": 1}, None]}, False),
        ("access.roles", {"access": "teachers"}, False),
        ("groups", {}, False),
    ],
)
def test_the_rule_of_a_claim(provider, configure, client, claim, claims, joins):
    configure(rule=JoiningRule(claim=claim, values=TEACHERS.values))
    provider.sign_in(client, claims=ADA | claims)
    assert (who(client) == "ada") == joins


def test_a_domain_and_a_claim_must_both_hold(provider, configure, client):
    configure(rule=JoiningRule(frozenset({"staff.example.edu"}), "groups", TEACHERS.values))
    provider.sign_in(client)
    provider.sign_in(client, claims=ADA | {"groups": ["teachers"], "email": "ada@example.org"})
    assert who(client) is None
    provider.sign_in(client, claims=ADA | {"groups": ["teachers"]})
    assert who(client) == "ada"


def test_a_group_may_come_from_the_user_info_but_only_the_persons_own(provider, configure, client):
    configure(rule=TEACHERS)
    provider.edits[USERINFO] = lambda reply: reply | {"groups": ["teachers"], "sub": "bob-1"}
    assert "did not answer as it should" in provider.sign_in(client).text
    provider.edits[USERINFO] = lambda reply: reply | {"groups": ["teachers"]}
    provider.sign_in(client)
    assert who(client) == "ada"


def test_an_unverified_address_is_stored_nowhere(provider, client, invitation):
    claims = dict.fromkeys(("email", "preferred_username", "name"), "dean@example.edu")
    provider.sign_in(client, claims=claims, start=invitation)
    made = User.objects.filter(identity__subject="ada-1").values_list("username", "email", "first_name", "last_name")
    assert list(made) == [("dean", "", "", "")]


@pytest.mark.parametrize("verified", [True, False])
@pytest.mark.parametrize("is_invited", [True, False])
def test_a_matching_address_takes_no_account_over(provider, configure, teacher, invitation, verified, is_invited):
    configure(rule=TEACHERS)
    client, claims = Client(), {"email": "Emile@example.edu", "email_verified": verified, "groups": ["teachers"]}
    page = provider.sign_in(client, claims=claims, start=invitation if is_invited else "/oidc/sign-in/")
    assert "Sign in with its password, and connect Campus ID on the Account page" in page.text
    assert (who(client), ProviderIdentity.objects.count(), Invitation.objects.count()) == (None, 0, 1)


def test_the_account_follows_the_subject_and_the_issuer(provider, configure):
    configure(rule=TEACHERS)
    first, renamed, elsewhere = Client(), Client(), Client()
    provider.sign_in(first, claims=ADA | {"groups": "teachers"})
    provider.sign_in(renamed, claims={"preferred_username": "king", "email": "k@example.org", "groups": "teachers"})
    ProviderIdentity.objects.update(issuer="https://former.example.edu")
    provider.sign_in(elsewhere, claims={"preferred_username": "other", "groups": "teachers"})
    assert [who(each) for each in (first, renamed, elsewhere)] == ["ada", "ada", "other"]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"preferred_username": "ÉMILE"}, ["ÉMILE2", "ÉMILE3"]),
        ({"name": "Ada <b>O’Neil\u0000"}, ["Ada.b.O.Neil", "Ada.b.O.Neil2"]),
        ({"preferred_username": "x" * 999, "given_name": "y" * 999}, ["x" * 60, "x" * 60 + "2"]),
        ({"preferred_username": 7, "name": ["Ada"]}, ["teacher", "teacher2"]),
    ],
)
def test_usernames_are_valid_and_distinct(provider, configure, teacher, claims, expected):
    configure(rule=TEACHERS)
    for subject in ("one", "two"):
        provider.sign_in(Client(), subject, claims | {"groups": "teachers"}, "/oidc/sign-in/?zone=Nowhere")
    made = User.objects.exclude(identity=None).order_by("pk")
    assert [user.username for user in made] == expected
    for user in made:
        user.full_clean()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("subjects", "expected"), [(("one", "one"), {"ada"}), (("one", "two"), {"ada", "ada2"})])
def test_joining_at_the_same_moment(provider, configure, subjects, expected):
    configure(rule=TEACHERS)
    clients, together = [Client(), Client()], threading.Barrier(2)
    claims = {"preferred_username": "ada", "groups": "teachers"}
    callbacks = [
        provider.answer(client.get("/oidc/sign-in/"), subject, claims)
        for client, subject in zip(clients, subjects, strict=True)
    ]

    def hold(reply):
        together.wait(4)
        return reply

    def come_back(client, callback):
        client.get(callback)
        connection.close()

    provider.edits[USERINFO] = hold
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(come_back, clients, callbacks))
    assert ({who(client) for client in clients}, User.objects.count()) == (expected, len(expected))


def test_who_no_longer_meets_the_rule_stays_out_until_invited(provider, configure, client, invitation):
    configure(rule=TEACHERS)
    provider.sign_in(client, claims=ADA | {"groups": "teachers"})
    assert 11 * 3600 < client.session.get_expiry_age() <= 12 * 3600
    later, again = Client(), Client()
    assert "no longer among those" in provider.sign_in(later).text
    assert who(later) is None
    assert "You already have an account" in provider.sign_in(later, start=invitation).text
    provider.sign_in(again)
    assert (who(later), who(again), Invitation.objects.count()) == ("ada", "ada", 0)


def test_a_deactivated_account_stays_out_even_with_an_invitation(provider, staff_may_join, administrator, invitation):
    provider.sign_in(client := Client())
    administrator.post(f"/people/{User.objects.get(username='ada').pk}/deactivate/")
    for start in ("/oidc/sign-in/", invitation):
        assert "Your account here is deactivated" in provider.sign_in(client, start=start).text
        assert client.get("/account/").status_code == 302
    assert (User.objects.count(), Invitation.objects.count()) == (2, 1)
