import pytest

from questionnaires.models.scopes import Scope
from tests import factories
from tests.school import add_course_teacher, add_groups
from tests.teacher import Teacher


@pytest.fixture
def teacher(owner):
    return Teacher(owner, factories.with_questions(owner.user, *factories.part("q", 2).questions))


@pytest.fixture
def groups(teacher):
    return add_groups(teacher.questionnaire, **{"Art": 0, "Biology, 2nd year": 0})


def test_a_scope_is_given_shown_and_changed(teacher, groups, outsider):
    art, round_, address = groups["Art"], teacher.open_round(), f"{teacher.home}share/"
    page = teacher.post(address, {"username": "outsider", "role": "reader", "which_groups": "some", "groups": art.pk})
    assert "outsider Reader Art · All rounds" in page.text
    address += f"{teacher.questionnaire.shares.get().pk}/"
    teacher.submit(address, role="editor", which_rounds="some", rounds=round_.pk)
    share = teacher.questionnaire.shares.get()
    assert (share.role, share.scope) == ("editor", Scope(frozenset([art.pk]), frozenset([round_.pk])))
    teacher.submit(address, which_groups="all", which_rounds="all")
    share = teacher.questionnaire.shares.get()
    assert (share.scope, share.groups.count()) == (Scope(), 0)


def test_a_form_without_a_tick_keeps_what_was_typed(teacher, groups, outsider):
    page = teacher.post(f"{teacher.home}share/", {"username": "outsider", "role": "editor", "which_groups": "some"})
    assert "Tick at least one" in page.text and page.fields["username"] == "outsider"
    assert not teacher.questionnaire.shares.exists()


def test_nothing_widens_a_scope_by_accident(django_user_model, teacher, groups):
    client = add_course_teacher(django_user_model, teacher.questionnaire, name="ada", groups=[groups["Art"]])
    assert "already" in teacher.post(f"{teacher.home}share/", {"username": "ada", "role": "editor"}).text
    teacher.questionnaire.groups.all().delete()
    assert "No group is left" in teacher.get(f"{teacher.home}share/").text
    teacher.submit(f"{teacher.home}share/{client.user.shares.get().pk}/", role="editor")
    assert client.user.shares.get().scope == Scope(groups=frozenset())


def test_another_questionnaires_group_is_refused(teacher, groups, outsider):
    foreign = add_groups(factories.with_questions(outsider.user, *factories.part("q", 1).questions), X=0)["X"]
    data = {"username": "outsider", "role": "reader", "which_groups": "some", "groups": foreign.pk}
    assert "There is a problem" in teacher.post(f"{teacher.home}share/", data).text
    assert not teacher.questionnaire.shares.exists()


def test_many_get_their_groups_at_once_or_none_does(django_user_model, teacher, groups):
    for name in ("ada", "bo"):
        django_user_model.objects.create(username=name, email=f"{name}@school.example")
    lines, address = "ada@school.example, art\n\nada; Biology, 2nd year\nbo\tBiology, 2nd year", f"{teacher.home}share/"
    page = teacher.post(address, {"many-lines": lines + "\ncy, Art\nbo, Zoo\nbo", "many-role": "reader"})
    assert all(
        each in page.text for each in ("Line 5: No colleague", "Line 6: No group is called “Zoo”", "Line 7: Put")
    )
    assert "bo, Zoo" in page.fields["many-lines"] and not teacher.questionnaire.shares.exists()
    teacher.post(address, {"many-lines": lines, "many-role": "reader", "confirmed": ""})
    given = {share.user.username: len(share.scope.groups) for share in teacher.questionnaire.shares.all()}
    assert given == {"ada": 2, "bo": 1}


@pytest.mark.parametrize(
    "data",
    [
        {"username": "ada@school.example", "role": "reader"},
        {"many-lines": "ada@school.example, Art", "many-role": "reader"},
    ],
)
def test_the_owner_sees_whose_account_an_address_is_on_before_it_gets_anything(teacher, groups, outsider, data):
    outsider.post("/account/", {"email": "ada@school.example", "time_zone": "UTC"})
    page = teacher.post(f"{teacher.home}share/", data)
    assert "ada@school.example: the account outsider" in page.text and not teacher.questionnaire.shares.exists()
    teacher.post(f"{teacher.home}share/", page.fields | {"confirmed": ""})
    assert teacher.questionnaire.shares.get().user == outsider.user


def test_the_page_costs_the_same_however_many_it_lists(django_user_model, teacher, groups, django_assert_num_queries):
    for names in ("a", "bcd"):
        for name in names:
            add_course_teacher(django_user_model, teacher.questionnaire, name=name, groups=groups.values(), rounds=[])
        teacher.get(f"{teacher.home}share/")
        with django_assert_num_queries(14):
            teacher.get(f"{teacher.home}share/")
