"""A teacher's form that is sent twice happens once."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from eduform.accounts.models import Invitation
from questionnaires.models import Questionnaire, Round, Seat
from tests.student import Page


def form_on(client, address, **changes):
    return Page(client.get(address), address).fields | changes


@pytest.fixture
def round_form(owner, questionnaire):
    address = f"/questionnaires/{questionnaire.pk}/rounds/new/"
    settings = {
        "name": "Spring",
        "show_profile": "after",
        "full_form_percent": 0,
        "access": "codes",
        "names": "Ada\nBo",
    }
    return address, lambda **changes: form_on(owner, address, **settings | changes)


def test_a_double_click_makes_one_round_and_the_same_form_on_a_new_page_another(owner, round_form):
    address, fill = round_form
    form = fill()
    first, second = (owner.post(address, form)["Location"] for _ in range(2))
    assert (first, Round.objects.count(), Seat.objects.count()) == (second, 1, 2)
    assert owner.post(address, fill(namesakes="same"))["Location"] != first


def test_a_form_that_was_refused_is_judged_again(owner, round_form):
    address, fill = round_form
    form = fill(name="")
    assert [owner.post(address, form).status_code for _ in range(2)] == [200, 200]
    assert owner.post(address, form | {"name": "Autumn"}).status_code == 302


def test_the_same_button_works_again_after_something_else(owner, plain_round):
    form = {"csrfmiddlewaretoken": form_on(owner, plain_round.get_absolute_url())["csrfmiddlewaretoken"]}
    for action in ("close", "reopen", "close"):
        owner.post(f"/rounds/{plain_round.pk}/{action}/", form)
    assert not Round.objects.get().is_open


def test_a_ready_questionnaire_is_made_once(owner):
    form = form_on(owner, "/")
    for _ in range(2):
        owner.post("/questionnaires/course-feedback/", form)
    assert Questionnaire.objects.count() == 1


def test_a_reload_shows_the_same_invitation_and_does_not_revive_a_used_one(admin_client):
    address = reverse("invite_person")
    form = form_on(admin_client, address)
    first, second = (
        re.search(r"http://testserver/[\w/-]+", admin_client.post(address, form).text)[0] for _ in range(2)
    )
    assert (first, Invitation.objects.count(), Client().get(first).status_code) == (second, 1, 200)
    Invitation.objects.all().delete()
    admin_client.post(address, form)
    assert not Invitation.objects.exists()


def test_a_corrected_file_of_the_same_name_and_size_is_no_repeat(owner, questionnaire):
    address = f"/questionnaires/{questionnaire.pk}/edit/spreadsheet/"
    form = form_on(owner, address)
    for wording in ("I lkie it", "I like it"):
        sent = owner.post(address, form | {"file": SimpleUploadedFile("q.csv", f"code,text\na1,{wording}\n".encode())})
    owner.post(sent["Location"], {"confirm": ""})
    questionnaire.refresh_from_db()
    assert questionnaire.draft.by_code["a1"].text == "I like it"
