"""The teacher's words for a model's profiles, and which model students get."""

from django.db import transaction

from .models import StoredModel


def name_profiles(stored: StoredModel, texts: list[dict[str, str]]) -> None:
    stored.texts = texts
    StoredModel.objects.filter(questionnaire_id=stored.questionnaire_id, lineage=stored.lineage).update(texts=texts)


@transaction.atomic
def put_in_use(stored: StoredModel) -> None:
    """For attempts that start from now on. Those under way keep the model that they began with."""
    of_part = StoredModel.objects.filter(questionnaire_id=stored.questionnaire_id, part=stored.part)
    of_part.filter(in_use=True).update(in_use=False)
    of_part.filter(pk=stored.pk).update(in_use=True)
