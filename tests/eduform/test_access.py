"""Every URL has a rule here, and is tried as each member of the cast."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from eduform.accounts import urls as accounts
from questionnaires.answering.arriving import launch_path
from questionnaires.authoring.images import store_image
from questionnaires.importing.question_uploads import store_questions
from questionnaires.importing.uploads import store_upload
from questionnaires.reading.banks.bank import Bank
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import TEXT
from tests import factories
from tests.conftest import signed_in
from tests.kinds import add_texts
from tests.student import Student

OK, DENIED, HIDDEN, SIGN_IN = "ok", 403, 404, "sign in"
# The course teacher is a reader of some groups. test_scopes.py looks at what such a colleague is shown.
CAST = ("owner", "editor", "reader", "course teacher", "outsider", "stranger")
ANYONE = (OK, OK, OK, OK, OK, OK)
TEACHERS = (OK, OK, OK, OK, OK, SIGN_IN)
READERS = (OK, OK, OK, OK, HIDDEN, SIGN_IN)
READERS_OF_ALL = (OK, OK, OK, DENIED, HIDDEN, SIGN_IN)
EDITORS = (OK, OK, DENIED, DENIED, HIDDEN, SIGN_IN)
OWNER = (OK, DENIED, DENIED, DENIED, HIDDEN, SIGN_IN)
UPLOADER = (OK, HIDDEN, HIDDEN, HIDDEN, HIDDEN, SIGN_IN)
ADMINISTRATORS = (HIDDEN, HIDDEN, HIDDEN, HIDDEN, HIDDEN, SIGN_IN)
ONLY_AN_LMS = (400,) * len(CAST)

# The URL's name, its method, what its arguments name, and who gets in.
RULES = [
    ("welcome", "get", ["slug"], ANYONE),
    ("welcome_group", "get", ["slug", "group's slug"], ANYONE),
    ("welcome_person", "get", ["listed slug", "key"], ANYONE),
    ("welcome_launched", "get", ["listed slug", "launch"], ANYONE),
    ("resume", "get", ["token"], ANYONE),
    ("answer", "get", ["token", "one", "one"], ANYONE),
    ("show_report", "get", ["token", "spent"], ANYONE),
    ("note_result_seen", "get", ["token"], ANYONE),
    ("mend_link", "get", ["dotted slug"], ANYONE),
    ("close_result", "post", ["token"], ANYONE),
    ("check_health", "get", [], ANYONE),
    ("lti_keys", "get", [], ANYONE),
    *((name, "post", [], ONLY_AN_LMS) for name in ("lti_login", "lti_launch", "lti_frame")),
    ("lti_register", "get", ["unknown"], ONLY_AN_LMS),
    ("connect_instructor", "post", ["unknown"], (400, 400, 400, 400, 400, SIGN_IN)),
    ("list_connections", "get", [], TEACHERS),
    *((name, "get", [], ADMINISTRATORS) for name in ("list_platforms", "add_platform")),
    *((name, "post", [], ADMINISTRATORS) for name in ("make_registration_link", "change_tool_keys")),
    *((name, "post", ["one"], ADMINISTRATORS) for name in ("edit_platform", "answer_deployment", "delete_platform")),
    *(("show_courses", method, ["round"], EDITORS) for method in ("get", "post")),
    ("home", "get", [], TEACHERS),
    ("upload_file", "get", [], TEACHERS),
    ("upload_file", "post", ["questionnaire"], EDITORS),
    ("preview_upload", "get", ["upload"], UPLOADER),
    ("preview_upload", "post", ["upload"], UPLOADER),
    *(("correct_column", method, ["upload", "one"], UPLOADER) for method in ("get", "post")),
    ("show_questionnaire", "get", ["questionnaire"], READERS),
    *(("list_languages", method, ["questionnaire"], EDITORS) for method in ("get", "post")),
    *(("edit_translation", method, ["questionnaire", "fi"], EDITORS) for method in ("get", "post")),
    *(("exchange_sheet", method, ["questionnaire", "fi"], EDITORS) for method in ("get", "post")),
    ("start_fit", "post", ["questionnaire"], EDITORS),
    ("show_fit", "get", ["fit"], READERS_OF_ALL),
    ("cancel_fit", "post", ["fit"], EDITORS),
    ("show_model", "get", ["model"], READERS),
    ("show_model", "post", ["model"], EDITORS),
    ("show_dry_run", "get", ["model"], READERS_OF_ALL),
    ("show_dry_run", "post", ["model"], EDITORS),
    ("check_round", "get", ["round"], READERS),
    ("add_round", "post", ["questionnaire"], EDITORS),
    ("show_round", "get", ["round"], READERS),
    ("close_round", "post", ["round"], EDITORS),
    ("reopen_round", "post", ["round"], EDITORS),
    ("write_questionnaire", "post", [], TEACHERS),
    ("write_quiz", "post", [], TEACHERS),
    ("show_manual", "get", [], TEACHERS),
    ("show_manual_page", "get", ["teachers"], TEACHERS),
    ("show_manual_image", "get", ["student.png"], TEACHERS),
    *((name, "get", ["questionnaire"], READERS) for name in ("list_versions", "offer_copies")),
    ("list_samples", "get", ["questionnaire"], READERS_OF_ALL),
    ("use_course_feedback", "post", [], TEACHERS),
    ("upload_questionnaire", "post", [], TEACHERS),
    ("download_questionnaire", "get", ["questionnaire"], READERS),
    ("duplicate_questionnaire", "post", ["questionnaire"], READERS),
    ("preview", "post", ["questionnaire"], READERS),
    ("edit_questionnaire", "post", ["questionnaire"], EDITORS),
    ("edit_details", "post", ["questionnaire"], EDITORS),
    ("add_part", "post", ["questionnaire"], EDITORS),
    ("edit_part", "post", ["questionnaire", "part"], EDITORS),
    ("add_questions", "post", ["questionnaire", "part"], EDITORS),
    ("edit_question", "post", ["questionnaire", "question"], EDITORS),
    *((name, "post", ["questionnaire", "part"], EDITORS) for name in ("add_question", "add_grid")),
    *((name, "post", ["questionnaire", "question"], EDITORS) for name in ("reword", "edit_grid")),
    ("retrace", "post", ["questionnaire"], EDITORS),
    ("offer_answers", "get", ["questionnaire"], EDITORS),
    ("define_theory", "post", ["questionnaire", "part"], EDITORS),
    ("publish_questionnaire", "post", ["questionnaire"], EDITORS),
    ("share_questionnaire", "post", ["questionnaire"], OWNER),
    ("change_share", "post", ["questionnaire", "share"], OWNER),
    ("delete_questionnaire", "post", ["questionnaire"], OWNER),
    ("edit_advice", "post", ["questionnaire"], EDITORS),
    ("download_plot", "get", ["model"], READERS_OF_ALL),
    ("show_elbow", "get", ["model"], READERS_OF_ALL),
    *(("ask_for_report", method, ["model"], READERS_OF_ALL) for method in ("get", "post")),
    ("choose_candidate", "post", ["model"], EDITORS),
    ("change_round", "post", ["round"], EDITORS),
    ("release_answers", "post", ["round"], EDITORS),
    ("seal_round", "post", ["round"], EDITORS),
    ("delete_round", "post", ["round"], OWNER),
    ("clear_trials", "post", ["round"], EDITORS),
    ("take_latest_version", "post", ["round"], EDITORS),
    ("delete_attempt", "post", ["round"], EDITORS),
    ("list_seats", "get", ["round"], EDITORS),
    ("print_codes", "get", ["round"], EDITORS),
    ("show_mail", "get", ["mailed round"], EDITORS),
    ("cancel_mail", "post", ["mailed round"], EDITORS),
    ("download_links", "get", ["mailed round", "csv"], EDITORS),
    *(("write_mail", method, ["mailed round", "invitations"], EDITORS) for method in ("get", "post")),
    *(("show_seat_mail", method, ["mailed round", "mailed seat"], EDITORS) for method in ("get", "post")),
    ("remove_seat", "post", ["seat's round", "seat"], EDITORS),
    *((name, "get", ["round"], READERS) for name in ("list_round_groups", "download_group_links")),
    ("draw_group_code", "get", ["round", "round's group"], READERS),
    *((name, "get", ["questionnaire"], READERS) for name in ("show_roster", "list_groups")),
    *((name, "post", ["questionnaire"], EDITORS) for name in ("list_groups", "import_roster", "merge_namesakes")),
    ("add_participant", "post", ["questionnaire"], EDITORS),
    *((f"{verb}_participant", "post", ["seat's participant"], EDITORS) for verb in ("correct", "remove", "merge")),
    *((name, "post", ["round's group"], EDITORS) for name in ("rename_group", "delete_group")),
    ("project_round", "get", ["round"], READERS),
    ("show_counts", "get", ["round"], READERS),
    ("print_report", "get", ["round"], READERS),
    ("show_wording", "get", ["round"], READERS),
    ("show_savings", "get", ["round"], READERS),
    ("show_subscales", "get", ["round"], READERS),
    ("list_loose_writings", "get", ["round"], READERS),
    ("list_comments", "get", ["round", "question"], READERS),
    ("list_answers", "get", ["written round", "free text"], READERS),
    ("list_sample_answers", "get", ["written sample", "free text"], READERS_OF_ALL),
    *((name, "get", ["sample"], READERS_OF_ALL) for name in ("show_sample", "show_sample_subscales", "compare_sample")),
    ("compare_groups", "get", ["round"], READERS),
    ("show_members", "get", ["round"], READERS),
    ("show_sample_members", "get", ["sample"], READERS_OF_ALL),
    ("show_change", "get", ["questionnaire"], READERS),
    ("download_joined", "get", ["questionnaire", "csv"], READERS),
    *((name, "get", ["named participant"], READERS) for name in ("show_participant", "export_participant")),
    ("erase_participant", "post", ["named participant"], EDITORS),
    ("show_marks", "get", ["quiz round"], READERS),
    ("list_students", "get", ["round"], READERS),
    ("show_student", "get", ["round", "attempt"], READERS),
    *(("list_downloads", "get", [f"{kind}s", kind], READERS) for kind in ("round", "questionnaire")),
    *(("download_table", "get", [f"{k}s", k, "wide", "csv"], READERS) for k in ("round", "questionnaire")),
    ("list_downloads", "get", ["samples", "sample"], READERS_OF_ALL),
    ("download_table", "get", ["samples", "sample", "wide", "csv"], READERS_OF_ALL),
    ("download_table", "get", ["rounds", "round", "parameters", "csv"], READERS_OF_ALL),
    ("fetch_download", "get", ["samples", "sample", "one"], READERS_OF_ALL),
    ("use_model", "post", ["model"], EDITORS),
    ("dismiss_fit", "post", ["fit"], EDITORS),
    ("show_image", "get", ["image"], ANYONE),
    ("switch_weights", "post", ["sample"], EDITORS),
    ("delete_sample", "post", ["sample"], EDITORS),
    ("upload_questions", "post", ["questionnaire"], EDITORS),
    *(("preview_questions", method, ["bank"], UPLOADER) for method in ("get", "post")),
    ("show_upload_image", "get", ["bank", "bank's image"], UPLOADER),
    *(("show_download", method, ["rounds", "round", "one"], READERS) for method in ("get", "post")),
    *(("fetch_download", "get", [f"{k}s", k, "one"], READERS) for k in ("round", "questionnaire")),
]


def url_names(patterns):
    for pattern in patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern.name
        elif pattern.namespace != "admin":
            yield from url_names(pattern.url_patterns)


def test_no_url_lacks_a_rule():
    """The accounts' URLs have a cast and rules of their own."""
    assert set(url_names(get_resolver().url_patterns)) - set(url_names(accounts.urlpatterns)) == {
        rule[0] for rule in RULES
    }


