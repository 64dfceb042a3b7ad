"""Registering a platform, the site's own keys, and backups."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta
from html import unescape

import jwt
import pytest
from django.test import Client
from django.utils import timezone

from benchmarks.site import command, shell
from eduform.accounts.models import ProviderIdentity
from eduform.lti import registering, tool_keys
from eduform.lti.models import Platform, RegistrationLink, ToolKey
from eduform.lti.outgoing import is_allowed
from eduform.lti.working import tidy_platforms
from eduform.site.backup import write_backup
from questionnaires.models import LiveTranslation, Participant
from questionnaires.participants.seats import remove_seat
from tests import factories, school
from tests.launching import ADA, TEACHER, Visitor, answer, pick, work
from tests.lms import HANG, MEMBERS, SCORE, TOOL
from tests.student import Page, Student


def make_link(administrator):
    return re.search(r'id="secret-link">([^<]+)', administrator.post("/lms/registration-link/").text)[1]


def register(lms, link):
    browser = Student()
    page = browser.get(lms.registration_url(link))
    return browser.post(link, page.fields) if page.status == 200 else page


def test_a_platform_is_registered_by_hand(new_lms, administrator):
    lms, page = new_lms(is_registered=False), Page(administrator.get("/lms/new/"), "/lms/new/")
    assert all(f"http://testserver/lti/{word}/" in page.text for word in ("login", "launch", "jwks"))
    assert (
        json.loads(unescape(re.search(r"readonly>([^<]+)", page.html)[1]))["oidc_initiation_url"]
        == "http://testserver/lti/login/"
    )
    refused = administrator.post("/lms/new/", lms.details | {"token_url": "http://lms.example/token"}).text
    assert "begins with https://" in refused and "http://lms.example/token" in refused
    administrator.post("/lms/new/", lms.details)
    assert "registered already" in administrator.post("/lms/new/", lms.details).text
    assert "Connect your EDUFORM account" in Visitor(lms, TEACHER, "bio").page.text


def test_a_changed_key_address_drops_the_keys_at_once(lms, activity, administrator):
    administrator.post(lms.platform.get_absolute_url(), lms.details | {"keys_url": f"{lms.address}/moved"})
    assert "could not be fetched" in Visitor(lms, ADA, activity).page.text
    assert "Keys not fetched" in administrator.get("/lms/").text


def test_an_unknown_deployment_is_offered_to_the_administrator(lms, administrator):
    lms.deployment, address = "second", f"/lms/{lms.platform.pk}/deployment/"
    assert Visitor(lms, TEACHER, "bio").page.status == 400
    assert "<code>second</code>" in administrator.get("/lms/").text
    administrator.post(address, {"deployment": "not the one shown", "accept": ""})
    assert Visitor(lms, TEACHER, "bio").page.status == 400
    administrator.post(address, {"deployment": "second", "accept": ""})
    assert Visitor(lms, TEACHER, "bio").page.status == 200


def test_removing_a_platform_keeps_rosters_and_answers(lms, activity, round_, administrator):
    answer(lms, ADA, activity)
    assert "Courses: 1" in administrator.get("/lms/").text
    assert "Remove School LMS?" in administrator.post(f"/lms/{lms.platform.pk}/delete/").text
    administrator.post(f"/lms/{lms.platform.pk}/delete/", {"confirmed": ""})
    assert (Platform.objects.count(), Participant.objects.count(), round_.attempts.count()) == (0, 1, 1)


def test_dynamic_registration_works_once(new_lms, administrator):
    lms, link, browser = new_lms(is_registered=False), make_link(administrator), Student()
    form = browser.get(lms.registration_url(link)).fields
    assert lms.requests == []
    assert all("EDUFORM is registered" in browser.post(link, form).text for _double_click in "12")
    assert (lms.count("register"), dict(browser.client.cookies)) == (1, {})
    assert lms.registration["scope"].split() == [SCORE, MEMBERS]
    assert lms.registration[TOOL]["messages"][0]["type"] == "LtiDeepLinkingRequest"
    assert Visitor(lms, TEACHER, "bio").page.status == 200
    other = new_lms(is_registered=False)
    assert "has been used" in register(other, link).text
    assert "has been used" in browser.post(link, form | {"openid_configuration": f"{other.address}/configuration"}).text
    assert "registered already" in register(lms, make_link(administrator)).text
    assert (other.requests, Platform.objects.count()) == ([], 1)


@pytest.mark.parametrize(("product", "audience"), [("canvas", ""), ("another", "sso.example")])
def test_the_audience_that_a_platform_names_is_used_unless_it_is_canvas(new_lms, administrator, product, audience):
    lms = new_lms(is_registered=False)
    lms.configuration = {
        "authorization_server": "sso.example",
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": product},
    }
    register(lms, make_link(administrator))
    assert Platform.objects.get().token_audience == audience


def test_canvas_is_told_its_placements(new_lms, administrator):
    lms = new_lms(is_registered=False)
    lms.deployment = None
    lms.configuration = {
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": "canvas"}
    }
    assert "gave no deployment id" in register(lms, make_link(administrator)).text
    assert "assignment_selection" in lms.registration[TOOL]["messages"][0]["placements"]


def test_an_address_expires_and_can_be_withdrawn(new_lms, administrator):
    lms, expired = new_lms(is_registered=False), make_link(administrator)
    RegistrationLink.objects.update(expires_at=timezone.now())
    withdrawn = make_link(administrator)
    administrator.post("/lms/registration-link/", {"withdraw": ""})
    assert [register(lms, link).status for link in (expired, withdrawn)] == [400, 400]


@pytest.mark.parametrize(
    ("faults", "configuration", "cause"),
    [
        ({"register": 401}, {}, "answered 401"),
        ({"configuration": HANG}, {}, "did not answer"),
        ({"register": (200, {})}, {}, "no client id"),
        ({}, {"issuer": "https://canvas.example"}, "comes from another server"),
        ({}, {"jwks_uri": "http://lms.example/keys"}, "jwks_uri must be an https address"),
    ],
)
def test_a_failed_registration_can_be_tried_again(new_lms, administrator, monkeypatch, faults, configuration, cause):
    monkeypatch.setattr(registering, "SECONDS_FOR_EACH_REQUEST", 1)
    lms, link = new_lms(is_registered=False), make_link(administrator)
    lms.faults, lms.configuration = faults, configuration
    assert cause in register(lms, link).text and not Platform.objects.exists()
    lms.faults, lms.configuration = {}, {}
    assert "EDUFORM is registered" in register(lms, link).text


def test_plain_http_is_only_for_a_trial_on_one_machine(settings):
    never = ["http://lms.example/", "ftp://localhost/", "https://a@lms.example/", "https://", "https://lms.example:x/"]
    assert not any(map(is_allowed, [*never, "http://localhost\\@lms.example/", "http://localhost.example/"]))
    assert is_allowed("http://localhost:8001/keys")
    settings.PUBLIC_URL = "https://forms.example.edu"
    assert (is_allowed("http://localhost:8001/keys"), is_allowed("https://lms.example/keys")) == (False, True)


def test_a_new_key_is_published_before_it_signs_and_the_old_one_after(administrator):
    def published():
        return Client().get("/lti/jwks/").json()["keys"]

    def signing():
        token = tool_keys.sign({})
        kid = jwt.get_unverified_header(token)["kid"]
        jwt.decode(token, jwt.PyJWKSet(published())[kid], algorithms=["RS256"])
        return kid

    [first] = published()
    assert set(first) == {"kty", "n", "e", "kid", "alg", "use"}
    administrator.post("/lms/keys/")
    [_first, second] = published()
    assert signing() == first["kid"]
    ToolKey.objects.update(created_at=timezone.now() - timedelta(hours=2))
    tidy_platforms()
    assert (signing(), published()) == (second["kid"], [first, second])
    ToolKey.objects.update(created_at=timezone.now() - timedelta(days=8))
    tidy_platforms()
    assert published() == [second]
    administrator.post("/lms/keys/", {"withdraw": second["kid"], "confirmed": ""})
    assert signing() != second["kid"]


@pytest.mark.django_db(transaction=True)
def test_a_backup_has_the_keys_and_no_way_to_an_anonymous_attempt(lms, owner, questionnaire, tmp_path, monkeypatch):
    for named in (True, False):
        Visitor(lms, ADA, pick(lms, owner, factories.open_round(questionnaire, access="lms", named=named))).start()
    # The test case forbids connections that the settings do not name.
    monkeypatch.setattr("django.db.backends.base.base.BaseDatabaseWrapper.ensure_connection", connect_any)
    write_backup(tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        assert backup.execute("SELECT length(way_back) FROM questionnaires_seat ORDER BY id").fetchall() == [
            (32,),
            (0,),
        ]
        assert backup.execute("SELECT private FROM lti_toolkey").fetchall() == [(ToolKey.objects.get().private,)]


LIST_ROWS = """
import json
from django.apps import apps
from eduform.site.backup import PASSING
tables = [each for each in apps.get_models(include_auto_created=True) if each._meta.label not in PASSING]
ours = [each for each in tables if each._meta.app_label in ("accounts", "lti", "questionnaires")]
rows = {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in ours}
listed = json.dumps(rows, sort_keys=True, default=str)
"""


@pytest.mark.django_db(transaction=True)
def test_a_whole_school_is_restored_row_for_row(lms, owner, questionnaire, tmp_path, monkeypatch, django_user_model):
    groups = school.add_groups(questionnaire, A=2).values()
    round_ = school.open_for_roster(questionnaire)
    round_.invited_groups.set(groups)
    school.add_course_teacher(django_user_model, questionnaire, groups=groups, rounds=[round_])
    answer(lms, ADA, pick(lms, owner, round_))
    work()
    remove_seat(round_.seats.first())
    round_.mailings.create(sender=owner.user).letters.create(seat=round_.seats.first(), address="a@b.fi", state="sent")
    LiveTranslation.objects.create(questionnaire=questionnaire, language="fi")
    ProviderIdentity.objects.create(user=owner.user, issuer="https://login.example", subject="1")
    monkeypatch.setattr("django.db.backends.base.base.BaseDatabaseWrapper.ensure_connection", connect_any)
    write_backup(tmp_path / "backup")
    command(tmp_path / "new", "restore", tmp_path / "backup")
    exec(LIST_ROWS, before := {})
    assert all(rows for label, rows in before["rows"].items() if label.startswith("lti."))
    assert json.loads(shell(tmp_path / "new", LIST_ROWS + "print(listed)")) == json.loads(before["listed"])


def connect_any(database):
    if database.connection is None:
        database.connect()
