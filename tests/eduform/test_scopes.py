"""A colleague with only some groups or rounds finds nobody else's students at any URL."""

import re
from types import SimpleNamespace

import pytest

from eduform.exports import formats
from eduform.exports.tables import TABLES
from eduform.lti.models import Course, GradeDelivery, Passback, Platform
from questionnaires.models import Access, Attempt, Questionnaire, Role, Seat
from tests import courses, factories
from tests.crawling import follow_links, read_reply, send, type_addresses, with_queries
from tests.eduform.exports.test_building import work
from tests.school import add_course_teacher
from tests.student import Page, download

# All that the colleague must not find has this in it, but for ids, codes and numbers.
THEIRS = "Zebra"


@pytest.fixture
def school(owner):
    questionnaire = courses.make_questionnaire(owner.user)
    questionnaire.samples.update(name=f"{THEIRS}.csv")
    mine, theirs = (questionnaire.groups.create(name=name) for name in ("Mine", THEIRS))
    school = SimpleNamespace(
        questionnaire=questionnaire,
        mine=mine,
        theirs=theirs,
        named=factories.open_round(questionnaire, name="Autumn", access=Access.CODES),
        anonymous=factories.open_round(questionnaire, name="Feedback", named=False, group_size=4321),
        hidden=factories.open_round(questionnaire, name=f"{THEIRS} round", access=Access.CODES),
    )
    school.shared = [school.named, school.anonymous]
    return school


def fill(school, *, shares_rounds):
    """Those whom the colleague may not see are in their rounds too, or only in another."""
    for round_ in school.shared:
        courses.add_students(round_, school.mine, 6, choice="1")
    add_others(school, 7, shares_rounds=shares_rounds)
    factories.seal(school.anonymous)
    waiting = school.questionnaire.participants.create(name=f"{THEIRS} late", group=school.theirs)
    (school.named if shares_rounds else school.hidden).seats.create(participant=waiting, group=school.theirs)


def add_others(school, number, *, shares_rounds, choice="3"):
    for round_ in (school.hidden, *(school.shared if shares_rounds else [])):
        courses.add_students(round_, school.theirs, number, choice=choice, in_full=choice == "2", language="de")


def add_mail_and_grades():
    """Every seat that has none gets a letter and a grade, which have both failed."""
    platform, _is_new = Platform.objects.get_or_create(name="Moodle")
    for seat in Seat.objects.filter(letters=None).select_related("round", "group", "participant"):
        person, reason = seat.participant, f"No {seat.participant.name} here"
        mailing = seat.round.mailings.create(wording={"words": f"Dear {seat.group}"})
        seat.letters.create(mailing=mailing, address=person.email, state="failed", reason=reason)
        course, _is_new = Course.objects.get_or_create(platform=platform, context=seat.group_id, title=seat.group.name)
        link, _is_new = course.links.get_or_create(round=seat.round, group=seat.group, passback=Passback.MARKS)
        learner, _is_new = person.learners.get_or_create(
            platform=platform, questionnaire=person.questionnaire, subject=person.name
        )
        GradeDelivery.objects.create(
            line_item=link.line_items.get_or_create()[0],
            enrolment=link.enrolments.create(seat=seat, learner=learner),
            seat=seat,
            error=reason,
        )


def list_secrets(school):
    secrets = [THEIRS, school.theirs.slug, school.hidden.slug]
    secrets += [pk[:12] for pk in Attempt.objects.filter(group=school.theirs).values_list("pk", flat=True)]
    for seat in Seat.objects.filter(group=school.theirs).select_related("participant"):
        secrets += [seat.key, seat.code, seat.printed_code, seat.participant.pseudonym]
    return secrets


def type_all(school):
    questionnaire, others = school.questionnaire, Attempt.objects.filter(group=school.theirs)
    seat = Seat.objects.filter(group=school.theirs, used=True, round__in=[school.named, school.hidden]).last()
    seats = [seat, Seat.objects.get(group=school.theirs, used=False)]
    ids = {
        "questionnaires": [questionnaire.pk],
        "rounds": [school.named.pk, school.anonymous.pk, school.hidden.pk],
        "samples": [questionnaire.samples.first().pk],
        "fits": [questionnaire.fits.get().pk],
        "models": [questionnaire.stored_models.get().pk],
        "downloads": [1],
        "groups": [school.theirs.pk],
        **{name: [each.pk for each in seats] for name in ("class-list", "people")},
        **{name: [each.participant_id for each in seats] for name in ("participants", "roster")},
        "share": [questionnaire.shares.get().pk],
        "lms": [Platform.objects.get().pk],
        None: [1],
    }
    attempts = [others.filter(round=seat.round).first().pk]
    words = {
        "kind": ["rounds", "samples", "questionnaires", "reminders"],
        "language": ["de"],
        "table": list(TABLES),
        "suffix": ["csv"],
        "code": ["why", "year"],
        "attempt_id": attempts,
        None: [*attempts, seat.participant.pseudonym, school.theirs.slug],
    }
    return list(type_addresses(ids, words))


