"""Who is in each profile by group and by language, for a course teacher and in an anonymous round. Simulated."""

import re
from statistics import mean

import pytest

from questionnaires.schema.definition import LANGUAGES
from tests import factories, school
from tests.eduform.reports.test_members import create_survey, read, simulate
from tests.kinds import add_attempts
from tests.teacher import Teacher

SIZES = {"Art": 30, "Biology": 24, "Chess": 3}


def is_high(row):
    return sum(int(row[f"a{n}"]) for n in range(1, 12)) > 22


def fill(survey, *, named):
    """Art has the highest answers, and Biology answers in Finnish."""
    groups = school.add_groups(survey, **dict.fromkeys(SIZES, 0))
    round_ = factories.open_round(survey, named=named)
    round_.groups.set(groups.values())
    add_attempts(round_, sorted(simulate(sum(SIZES.values())), key=is_high, reverse=True))
    names = [name for name, size in SIZES.items() for _ in range(size)]
    for attempt, name in zip(round_.attempts.order_by("finished_at"), names, strict=True):
        attempt.group, attempt.language = groups[name], "fi" if name == "Biology" else "en"
        attempt.save()
    if not named:
        factories.seal(round_)
    return round_, groups


@pytest.fixture
def survey(owner):
    return create_survey(owner.user)


def shares(client, round_, by):
    """Of the higher profile: each side's number of students, its estimate and its plain share."""
    table = read(client, round_, by).partition("95% range Uncorrected")[2]
    rows = re.findall(r"High & <i> (\D+) (\d+) [<>]?(\d+)% \S+ [<>]?(\d+)%", table)
    return {name: tuple(map(int, figures)) for name, *figures in rows}


def test_shares_by_group_and_language_are_those_of_the_download(owner, survey):
    round_, _groups = fill(survey, named=True)
    rows = [row for row in Teacher(owner, survey).download() if row["group"]]
    for by, column, names in (("each:group", "group", {}), ("each:language", "language", LANGUAGES)):
        found = shares(owner, round_, by)
        assert len(found) == len({row[column] for row in rows})
        for key in {row[column] for row in rows}:
            are_high = [row["a__profile_name"] == "High & <i>" for row in rows if row[column] == key]
            count, estimate, plain = found[names.get(key, key)]
            assert (count, plain) == (len(are_high), pytest.approx(100 * mean(are_high), abs=0.51))
            assert estimate == pytest.approx(plain, abs=4)


def test_a_course_teacher_has_only_their_own_groups(survey, django_user_model):
    round_, groups = fill(survey, named=True)
    teacher = school.add_course_teacher(django_user_model, survey, groups=[groups["Art"], groups["Chess"]])
    assert {name: each[0] for name, each in shares(teacher, round_, "each:group").items()} == {"Art": 30, "Chess": 3}
    assert "does not apply here" in read(teacher, round_, "each:language")
    assert teacher.get(f"/rounds/{round_.pk}/members/", {"group": groups["Biology"].pk}).status_code == 404


def test_an_anonymous_round_has_no_side_of_fewer_than_five(owner, survey):
    round_, _groups = fill(survey, named=False)
    by_group = shares(owner, round_, "each:group")
    assert set(by_group) == {"Art", "Biology", "Pooled, or no group"}
    for found in (by_group, shares(owner, round_, "each:language")):
        counts = [each[0] for each in found.values()]
        assert min(counts) >= 5
        assert not 0 < sum(SIZES.values()) - sum(counts) < 5


def test_the_page_has_its_tab(owner, survey):
    for source in (factories.open_round(survey), survey.samples.get()):
        path = f"{source.get_absolute_url()}members/"
        assert f'href="{path}">By profile</a>' in owner.get(source.get_absolute_url()).text
        assert f'href="{path}" aria-current="page"' in owner.get(path).text
