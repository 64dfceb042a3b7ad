"""Model files, for the commands that take one."""

import json
from pathlib import Path
from typing import Any

from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Model
from profiles.families.registry import read_model
from questionnaires.errors import InputError

from .base import read_bytes


def open_model(path: Path) -> Model[Any]:
    content = read_bytes(path)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a model file: it is not valid JSON.") from error
    return read_model(data)


def open_mixture(path: Path) -> MixtureModel:
    if not isinstance(model := open_model(path), MixtureModel):
        raise InputError(f"{path} is a quiz's model, which has no profiles. `replay` gives a quiz's scores.")
    return model
