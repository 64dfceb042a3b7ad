"""Making a group of anonymous attempts safe to show as rows.

A teacher may know who is in the group, each one's background, when each answered, and what the round's settings were
then. So a row keeps only what at least five of them share, or what is its own answer.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

from msgspec.structs import replace

from .attempts import Action, Asking, AttemptState, Event, Route, ServedPage, Told
from .definition import Definition

SMALLEST_GROUP = 5
Key = TypeVar("Key", bound=Hashable)


def safe_groups(keys: Iterable[Key]) -> set[Key]:
    """The groups that may be told apart. Those left over must not be a small group themselves, since
    they are the whole minus the rest."""
    counts = Counter(keys)
    shown = [key for key, count in counts.most_common() if count >= SMALLEST_GROUP]
    if 0 < counts.total() - sum(counts[key] for key in shown) < SMALLEST_GROUP:
        shown = shown[:-1]
    return set(shown)


def name_plan(shortening: Iterable[int | None], full_form_percent: int) -> str:
    """What shows in which questions a row has: the pins of the short forms, and the chance of the full one."""
    pins = sorted(pin for pin in shortening if pin)
    return sha256(f"{pins} {full_form_percent}".encode()).hexdigest()[:32] if pins else ""


def make_safe(definition: Definition, states: Sequence[AttemptState]) -> list[AttemptState]:
    mixed = {
        part.code for part in definition.parts if len({state.routes[part.code].asking.pin for state in states}) > 1
    }
    return [
        _without_circumstances(_withhold(definition, state, backgrounds), mixed)
        for state, backgrounds in zip(states, _rare_backgrounds(definition, states), strict=True)
    ]


def keep_as_shown(definition: Definition, states: Sequence[AttemptState]) -> list[AttemptState]:
    """For rows that were shown before there were releases. Any other view of them would tell more."""
    codes = _background_codes(definition)
    backgrounds = [tuple(map(state.answers.get, codes)) for state in states]
    shown = safe_groups(backgrounds)
    pairs = zip(states, backgrounds, strict=True)
    return [_withhold(definition, state, () if background in shown else codes) for state, background in pairs]


def _background_codes(definition: Definition) -> list[str]:
    return [question.code for question in definition.with_options if question.background]


def _rare_backgrounds(definition: Definition, states: Sequence[AttemptState]) -> list[list[str]]:
    """For each row, the codes to withhold. Each question may divide the groups that those before it have left."""
    rare: list[list[str]] = [[] for _state in states]
    groups: list[list[int]] = [list(range(len(states)))]
    for code in _background_codes(definition):
        divided: dict[tuple[int, bool, str | None], list[int]] = {}
        for number, rows in enumerate(groups):
            shown = safe_groups(states[row].answers.get(code) for row in rows)
            for row in rows:
                is_shown = (answer := states[row].answers.get(code)) in shown
                divided.setdefault((number, is_shown, answer if is_shown else None), []).append(row)
                if not is_shown:
                    rare[row].append(code)
        groups = list(divided.values())
    return rare


def _withhold(definition: Definition, state: AttemptState, backgrounds: Sequence[str]) -> AttemptState:
    """What a student wrote is read apart from the rows."""
    written = [code for code in state.answers if definition.by_code[code].kind.may_identify]
    withheld = (*backgrounds, *written)
    log = [
        replace(event, old=None, new=None)
        if event.question and not definition.by_code[event.question].modelled
        else event
        for event in state.log
    ]
    answers = {code: None if code in withheld else answer for code, answer in state.answers.items()}
    return replace(state, answers=answers, comments={}, log=log, withheld=withheld)


def _without_circumstances(state: AttemptState, mixed: set[str]) -> AttemptState:
    """How long it took, and what was shown on the way. Where the group had several models for a part, none is named."""
    routes = {code: _plain_route(route, code in mixed) for code, route in state.routes.items()}
    log = [replace(event, at=0, seconds=None) for event in state.log if not _is_look(event)]
    return replace(state, routes=routes, log=log, is_timed=False)


def _plain_route(route: Route, is_mixed: bool) -> Route:
    return replace(
        route,
        asking=Asking() if is_mixed else route.asking,
        pages=[ServedPage(page.codes) for page in route.pages],
        may_look=False,
        stop=_unworded(route.stop),
        result=None if is_mixed else _unworded(route.result),
    )


def _unworded(told: Told | None) -> Told | None:
    return told and replace(told, name="", explanation="", scores=())


def _is_look(event: Event) -> bool:
    return event.kind == "look" or event.action == Action.LOOK
