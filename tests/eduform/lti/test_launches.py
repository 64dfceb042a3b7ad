"""The checks of a launch, and the platform's keys."""

import time
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.test import Client
from django.utils import timezone

from eduform.lti import platform_keys
from eduform.lti.claims import CourseRole, read_role
from eduform.lti.models import PendingLogin, Platform
from eduform.lti.working import tidy_platforms
from questionnaires.models import Participant
from tests.launching import ADA, GONE, Visitor, authenticate
from tests.lms import DRIP, HANG, LTI, read_claims, signer
from tests.student import Student

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"


def post(fields):
    return Student().post("/lti/launch/", fields)


def check_refusal(page, cause):
    assert (page.status, cause in page.text) == (400, True), page.text
    assert "X-Frame-Options" not in page.response
    assert "frame-ancestors" not in page.response["Content-Security-Policy"]


def test_the_login_asks_as_the_specification_says(lms, activity):
    given = dict(parse_qsl(urlsplit(lms.login_url(ADA, activity)).query))
    first, second = (dict(parse_qsl(urlsplit(Client().post("/lti/login/", given)["Location"]).query)) for _ in "12")
    assert first.pop("state") != second["state"] and first.pop("nonce") != second["nonce"]
    assert first == {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": "client-1",
        "redirect_uri": "http://testserver/lti/launch/",
        "login_hint": "s1",
        "lti_message_hint": given["lti_message_hint"],
    }


def test_a_login_is_refused_with_its_cause(lms, activity):
    given = dict(parse_qsl(urlsplit(lms.login_url(ADA, activity)).query))
    assert Client().post("/lti/login/", given | {"client_id": ""}).status_code == 303
    Platform.objects.create(**lms.details | {"client_id": "another school"})
    for changes, cause in [
        ({"iss": "https://other.example"}, "No LMS with the issuer"),
        ({"iss": "nul\0"}, "No LMS with the issuer"),
        ({"client_id": "unknown"}, "No LMS with the issuer"),
        ({"client_id": ""}, "registered more than once"),
        ({"login_hint": ""}, "no “login_hint”"),
        ({"target_link_uri": "https://other.example/lti/launch/"}, "target"),
    ]:
        check_refusal(Student().post("/lti/login/", given | changes), cause)


def test_each_claim_is_checked(lms, activity):
    now = int(time.time())
    for changes, cause in [
        ({"iss": "https://other.example"}, "issuer"),
        ({"aud": "another"}, "audience"),
        ({"aud": ["client-1", "another"]}, "audience"),
        ({"aud": GONE}, "audience"),
        ({"azp": "another"}, "azp"),
        ({"nonce": "another"}, "nonce"),
        ({"nonce": GONE}, "nonce"),
        ({"exp": now - 100}, "has expired"),
        ({"exp": GONE}, "no valid expiry"),
        ({"exp": float("nan")}, "no valid expiry"),
        ({"iat": "today"}, "no valid issue time"),
        ({"iat": now + 600}, "in the future"),
        ({"nbf": now + 600}, "in the future"),
        ({"iat": now - 3000}, "too long ago"),
        ({LTI + "version": "1.1"}, "version"),
        ({LTI + "message_type": "LtiStartProctoring"}, "message type"),
        ({LTI + "message_type": []}, "message type"),
        ({LTI + "deployment_id": "another"}, "deployment “another”"),
        ({LTI + "deployment_id": GONE}, "no deployment"),
        ({LTI + "target_link_uri": "http://testserver/admin/"}, "target"),
        ({LTI + "target_link_uri": GONE}, "target"),
        ({LTI + "resource_link": {}}, "resource link"),
        ({LTI + "context": "bio"}, "which course"),
        ({LTI + "roles": GONE}, "list of roles"),
        ({LTI + "roles": []}, "neither"),
        ({LTI + "roles": [INSTITUTION + "Student"]}, "neither"),
        ({LTI + "custom": GONE}, "No round has been picked"),
        ({LTI + "custom": {"eduform_link": "1"}}, "is gone"),
        ({"sub": GONE}, "who you are"),
        ({"sub": "x" * 256}, "who you are"),
    ]:
        check_refusal(Visitor(lms, ADA, activity, changes).page, cause)
    assert not Participant.objects.exists()
    allowed = {"aud": ["client-1"], "azp": GONE, "iat": now + 20, "name": "A\0da <b>", "email": 5, "locale": {}}
    assert "only for A da <b>." in Visitor(lms, ADA, activity, allowed).page.text


