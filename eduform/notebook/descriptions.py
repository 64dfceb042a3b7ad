"""What `read_responses` knows of a frame's columns, and `fit` takes from it."""

from collections import Counter
from dataclasses import dataclass, field

import msgspec

from questionnaires.reading.values import as_number, value_key, write_number
from questionnaires.schema.definition import Question
from questionnaires.schema.plain import from_data, to_data

from .extras import Frame

ATTRIBUTE = "eduform"


@dataclass(frozen=True)
class FrameDescription:
    questions: dict[str, Question] = field(default_factory=dict)  # by their columns' names
    aside: tuple[str, ...] = ()  # the columns that are no questions
    weight: str | None = None  # the column of survey weights
    origin: str | None = None  # the column that says which rows were adaptive

    @classmethod
    def of(cls, frame: Frame) -> "FrameDescription":
        text = frame.attrs.get(ATTRIBUTE)
        return from_data(msgspec.json.decode(text), cls) if text else cls()

    def attach(self, frame: Frame) -> None:
        """As one string, since pandas makes a deep copy of `attrs` in every operation."""
        frame.attrs[ATTRIBUTE] = msgspec.json.encode(to_data(self)).decode()

    def leaves_out(self, name: str) -> bool:
        return name in self.aside or (name in self.questions and not self.questions[name].modelled)


def list_levels(question: Question) -> list[str] | list[int]:
    """What stands for each option in a frame: its label, which must be unlike the others."""
    keys = [value_key(label) for label in question.labels]
    uses = Counter(keys)
    numbers = [number for key in uses if (number := as_number(key)) is not None and number.is_integer()]
    if list(map(write_number, numbers)) == list(question.labels):
        return list(map(int, numbers))
    return [
        option.label if key and uses[key] == 1 else f"{option.label} ({option.code})"
        for key, option in zip(keys, question.options, strict=True)
    ]