def is_beside_whole(reply):
    return '<option value="beside:whole" selected>' in reply.text


@pytest.mark.parametrize("role", [Role.READER, Role.EDITOR])
@pytest.mark.parametrize("limit", ["groups", "rounds"])
def test_no_url_shows_or_depends_on_anyone_elses_students(django_user_model, owner, school, role, limit):
    shares_rounds = limit == "groups"
    spring = factories.open_round(school.questionnaire, name="Spring", access=Access.CODES)
    school.shared.append(spring)
    fill(school, shares_rounds=shares_rounds)
    school.named.seats.create(
        participant=school.questionnaire.participants.create(name="Mine late", group=school.mine), group=school.mine
    )
    add_mail_and_grades()
    given = [school.mine] if shares_rounds else school.shared
    client = add_course_teacher(django_user_model, school.questionnaire, role=role, **{limit: given})
    assert THEIRS in owner.get(school.hidden.get_absolute_url()).text  # It also makes the release, once.
    owner.get(school.anonymous.get_absolute_url())

    replies = follow_links(client)
    assert {address: reply.status for address, reply in replies.items() if reply.status >= 400} == {}
    everything = "".join(reply.text for reply in replies.values())
    assert all(own in everything for own in ("Mine1 Name", "Mine1-id", "Mine1 wrote", "Mine1 commented", "Supple"))
    assert "6 students finished both" in everything and ("No Mine1 Name here" in everything) == (role == Role.EDITOR)
    for person in school.questionnaire.participants.filter(name__in=["Mine1 Name", "Mine late"]):
        replies |= {each: send(client, each) for each in (f"/participants/{person.pk}/{end}" for end in ("", "data/"))}
    assert {address: reply.status for address, reply in replies.items() if reply.status >= 400} == {}

    typed = type_all(school)
    replies |= {address: send(client, address) for address in typed if address not in replies}
    opened = [address for address in typed if replies[address].status == 200]
    comparisons = [f"by={school.hidden.pk}", f"by=sample:{school.questionnaire.samples.get().pk}", "by=each:group"]
    by_hand = with_queries(opened, [f"group={school.theirs.pk}&models&round={school.hidden.pk}"])
    by_hand += with_queries([each for each in opened if each.endswith("/compare/")], comparisons)
    pairs = [f"before={school.hidden.pk}&after={spring.pk}", f"after={school.hidden.pk}"]
    by_hand += with_queries([each for each in opened if each.endswith("/change/")], pairs)
    lists = [each for each in opened if each.endswith(("/roster/", "/class-list/", "/mail/", "/students/"))]
    by_hand += with_queries(lists, ["q=ebra"])
    replies |= {address: send(client, address) for address in by_hand}
    assert max(reply.status for reply in replies.values()) < 500

    seat = Seat.objects.filter(group=school.theirs, used=True, round__in=[school.named, school.hidden]).last()
    data = {"attempt": seat.participant.attempts.get(round=seat.round).pk, "reissue": seat.pk, "start": ""}
    data |= {"disconnect": seat.enrolments.get().link_id, "replace": ""}
    posted = {f"POST {each}": send(client, each, data) for each in typed if replies[each].status in (200, 405)}
    secrets = re.compile("|".join(list_secrets(school)), re.IGNORECASE)
    sizes = re.compile(r"[ >](317|4321)[ <]" if shares_rounds else "[ >]317[ <]")  # the sample's, and a whole round's
    texts = {address: reply.text for address, reply in (replies | posted).items()}
    leaks = {address: secrets.search(text) or sizes.search(text) for address, text in texts.items()}
    assert {address: found[0] for address, found in leaks.items() if found} == {}

    add_others(school, 11, shares_rounds=shares_rounds, choice="2")
    add_mail_and_grades()
    courses.add_earlier(school.questionnaire, rows=slice(40))
    courses.add_students(factories.open_round(school.questionnaire, name="Another"), school.theirs, 1)
    owner.get(school.anonymous.get_absolute_url())
    steady = {
        address: reply for address, reply in replies.items() if reply.status == 200 and not is_beside_whole(reply)
    }
    assert len(steady) > 60
    assert [address for address, reply in steady.items() if send(client, address) != reply] == []


