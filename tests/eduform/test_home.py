from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from questionnaires.models import Questionnaire
from tests import factories
from tests.student import Page, Student


def home(client):
    return Page(client.get("/"), "/").text


def test_it_shows_what_is_open_and_how_it_is_going(owner, reader, outsider, questionnaire):
    hour = timedelta(hours=1)
    factories.seal(factories.open_round(questionnaire, name="Sealed"))
    factories.open_round(questionnaire, name="Past", closes_at=timezone.now() - hour)
    factories.open_round(questionnaire, name="Coming", opens_at=timezone.now() + hour, group_size=30)
    round_ = factories.open_round(questionnaire, name="Now", named=False, access="codes", names=["Ada", "Bo", "Cy"])
    students = [Student(round_, code=seat.code) for seat in round_.seats.all()]
    students[0].finish("1")
    students[1].send(choose="1")
    text = home(owner)
    assert "Now Open Anonymous Study survey 1 of 3 finished, 1 unfinished Coming Not open yet" in text
    assert "0 of 30 finished" in text
    assert not any(word in text for word in ("Sealed", "Past", "Ada"))
    assert ["1 of 3" in home(client) for client in (reader, outsider)] == [True, False]


def test_its_queries_do_not_grow_with_what_it_lists(owner, plain_round):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            home(owner)
        return len(queries)

    few = count_queries()
    for _ in range(10):
        other = factories.with_questions(owner.user, *factories.quiz_questions(1))
        factories.open_round(other, access="codes", names=["Ada"])
    assert count_queries() == few
    assert "3 more" in home(owner)


def test_a_new_quiz_opens_the_editor_with_a_quiz_part(owner):
    assert 'href="/quizzes/new/"' in owner.get("/").text
    page = owner.post("/quizzes/new/", {"title": "Sums", "language": "en"}, follow=True)
    assert "/edit/" in page.redirect_chain[-1][0]
    assert Questionnaire.objects.get().draft.parts[0].is_quiz
    assert "Sums Not published yet" in home(owner)


def test_every_tab_of_a_questionnaire_opens_for_whoever_is_shown_it(owner, reader, questionnaire):
    for client, count in ((owner, 10), (reader, 7)):
        tabs = client.get(questionnaire.get_absolute_url()).text.split('class="tabs"')[1].split("</nav>")[0]
        addresses = [link.split('"')[0] for link in tabs.split('href="')[1:]]
        assert len(addresses) == count
        assert all(f'href="{address}" aria-current="page"' in client.get(address).text for address in addresses)
