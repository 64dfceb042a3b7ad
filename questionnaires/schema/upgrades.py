"""The one path by which what an earlier release stored is brought up to date, from the database or a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..translating import gettext as _
from .definition import Definition, PartKind
from .plain import from_data, to_data

Data = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """Versions count from 1. To change a format, add the step that takes the present version to the next."""

    name: str
    steps: tuple[Callable[[Data], Data], ...] = ()

    @property
    def version(self) -> int:
        return len(self.steps) + 1

    def upgrade(self, data: Data, version: object) -> Data:
        if type(version) is not int or not 1 <= version <= self.version:
            message = _("The data (%(name)s) have format version %(theirs).20r; this EDUFORM reads up to %(ours)d.")
            raise InputError(message % {"name": self.name, "theirs": version, "ours": self.version})
        for step in self.steps[version - 1 :]:
            data = step(data)
        return data


def _declare_kinds(data: Data) -> Data:
    """In version 1, a part was a quiz if any of its questions had a key."""
    parts = [
        {"kind": PartKind.QUIZ if any(question.key for question in part.questions) else PartKind.SURVEY} | stored
        for part, stored in zip(from_data(data, Definition).parts, data.get("parts", ()), strict=True)
    ]
    return data | {"parts": parts}


DEFINITION = Format("questionnaire", (_declare_kinds,))


def write_definition(definition: Definition) -> Data:
    return {"version": DEFINITION.version, **to_data(definition)}


def read_definition(data: Data) -> Definition:
    return from_data(DEFINITION.upgrade(data, data.get("version", 1)), Definition)