@pytest.fixture
def teacher(django_user_model, school):
    return add_course_teacher(django_user_model, school.questionnaire, groups=[school.mine])


def read(client, address):
    return Page(client.get(address, follow=True), address)


def test_they_get_the_profiles_words_but_nothing_of_the_fit(school, teacher):
    courses.add_students(school.named, school.mine, 6, choice="1")
    stored, home = school.questionnaire.stored_models.get(), school.questionnaire.get_absolute_url()
    assert "Reed Supple and quick." in read(teacher, stored.get_absolute_url()).text
    assert "sample" not in read(teacher, school.named.get_absolute_url()).text
    assert teacher.get(f"{home}file/").json()["models"] == []
    teacher.post(f"{home}duplicate/")
    copy = Questionnaire.objects.get(owner=teacher.user)
    assert (len(copy.definition.questions), copy.stored_models.count()) == (13, 0)


def test_counts_are_of_their_own_students(school, teacher):
    fill(school, shares_rounds=True)
    home = read(teacher, "/").text
    assert "6 of 6 finished" in home and "2 rounds" in home
    assert read(teacher, school.questionnaire.get_absolute_url()).text.count("6 finished") == 2
    assert "Finished 6 of 6" in read(teacher, f"/rounds/{school.named.pk}/counts/").text


def test_their_students_get_the_groups_link(school, teacher):
    school.anonymous.groups.add(school.mine, school.theirs)
    address = school.anonymous.get_absolute_url()
    assert all(
        school.anonymous.group_path(school.mine)[:-1] in read(teacher, address + end).text for end in ("", "projector/")
    )
    teacher.user.shares.get().groups.add(school.theirs)
    page = read(teacher, address + "projector/")
    assert "Each group has its own link" in page.text and school.anonymous.slug not in page.html


def test_only_the_rounds_own_link_is_said_to_lead_to_no_group(owner, school, teacher):
    school.anonymous.groups.add(school.mine, school.theirs)
    address = school.anonymous.get_absolute_url()
    pages = read(owner, address), read(owner, f"{address}?group={school.mine.pk}"), read(teacher, address)
    assert [page.text.count("in no group") for page in pages] == [1, 0, 0]


def test_they_are_told_why_anonymous_answers_are_missing(school, teacher):
    round_, address = school.anonymous, school.anonymous.get_absolute_url()
    courses.add_students(round_, school.mine, 3)
    courses.add_students(round_, school.theirs, 9)
    assert "not released yet" in read(teacher, address).text
    factories.seal(round_)
    for end in ("", "marks/", "downloads/"):
        text = read(teacher, address + end).text
        assert "Answers are pooled" in text and "not released" not in text and "asked in the same way" not in text
    teacher.user.shares.get().groups.set([school.theirs])
    assert "2 finished students are not in these results Answers are pooled" in read(teacher, address).text
    assert len(download(teacher, round_, "wide")) == 7


def test_a_built_download_keeps_to_the_scope_and_goes_when_that_changes(school, teacher, monkeypatch):
    monkeypatch.setattr(formats, "CELLS_AT_ONCE", 10)
    fill(school, shares_rounds=True)
    share = teacher.user.shares.get()
    share.groups.add(school.theirs)
    tables = [f"/rounds/{school.named.pk}/wide.xlsx", f"{school.questionnaire.get_absolute_url()}comments.xlsx"]
    built = [teacher.get(table)["Location"] for table in tables]
    work()
    assert all(THEIRS in read_reply(teacher.get(page + "file/")).text for page in built)
    waiting = teacher.get(tables[0] + "?labels")["Location"]

    share.groups.remove(school.theirs)
    work()
    assert all("is gone" in read(teacher, page + "file/").text for page in (*built, waiting))
    for table in tables:
        page = teacher.get(table)["Location"]
        work()
        text = read_reply(teacher.get(page + "file/")).text
        assert "Mine1 Name" in text and THEIRS not in text


def test_a_colleagues_rights_are_read_once(school, teacher, django_assert_max_num_queries):
    courses.add_students(school.named, school.mine, 1)
    with django_assert_max_num_queries(25) as queries:
        teacher.get(school.named.get_absolute_url())
    assert sum(each["sql"].startswith('SELECT "questionnaires_share"') for each in queries) == 1
