from urllib.parse import urlsplit

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from eduform.accounts import people
from eduform.accounts.models import Invitation, User
from questionnaires.errors import InputError

FORM = {"username": "Aino", "password1": "tall blue kettle", "password2": "tall blue kettle", "time_zone": "Asia/Tokyo"}


def invite(administrator, **form):
    return urlsplit(administrator.post("/people/invite/", form).context["link"]).path


def test_set_up_makes_one_administrator_and_signs_them_in(db, client):
    path = people.start_set_up()
    assert client.post(path, FORM)["Location"] == "/people/"
    user = get_user(client)
    assert (user.username, user.is_superuser, user.is_staff, user.time_zone) == ("Aino", True, False, "Asia/Tokyo")
    assert Client().post(path, FORM | {"username": "second"}).status_code == 404
    assert people.start_set_up() is None


def test_a_new_set_up_link_replaces_the_last_and_teachers_do_not_end_set_up(teacher, client):
    paths = [people.start_set_up(), people.start_set_up(), "/set-up/mistyped/"]
    assert [client.get(path).status_code for path in paths] == [404, 200, 404]


def test_set_up_yields_to_an_administrator_made_while_its_form_was_checked(db):
    people.start_set_up()
    User.objects.create_superuser("operator")
    with pytest.raises(InputError, match="no longer works"):
        people.accept_invitation(Invitation.objects.get(), User(username="late"))


@pytest.mark.parametrize("makes_administrator", [False, True])
def test_an_invitation_makes_one_account_of_the_kind_it_names(administrator, client, makes_administrator):
    path = invite(administrator, makes_administrator=makes_administrator)
    client.post(path, FORM | {"is_superuser": "on", "is_staff": "on"})
    user = get_user(client)
    assert (user.username, user.is_superuser, user.is_staff) == ("Aino", makes_administrator, False)
    assert Client().post(path, FORM | {"username": "second"}).status_code == 404


def test_of_two_requests_with_one_link_only_the_first_makes_an_account(administrator):
    invite(administrator)
    first, second = Invitation.objects.get(), Invitation.objects.get()
    people.accept_invitation(first, User(username="first"))
    with pytest.raises(InputError, match="no longer works"):
        people.accept_invitation(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()


def test_a_username_taken_at_the_last_moment_leaves_the_invitation_open(administrator):
    invite(administrator)
    with pytest.raises(InputError, match="already has"):
        people.accept_invitation(Invitation.objects.get(), User(username="HEAD"))
    assert Invitation.objects.open().count() == 1


def test_the_link_is_shown_once_and_stored_nowhere(administrator):
    response = administrator.post("/people/invite/", {"email": "aino@example.edu"})
    token = response.context["link"].split("/")[-2]
    assert token in response.text
    assert "no-store" in response["Cache-Control"]
    listing = administrator.get("/people/").text
    assert "aino@example.edu" in listing
    sessions = [session.get_decoded() for session in Session.objects.all()]
    assert token not in str([listing, list(Invitation.objects.values()), sessions, response.cookies])


def test_an_expired_invitation_is_neither_listed_nor_accepted(administrator, client):
    path = invite(administrator)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(path, FORM).status_code == 404
    assert not administrator.get("/people/").context["invitations"]


def test_a_withdrawn_invitation_is_refused(administrator, client):
    path = invite(administrator)
    address = f"/people/invitations/{Invitation.objects.get().pk}/withdraw/"
    assert "is withdrawn" in administrator.post(address, follow=True).text
    assert client.get(path).status_code == 404
    assert "already been used or withdrawn" in administrator.post(address, follow=True).text


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"username": "éMILE"}, "username"),
        ({"username": "Emile@example.edu"}, "username"),
        ({"username": "two words"}, "username"),
        ({"password2": "another"}, "password2"),
        ({"password1": "password", "password2": "password"}, "password2"),
        ({"time_zone": "Mars/Olympus"}, "time_zone"),
    ],
)
def test_a_refused_form_leaves_the_invitation_open(administrator, teacher, client, change, field):
    path = invite(administrator)
    refused = client.post(path, FORM | change)
    assert list(refused.context["form"].errors) == [field]
    assert "data-guess-zone" not in refused.text
    assert client.post(path, FORM).status_code == 302


def test_an_invitation_is_mailed_only_with_an_address(with_mail, administrator, mailoutbox):
    invite(administrator)
    path = invite(administrator, email="aino@example.edu")
    assert [message.to for message in mailoutbox] == [["aino@example.edu"]]
    assert f"\nhttps://forms.example.edu{path}\n" in mailoutbox[0].body


def test_nothing_is_mailed_without_a_mail_server(administrator, mailoutbox):
    invite(administrator, email="aino@example.edu")
    assert not mailoutbox


def test_the_link_is_still_shown_when_the_mail_fails(broken_mail, administrator):
    page = administrator.post("/people/invite/", {"email": "aino@example.edu"}).text
    assert "could not be sent" in page
    assert "https://forms.example.edu/join/" in page


def test_sign_in_ignores_the_case_of_the_username(teacher, client):
    client.post("/sign-in/", {"username": "éMILE", "password": "correct horse"})
    assert get_user(client) == teacher.user


def test_the_database_refuses_a_namesake_even_after_a_renaming(teacher):
    teacher.user.username = "Åsa"
    teacher.user.save(update_fields=["username"])
    with pytest.raises(IntegrityError):
        User.objects.create_user("åsa")