@pytest.fixture
def things(owner, adaptive_round, reader, editor):
    questionnaire = adaptive_round.questionnaire
    written = factories.with_questions(owner.user, Question("why", "Why?", kind=TEXT))
    quiz = factories.with_questions(owner.user, *factories.quiz_questions(2))
    for share in questionnaire.shares.all():
        quiz.shares.create(user=share.user, role=share.role)
        written.shares.create(user=share.user, role=share.role)
    seat = factories.open_round(questionnaire, access="codes", names=["Ada"]).seats.get()
    return {
        "group's slug": adaptive_round.groups.create(questionnaire=questionnaire, name="7A").slug,
        "round's group": adaptive_round.groups.get().pk,
        "seat": seat.pk,
        "seat's round": seat.round_id,
        "seat's participant": seat.participant_id,
        "listed slug": seat.round.slug,
        "key": seat.key,
        "mailed round": seat.round.pk,
        "mailed seat": seat.pk,
        "named participant": Student(seat.round, by=seat.personal_path).send(choose="1") and seat.participant_id,
        "launch": launch_path(seat, "en").split("/")[-2],
        "written round": factories.open_round(written).pk,
        "written sample": add_texts(written, why=["Because"]).pk,
        "free text": "why",
        "quiz round": factories.open_round(quiz).pk,
        "one": 1,
        "share": questionnaire.shares.first().pk,
        "image": store_image(questionnaire, b"picture"),
        "sample": questionnaire.samples.get().pk,
        "slug": adaptive_round.slug,
        "dotted slug": adaptive_round.slug + ".",
        "token": Student(adaptive_round).attempt_address.split("/")[2],
        "attempt": adaptive_round.attempts.get().pk,
        "part": "a",
        "question": "a1",
        "upload": store_upload(b"a,b\n1,2\n", owner=owner.user, name="a.csv").pk,
        "bank": store_questions(
            Bank(images={"a" * 32: b"picture"}), owner_id=owner.user.pk, questionnaire=questionnaire, name="a.gift"
        ).pk,
        "bank's image": "a" * 32,
        "questionnaire": questionnaire.pk,
        "fit": questionnaire.fits.get().pk,
        "model": questionnaire.stored_models.first().pk,
        "round": adaptive_round.pk,
    }


