from datetime import UTC, datetime

import pytest
from django.contrib.auth.decorators import login_not_required
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpResponse
from django.urls import path
from django.utils import timezone

from eduform.accounts.models import User


def tell_zone(request):
    return HttpResponse(timezone.get_current_timezone_name())


urlpatterns = [
    path("teacher/", tell_zone),
    path("student/", login_not_required(lambda request: tell_zone(request))),
    path("broken/", lambda request: 1 / 0),
]


@pytest.fixture
def in_tokyo(teacher, settings):
    settings.ROOT_URLCONF = __name__
    User.objects.update(time_zone="Asia/Tokyo")
    return teacher


def test_the_account_page_saves_name_address_and_zone_only(teacher):
    form = {"first_name": "Émile", "last_name": "Roy", "email": "roy@example.edu", "time_zone": "America/Toronto"}
    teacher.post("/account/", form | {"username": "other", "is_superuser": "on"})
    assert User.objects.values(*form, "username", "is_superuser").get() == form | {
        "username": "Émile",
        "is_superuser": False,
    }


def test_times_are_shown_in_the_teachers_zone(administrator):
    User.objects.update(time_zone="Asia/Tokyo", last_login=datetime(2030, 5, 1, 22, 30, tzinfo=UTC))
    assert "May 2, 2030, 7:30 a.m." in administrator.get("/people/").text


def test_no_zone_is_left_for_the_next_request(in_tokyo):
    assert in_tokyo.get("/teacher/").text == "Asia/Tokyo"
    assert timezone.get_current_timezone_name() == "UTC"
    with pytest.raises(ZeroDivisionError):
        in_tokyo.get("/broken/")
    assert timezone.get_current_timezone_name() == "UTC"


def test_a_students_view_loads_no_session_even_in_a_teachers_browser(in_tokyo, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = in_tokyo.get("/student/")
    assert (response.text, response.get("Vary"), dict(response.cookies)) == ("UTC", None, {})


def test_a_zone_unknown_on_this_machine_falls_back_to_utc(in_tokyo):
    User.objects.update(time_zone="Mars/Olympus")
    assert in_tokyo.get("/teacher/").text == "UTC"


def migrate(target):
    return MigrationExecutor(connection).migrate(target).apps


def test_earlier_accounts_survive_the_upgrade_once_their_names_differ(transactional_db):
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    earlier = migrate([("accounts", "0001_initial")]).get_model("accounts", "User").objects
    try:
        earlier.create(username="Åsa")
        earlier.create(username="åsa")
        with pytest.raises(CommandError, match="'Åsa' and 'åsa' differ only in case"):
            migrate(latest)
    finally:
        earlier.filter(username="åsa").update(username="åsa2")
        migrate(latest)
    assert User.objects.get_by_natural_key("ÅSA").username == "Åsa"