def test_the_signature_and_its_algorithm_are_checked(lms, activity):
    ours, other = signer("first").key.key, signer("tool").key.key
    for key, algorithm, headers, cause in [
        (other, "RS256", {"kid": "first"}, "signature is not valid"),
        (other, "RS256", {"kid": "other"}, "not among"),
        (ours, "RS256", {}, "does not name the key"),
        (ours, "PS256", {"kid": "first"}, "must be RS256"),
        ("a secret that is long enough for it", "HS256", {"kid": "first"}, "must be RS256"),
        (None, "none", {"kid": "first"}, "must be RS256"),
    ]:
        fields = authenticate(lms, ADA, activity)
        token = jwt.encode(read_claims(fields["id_token"]), key, algorithm, headers)
        check_refusal(post(fields | {"id_token": token}), cause)
    for token in ("text", "a.b.c", "W10.e30.", "é.é.é", "x" * 200_000):
        check_refusal(post(authenticate(lms, ADA, activity) | {"id_token": token}), "not a signed JWT")


def test_a_launch_works_once_and_not_for_long(lms, activity):
    first, second, late = (authenticate(lms, ADA, activity) for _ in "123")
    assert post(first).status == 200
    check_refusal(post(first), "used already")
    check_refusal(post(first | {"state": second["state"]}), "nonce")
    PendingLogin.objects.update(expires_at=timezone.now())
    check_refusal(post(late), "has expired")
    tidy_platforms()
    assert not PendingLogin.objects.exists()


def test_one_platform_cannot_use_anothers_link(lms, new_lms, activity):
    other = new_lms()
    check_refusal(Visitor(other, ADA, other.add_activity("bio", activity.item)).page, "is gone")


def test_the_platforms_own_refusal_is_shown(lms):
    check_refusal(post({"error": "login_required", "state": "x"}), "refused the login: login_required")
    check_refusal(Student().get("/lti/launch/"), "opened by an LMS")


def test_a_platform_that_is_switched_off_gets_nobody_in(lms, activity):
    fields = authenticate(lms, ADA, activity)
    Platform.objects.update(is_active=False)
    check_refusal(post(fields), "switched off")
    check_refusal(Student().get(lms.login_url(ADA, activity)), "switched on")


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        (["Learner"], CourseRole.LEARNER),
        (["urn:lti:role:ims/lis/Learner"], CourseRole.LEARNER),
        ([MEMBERSHIP + "#Learner", INSTITUTION + "Instructor", INSTITUTION + "Administrator"], CourseRole.LEARNER),
        ([MEMBERSHIP + "/Learner#Instructor"], CourseRole.LEARNER),
        (["Instructor"], CourseRole.INSTRUCTOR),
        ([MEMBERSHIP + "/Instructor#TeachingAssistant", "Learner"], CourseRole.INSTRUCTOR),
        ([MEMBERSHIP + "#Mentor", "https://other.example/membership#Instructor", None], CourseRole.OTHER),
        (["urn:lti:instrole:ims/lis/Instructor"], CourseRole.OTHER),
    ],
)
def test_only_roles_in_the_course_count(roles, expected):
    assert read_role(roles) == expected


def age_keys(**time):
    then = timezone.now() - timedelta(**time)
    Platform.objects.update(keys_asked_at=then, keys_fetched_at=then)


def test_keys_are_kept_fetched_for_a_new_kid_and_dropped_when_withdrawn(lms, activity):
    assert (Visitor(lms, ADA, activity).page.status, lms.count("keys")) == (200, 1)
    old = authenticate(lms, ADA, activity)
    lms.kids = ["second"]
    for _ in range(3):
        check_refusal(Visitor(lms, ADA, activity).page, "not among")
    assert lms.count("keys") == 1
    age_keys(seconds=31)
    assert (Visitor(lms, ADA, activity).page.status, lms.count("keys")) == (200, 2)
    check_refusal(post(old), "not among")


def test_a_withdrawn_key_is_dropped_though_no_new_one_has_signed(lms, activity):
    fields = authenticate(lms, ADA, activity)
    lms.kids = ["second"]
    age_keys(minutes=16)
    check_refusal(post(fields), "not among")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (500, "answered 500"),
        (HANG, "did not answer"),
        (DRIP, "did not answer"),
        ((302, {}, {"Location": "/page"}), "redirect"),
        ((200, "<p>Maintenance"), "JSON"),
        ((200, {"keys": ["x" * 2**20]}), "more than 1 MB"),
        ((200, {"keys": [1, {"kty": "RSA", "kid": "first", "n": "AQAB", "e": "AQAB"}, {"kty": "RSA"}]}), None),
    ],
)
def test_known_keys_outlast_a_failing_platform_for_a_day(lms, activity, monkeypatch, fault, cause):
    monkeypatch.setattr(platform_keys, "SECONDS_TO_FETCH", 0.4)
    lms.faults["keys"] = fault
    age_keys(hours=2)
    assert Visitor(lms, ADA, activity).page.status == (200 if cause else 400)
    age_keys(hours=25)
    check_refusal(Visitor(lms, ADA, activity).page, cause or "not among")
    assert (lms.count("keys"), lms.count("page")) == (3, 0)
