import pytest

from eduform.accounts import people
from eduform.accounts.models import User
from questionnaires.errors import InputError


def test_a_deactivated_teacher_is_shut_out_until_reactivated(administrator, teacher, client):
    administrator.post(f"/people/{teacher.user.pk}/deactivate/")
    assert teacher.get("/account/").status_code == 302
    assert not client.login(username="Émile", password="correct horse")
    administrator.post(f"/people/{teacher.user.pk}/reactivate/")
    assert client.login(username="Émile", password="correct horse")


def test_nobody_deactivates_themselves(administrator):
    response = administrator.post(f"/people/{administrator.user.pk}/deactivate/", follow=True)
    assert "Only another administrator" in response.text
    assert User.objects.get().is_active


def test_two_administrators_cannot_shut_each_other_out(db):
    first, second = User.objects.create_superuser("first"), User.objects.create_superuser("second")
    people.set_active(second, is_active=False, by=first)
    with pytest.raises(InputError, match="no longer an administrator"):
        people.set_active(first, is_active=False, by=second)


def test_deactivation_ends_a_senders_invitations_for_good(administrator, client):
    sender = User.objects.create_superuser("second")
    path = people.invite_person(sender)
    administrator.post(f"/people/{sender.pk}/deactivate/")
    administrator.post(f"/people/{sender.pk}/reactivate/")
    assert client.get(path).status_code == 404


def test_the_page_costs_the_same_however_many_it_lists(administrator, django_assert_num_queries):
    for number in range(5):
        people.invite_person(User.objects.create_superuser(f"colleague{number}"))
    with django_assert_num_queries(4):
        administrator.get("/people/")
