from django.db import transaction

from ..definition import Definition
from ..models import Questionnaire


@transaction.atomic
def create_questionnaire(definition: Definition, *, owner_id: int) -> Questionnaire:
    questionnaire = Questionnaire.objects.create(owner_id=owner_id, title=definition.title)
    questionnaire.versions.create(number=1, content=definition.to_data())
    return questionnaire
