"""A round's settings on the second try, and what its colleagues and its projector see."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from questionnaires.models import Attempt, Questionnaire, Round
from tests import factories
from tests.student import Page, Student
from tests.teacher import Teacher

HTMX = {"HX-Request": "true"}


def save(owner, round_, **changes):
    address = f"/rounds/{round_.pk}/settings/"
    fields = Page(owner.get(address), address).fields | {"show_profile": "during", "full_form_percent": "0"}
    return owner.post(address, fields | changes)


@pytest.mark.parametrize("has_passed", [False, True])
def test_reopening_brings_back_a_closing_time_that_is_still_to_come(owner, questionnaire, has_passed):
    planned = timezone.now() + timedelta(days=3)
    round_ = factories.open_round(questionnaire, closes_at=planned)
    for _ in range(2):
        owner.post(f"/rounds/{round_.pk}/close/")
    assert not Round.objects.get().is_open
    if has_passed:
        Round.objects.update(put_aside_close=timezone.now())
    owner.post(f"/rounds/{round_.pk}/reopen/")
    assert Round.objects.get().closes_at == (None if has_passed else planned)


def test_switching_to_a_class_list_takes_its_names(owner, plain_round):
    assert "Paste the class list" in save(owner, plain_round, access="codes").text
    assert not Round.objects.get().uses_codes
    save(owner, plain_round, access="codes", names="Ann\nBo")
    assert (Round.objects.get().uses_codes, plain_round.seats.count()) == (True, 2)


def test_a_teachers_trial_can_be_deleted_to_free_the_settings(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False, access="codes", names=["Ann"])
    Student(round_, code=round_.seats.get().code).finish("1")
    assert "It was only me" in owner.get(f"/rounds/{round_.pk}/settings/").text
    assert "Attempts: 1." in owner.get(f"/rounds/{round_.pk}/clear/").text
    owner.post(f"/rounds/{round_.pk}/clear/", {"confirmed": ""})
    save(owner, round_, named="True")
    assert (Round.objects.get().named, round_.seats.get().used, Attempt.objects.count()) == (True, False, 0)


def test_a_class_is_not_taken_for_a_trial(owner, plain_round):
    for _ in range(5):
        Student(plain_round)
    assert "nothing was deleted" in owner.post(f"/rounds/{plain_round.pk}/clear/", {"confirmed": ""}, follow=True).text
    assert Attempt.objects.count() == 5


def test_the_projector_follows_the_close_and_never_shows_the_sign_in_form(owner, plain_round):
    address = f"/rounds/{plain_round.pk}/projector/"
    assert "is closed" not in owner.get(address, headers=HTMX).text
    owner.post(f"/rounds/{plain_round.pk}/close/")
    assert "The round is closed." in owner.get(address, headers=HTMX).text
    signed_out = Client().get(address, headers=HTMX)
    assert (signed_out.status_code, "signed out" in signed_out.text, "<form" in signed_out.text) == (286, True, False)


def test_a_reader_sees_nothing_of_the_draft(owner, reader, questionnaire):
    Teacher(owner, questionnaire).edit_question("a1", text="A secret plan")
    home = questionnaire.get_absolute_url()
    for client, sees in ((owner, True), (reader, False)):
        assert ("A secret plan" in client.get(f"{home}file/").text) == sees
        assert ("A secret plan" in client.post(f"{home}preview/", {"start": ""}).text) == sees
    reader.post(f"{home}duplicate/")
    assert Questionnaire.objects.get(owner=reader.user).draft.by_code["a1"].text == "Statement a1"


def test_a_colleague_is_found_by_name_or_address(owner, questionnaire, django_user_model):
    for name in ("al", "al2"):
        django_user_model.objects.create_user(name, f"{name}@example.org", first_name="Äli", last_name="Lee")
    address = f"{questionnaire.get_absolute_url()}share/"
    assert "Several colleagues fit" in owner.post(address, {"username": "äli lee", "role": "reader"}).text
    owner.post(address, {"username": "AL2@example.org", "role": "reader", "confirmed": ""})
    assert questionnaire.shares.get().user.username == "al2"
