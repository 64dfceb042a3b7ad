"""Who gets each of a part's models."""

from dataclasses import dataclass

from questionnaires.models import Questionnaire, Round

from ..catalogue import Catalogue
from ..models import StoredModel


@dataclass(frozen=True)
class Use:
    stored: StoredModel
    suits: bool  # the part as it was last published
    in_use: bool  # for rounds on that version
    is_waiting: bool  # it is the newest, and has never been put in use
    rounds: list[Round]  # those on earlier versions that still give it to students


def list_uses(questionnaire: Questionnaire, code: str, catalogue: Catalogue | None = None) -> list[Use]:
    """The newest model first."""
    catalogue = catalogue or Catalogue(questionnaire.pk)
    if not (stored_models := catalogue.of_part(code)):
        return []
    part = questionnaire.definition.find_part(code)
    current = catalogue.in_use(part) if part else None
    in_rounds = {}
    for round_ in questionnaire.rounds.exclude(version=questionnaire.latest_version):
        if round_.takes_answers and (asked := round_.definition.find_part(code)):
            in_rounds[round_] = catalogue.in_use(asked, round_.version_id)

    uses = []
    for stored in stored_models:
        suits = part is not None and stored.model.suits(part)
        is_waiting = suits and stored == stored_models[0] and stored.chosen_at is None
        rounds = [round_ for round_, used in in_rounds.items() if used == stored]
        uses.append(Use(stored, suits, stored == current, is_waiting, rounds))
    return uses
