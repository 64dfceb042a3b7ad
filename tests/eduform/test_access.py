"""Every URL has a rule here, and is tried as each member of the cast."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from questionnaires.models import Upload

OK, DENIED, HIDDEN, SIGN_IN = "ok", 403, 404, "sign in"
CAST = ("owner", "editor", "reader", "outsider", "stranger")
ANYONE = (OK, OK, OK, OK, OK)
TEACHERS = (OK, OK, OK, OK, SIGN_IN)
READERS = (OK, OK, OK, HIDDEN, SIGN_IN)
EDITORS = (OK, OK, DENIED, HIDDEN, SIGN_IN)
UPLOADER = (OK, HIDDEN, HIDDEN, HIDDEN, SIGN_IN)

# The URL's name, its method, what its arguments name, and who gets in.
RULES = [
    ("sign_in", "get", [], ANYONE),
    ("sign_out", "post", [], TEACHERS),
    ("welcome", "get", ["slug"], ANYONE),
    ("resume", "get", ["token"], ANYONE),
    ("answer", "get", ["token", "one", "one"], ANYONE),
    ("close_result", "post", ["token"], ANYONE),
    ("home", "get", [], TEACHERS),
    ("upload_file", "get", [], TEACHERS),
    ("upload_file", "post", ["questionnaire"], EDITORS),
    ("preview_upload", "get", ["upload"], UPLOADER),
    ("preview_upload", "post", ["upload"], UPLOADER),
    ("show_questionnaire", "get", ["questionnaire"], READERS),
    ("start_fit", "post", ["questionnaire"], EDITORS),
    ("show_fit", "get", ["fit"], READERS),
    ("cancel_fit", "post", ["fit"], EDITORS),
    ("show_model", "get", ["model"], READERS),
    ("show_model", "post", ["model"], EDITORS),
    ("show_dry_run", "get", ["model"], READERS),
    ("show_dry_run", "post", ["model"], EDITORS),
    ("check_round", "get", ["round"], READERS),
    ("add_round", "post", ["questionnaire"], EDITORS),
    ("show_round", "get", ["round"], READERS),
    ("close_round", "post", ["round"], EDITORS),
    ("reopen_round", "post", ["round"], EDITORS),
    ("download_table", "get", ["round", "table"], READERS),
]


def url_names(patterns):
    for pattern in patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern.name
        elif pattern.namespace != "admin":
            yield from url_names(pattern.url_patterns)


def test_no_url_lacks_a_rule():
    assert set(url_names(get_resolver().url_patterns)) == {rule[0] for rule in RULES}


@pytest.fixture
def things(owner, adaptive_round):
    questionnaire = adaptive_round.questionnaire
    return {
        "one": 1,
        "table": "wide",
        "slug": adaptive_round.slug,
        "token": Client().post(adaptive_round.student_path, {"nonce": "0" * 32})["Location"].split("/")[2],
        "upload": Upload.objects.create(owner=owner.user, name="a.csv", content=b"a,b\n1,2\n").pk,
        "questionnaire": questionnaire.pk,
        "fit": questionnaire.fits.get().pk,
        "model": questionnaire.stored_models.first().pk,
        "round": adaptive_round.pk,
    }


def outcome(client, method, address):
    with transaction.atomic():
        response = getattr(client, method)(address)
        transaction.set_rollback(True)
    if response.get("Location", "").startswith(reverse("sign_in") + "?next="):
        return SIGN_IN
    return OK if response.status_code < 400 else response.status_code


@pytest.mark.parametrize(("name", "method", "arguments", "expected"), RULES)
def test_access(things, owner, editor, reader, outsider, name, method, arguments, expected):
    address = reverse(name, args=[things[argument] for argument in arguments])
    clients = (owner, editor, reader, outsider, Client())
    assert dict(zip(CAST, (outcome(client, method, address) for client in clients), strict=True)) == dict(
        zip(CAST, expected, strict=True)
    )


def test_the_list_shows_only_ones_own_and_shared_questionnaires(owner, reader, outsider):
    assert ["Study survey" in client.get("/").text for client in (owner, reader, outsider)] == [True, True, False]


def test_teachers_posts_need_the_csrf_token(owner, plain_round):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    assert client.post(f"/rounds/{plain_round.pk}/close/").status_code == 403


def test_the_admin_is_for_operators(owner):
    assert owner.get("/admin/")["Location"].startswith("/admin/login/")
