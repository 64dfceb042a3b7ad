"""Which family a part or a file belongs to, and a model as versioned plain data."""

from typing import Any

import msgspec

from questionnaires.errors import InputError
from questionnaires.schema.definition import PartKind
from questionnaires.schema.upgrades import Data
from questionnaires.translating import gettext as _

from .mixture import MixtureModel
from .protocol import Model
from .quiz import QuizModel

FAMILIES: dict[str, type[Model[Any]]] = {PartKind.SURVEY: MixtureModel, PartKind.QUIZ: QuizModel}


def write_model(model: Model[Any]) -> Data:
    return {"format": model.format.name, "format_version": model.format.version, **model.write()}


def read_model(data: Any) -> Model[Any]:
    name = data.get("format") if isinstance(data, dict) else None
    family = next((family for family in FAMILIES.values() if family.format.name == name), None)
    if family is None:
        raise InputError(_("This is not an EDUFORM model."))
    data = family.format.upgrade(data, data.get("format_version"))
    try:
        return family.read(data)
    except KeyError as error:
        raise InputError(_("The model is damaged: %(field)s is missing.") % {"field": error}) from error
    except (TypeError, ValueError, OverflowError, IndexError, msgspec.ValidationError) as error:
        raise InputError(_("The model is damaged: %(cause)s") % {"cause": error}) from error
