"""What the student's templates are given."""

import time
from math import ceil
from typing import Any

from django.utils import timezone

from ..models import Round, Showing
from ..models.rounds import GRACE
from ..schema.attempts import Action, Place
from ..schema.definition import split_into_grids
from .fields import Field, GridRows
from .forms import PageForm
from .journey import Journey
from .review import review


def page_context(journey: Journey, place: Place, refused: PageForm | None = None) -> dict[str, Any]:
    part, route, open_parts = journey.parts[place.part], journey.route(place.part), journey.open_parts
    is_checked, awaits_check = journey.is_checked(place), journey.awaits_check(place)
    fields = [] if is_checked else _fields(journey, place, refused)
    ends_part = place.page == len(route.pages) - 1 == route.last_page
    is_looking, before = _is_looking(journey, place), journey.before(place)
    shows_standing = is_looking and journey.telling.has_answered(part)
    return {
        "part": journey.language.definition.parts[place.part],
        "part_number": open_parts.index(place.part) + 1,
        "part_count": len(open_parts),
        "is_last_part": place.part == open_parts[-1],
        "opens_part": before is None or before.part < place.part,
        "ends_part": ends_part,
        "has_previous": journey.may_go_back(place),
        "is_test": journey.is_test(place.part),
        "is_practice": journey.is_practice(place.part),
        "awaits_check": awaits_check,
        "reviewed": review(journey, journey.questions(place)) if is_checked else [],
        "fields": fields,
        "blocks": _gather_grids(fields),
        "invalid": bool(refused and refused.errors),
        "blanks": " ".join(refused.blanks) if refused and not refused.errors else "",
        "may_look": journey.may_look(place),
        "shows_result": journey.attempt.round.show_profile != Showing.NEVER
        and (route.may_look or bool(part.subscales)),
        "minutes_left": _minutes_of_grace(journey.attempt.round),
        "is_offer": journey.is_offer(place),
        "has_way_out": journey.may_leave(place) and not journey.is_offer(place) and not ends_part,
        "route": route,
        "is_looking": is_looking,
        "standing": journey.telling.shown_standing(part) if shows_standing else None,
        "revision": journey.attempt.revision,
        "shown": int(time.time() * 1000),
        **_progress(journey, place, open_parts),
    }


def _fields(journey: Journey, place: Place, refused: PageForm | None) -> list[Field]:
    """A refused form is shown as it was posted, over whatever another tab has saved."""
    state = journey.state
    choices = {code: answer or "" for code, answer in state.answers.items()} | (refused.choices if refused else {})
    comments = state.comments | {code: text for code, text in (refused.comments if refused else {}).items() if text}
    others, errors = (refused.others, refused.errors) if refused else (state.others, {})
    return [
        Field(
            number=number,
            question=journey.language.question(question),
            seed=journey.attempt.seed if question.shuffled else 0,
            choice=choices.get(question.code),
            other=others.get(question.code, ""),
            comment=comments.get(question.code, ""),
            error=errors.get(question.code, ""),
        )
        for number, question in enumerate(journey.questions(place), 1)
    ]


def _gather_grids(fields: list[Field]) -> list[Field | GridRows]:
    by_code = {field.question.code: field for field in fields}
    return [
        GridRows([by_code[question.code] for question in grid]) if grid[0].stem else by_code[grid[0].code]
        for grid in split_into_grids(field.question for field in fields)
    ]


def _is_looking(journey: Journey, place: Place) -> bool:
    log = journey.state.log
    if not journey.may_look(place):
        return False
    if journey.is_practice(place.part):
        return place.page > 0 or journey.is_checked(place)
    return place == journey.place and bool(log) and (log[-1].kind == "look" or log[-1].action == Action.LOOK)


def _minutes_of_grace(round_: Round) -> int | None:
    """Those that are left, once the round has closed."""
    if round_.closes_at is None or round_.is_open or not round_.takes_answers:
        return None
    return ceil((round_.closes_at + GRACE - timezone.now()).total_seconds() / 60)


def _progress(journey: Journey, place: Place, open_parts: list[int]) -> dict[str, Any]:
    part, route, settled = journey.parts[place.part], journey.route(place.part), journey.state.settled
    next_page = place.page + journey.is_checked(place)
    done, served_ahead = len(journey.served(place.part, 0, next_page)), journey.served(place.part, next_page)
    exact = not route.asking.adaptive or route.leaving or (route.went_on and route.may_stop)
    if part.is_quiz:
        # An estimate would rise and fall with right and wrong answers.
        exact = not route.asking.adaptive
        left = len(part.by_code.keys() - journey.state.routed_out) - done
    elif route.may_stop and not (route.went_on or route.leaving):
        left = len(served_ahead) + route.closing
    else:
        left = max(len(served_ahead), sum(code in settled for code in served_ahead) + route.left)
    is_undecided = bool(journey.definition.deciding) and any(
        question.condition.question not in settled for question in part.questions if question.condition
    )
    share = (open_parts.index(place.part) + done / ((done + left) or 1)) / len(open_parts)
    return {
        "left": left,
        "left_is_exact": exact and not is_undecided,
        "left_is_most": part.is_quiz or exact,
        "progress": round(100 * share),
    }