@pytest.fixture
def course_teacher(django_user_model, owner, things):
    """Has every group that there is, and every student is in one."""
    client = signed_in(django_user_model, "course teacher")
    for questionnaire in owner.user.questionnaires.all():
        group = questionnaire.groups.first() or questionnaire.groups.create(name="7A")
        questionnaire.participants.filter(group=None).update(group=group)
        for round_ in questionnaire.rounds.all():
            round_.groups.add(group)
            for rows in (round_.seats, round_.attempts):
                rows.filter(group=None).update(group=group)
        share = questionnaire.shares.create(user=client.user, role="reader", limits_groups=True)
        share.groups.set(questionnaire.groups.all())
    return client


def outcome(client, method, address):
    with transaction.atomic():
        response = getattr(client, method)(address)
        transaction.set_rollback(True)
    if response.get("Location", "").startswith(reverse("sign_in") + "?next="):
        return SIGN_IN
    return OK if response.status_code < 400 else response.status_code


def test_access(things, owner, editor, reader, course_teacher, outsider):
    clients, wrong = (owner, editor, reader, course_teacher, outsider, Client()), {}
    for name, method, arguments, expected in RULES:
        address = reverse(name, args=[things.get(argument, argument) for argument in arguments])
        if (found := tuple(outcome(client, method, address) for client in clients)) != expected:
            wrong[name, method] = dict(zip(CAST, found, strict=True))
    assert not wrong


def test_the_list_shows_only_ones_own_and_shared_questionnaires(owner, reader, outsider):
    assert ["Study survey" in client.get("/").text for client in (owner, reader, outsider)] == [True, True, False]


def test_teachers_posts_need_the_csrf_token(owner, plain_round):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    assert client.post(f"/rounds/{plain_round.pk}/close/").status_code == 403


def test_the_admin_is_for_operators(owner):
    assert owner.get("/admin/")["Location"].startswith("/admin/login/")
