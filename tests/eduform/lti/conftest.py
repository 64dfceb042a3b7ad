from contextlib import ExitStack

import pytest

from eduform.lti.models import Platform, ToolKey
from tests import factories
from tests.conftest import signed_in
from tests.launching import ADA, BO, TEACHER, pick
from tests.lms import private_key, running_lms, signer


@pytest.fixture
def new_lms(db):
    """The LMS's threads cannot see into a test's transaction, so they are handed the site's key."""
    ToolKey.objects.create(kid="tool", private=private_key("tool"))
    with ExitStack() as stack:

        def start(*, is_registered=True):
            lms = stack.enter_context(running_lms("http://testserver", signer("tool").key.key.public_key()))
            lms.add_course("bio", "Biology", TEACHER, ADA, BO)
            lms.platform = Platform.objects.create(**lms.details) if is_registered else None
            return lms

        yield start


@pytest.fixture
def lms(new_lms):
    return new_lms()


@pytest.fixture
def questionnaire(owner):
    """A quiz of four questions, whose right option is the second."""
    return factories.with_questions(owner.user, *factories.quiz_questions(4))


@pytest.fixture
def round_(questionnaire):
    return factories.open_round(questionnaire, access="lms")


@pytest.fixture
def activity(lms, owner, round_):
    return pick(lms, owner, round_)


@pytest.fixture
def administrator(django_user_model):
    client = signed_in(django_user_model, "administrator")
    django_user_model.objects.filter(pk=client.user.pk).update(is_superuser=True)
    return client
