"""A translation as it is stored: for each passage's key, its words and the original that they were written for."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self


class Phrasing(NamedTuple):
    source: str
    text: str


Phrasings = dict[str, Phrasing]


@dataclass(frozen=True)
class Translation:
    language: str
    texts: Phrasings = field(default_factory=dict)


class Spoken(str):
    """A text that knows its language, so that a page in several can say which each is in."""

    language: str

    def __new__(cls, text: str, language: str = "") -> Self:
        spoken = super().__new__(cls, text)
        spoken.language = language
        return spoken
