"""A teacher is shown the tabs that they use, and finds the rest under More."""

import re

import pytest
from django.urls import reverse

from eduform.lti.models import Platform
from tests import factories
from tests.roster import Registrar


@pytest.fixture
def office(owner):
    return Registrar(owner, factories.with_questions(owner.user, *factories.part("q", 2).questions))


def tabs(page):
    """Those that are shown, and those under More."""
    shown, _fold, more = page.html.split('class="tabs"')[1].split("</nav>")[0].partition("<details>")
    return [re.findall(r">([^<>]+)</a>", each) for each in (shown, more)]


def test_a_lone_teacher_sees_few(office):
    assert office.get("add_round").options["access"] == ["link", "codes"]
    round_ = office.open_round("codes", named="False", names="Ada\nBo")
    assert tabs(office.get("show_questionnaire"))[0] == ["Overview"]
    assert tabs(office.get("list_versions"))[0] == ["Overview", "Versions"]
    shown, more = tabs(office.get("show_round", round_.pk))
    assert shown == ["Results", "Class list", "Downloads", "Settings"]
    assert ("Links and mail" in more, "LMS" in more) == (True, False)


def test_a_school_sees_what_it_uses(office):
    office.load("name,email,group\nAda,ada@x.example,Art")
    office.open_round("everyone")
    round_ = office.open_round("everyone")
    Platform.objects.create(name="Moodle")
    assert "lms" in office.get("add_round").options["access"]
    assert tabs(office.get("show_questionnaire"))[0] == ["Overview", "Roster", "Groups", "Change"]
    shown, more = tabs(office.get("show_round", round_.pk))
    assert {"Groups", "Compare", "Links and mail"} <= set(shown) and {"Change", "LMS"} <= set(more)


@pytest.mark.parametrize("tab", ["show_round", "list_round_groups", "list_seats", "show_mail", "change_round"])
def test_the_chosen_group_stays_from_every_tab(office, tab):
    office.load("name,group\nAda,Art\nBo,Maths")
    round_, art = office.open_round("everyone"), office.group("Art")
    page = office.client.get(reverse(tab, args=[round_.pk]), {"group": art.pk})
    assert f'href="{round_.get_absolute_url()}?group={art.pk}"' in page.text
