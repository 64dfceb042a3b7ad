"""The shapes of what an attempt stores."""

from dataclasses import asdict
from enum import StrEnum
from typing import Any, NamedTuple, NotRequired, TypedDict

from ..guide import Standing


class Action(StrEnum):
    NEXT = "next"
    PREVIOUS = "previous"
    LOOK = "look"  # at the current profile
    LEAVE = "leave"  # take the way out, to the next part or the end


class Place(NamedTuple):
    """Both count from 0. The page after a part's last served one is the offer to stop."""

    part: int
    page: int


class Route(TypedDict):
    """The way through one part; `Attempt.routes` has one for each part reached."""

    pages: list[list[str]]  # the question codes of each served page; only ever appended to
    seconds: list[float]  # on each page, over all visits
    changed: list[str]  # the questions whose answer was changed
    may_look: bool  # at the profile
    may_stop: bool  # on the answers as they are now
    went_on: bool  # was offered the stop and chose to go on
    took_way_out: bool
    leaving: bool  # gets only the closing questions from now on
    left: int
    closing: int
    last_page: int | None  # the page after which the part has no more questions, once it is served


class Told(TypedDict):
    """What was known of one part, and in what words the respondent was told: none, if it was not shown."""

    answered: int
    profile: int | None
    name: str
    explanation: str
    probabilities: list[float]
    score: dict[str, Any] | None


class PartTold(TypedDict, total=False):
    """`Attempt.told` has one for each part with profiles."""

    stop: Told  # when the stop was last offered
    result: Told


class Event(TypedDict):
    """An entry of `Attempt.log`. Its kind is page, change, look or stop."""

    kind: str
    at: float  # seconds since the start
    part: str
    page: int  # from 1
    action: NotRequired[str]
    seconds: NotRequired[float]
    question: NotRequired[str]
    old: NotRequired[str | None]
    new: NotRequired[str | None]
    profile: NotRequired[int]
    confidence: NotRequired[float]


def new_route(*, may_look: bool) -> Route:
    return Route(
        pages=[],
        seconds=[],
        changed=[],
        may_look=may_look,
        may_stop=False,
        went_on=False,
        took_way_out=False,
        leaving=False,
        left=0,
        closing=0,
        last_page=None,
    )


def record_told(standing: Standing, answered: int, *, shown: bool) -> Told:
    return Told(
        answered=answered,
        profile=standing.profile,
        name=standing.name if shown else "",
        explanation=standing.explanation if shown else "",
        probabilities=[round(share.probability, 4) for share in standing.shares],
        score=asdict(standing.score) if standing.score else None,
    )
