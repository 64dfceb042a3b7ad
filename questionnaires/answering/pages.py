"""What the student's templates are given."""

import time
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from ..models import Round, Showing
from ..models.rounds import GRACE
from ..schema.attempts import Action, Place
from ..schema.definition import Question
from .forms import PageForm
from .journey import Journey


@dataclass(frozen=True)
class Field:
    number: int  # on its page
    question: Question
    choice: str | None
    comment: str
    error: str

    @property
    def layout(self) -> str:
        return self.question.kind.layout(self.question)

    @property
    def html(self) -> str:
        """An untouched question looks the same to everyone, so it is rendered once."""
        is_untouched = self.choice is None and not self.comment and not self.error
        return (_render if is_untouched else _render.__wrapped__)(self, get_language())


@lru_cache(maxsize=4096)
def _render(field: Field, _language: str) -> str:
    return render_to_string("answering/question.html", {"field": field})


def page_context(journey: Journey, place: Place, refused: PageForm | None = None) -> dict[str, Any]:
    """A refused form is shown as it was posted, over whatever another tab has saved."""
    state, part, route = journey.state, journey.parts[place.part], journey.route(place)
    choices = {code: answer or "" for code, answer in state.answers.items()} | (refused.choices if refused else {})
    comments = state.comments | {code: text for code, text in (refused.comments if refused else {}).items() if text}
    errors = refused.errors if refused else {}
    fields = [
        Field(
            number,
            question,
            choices.get(question.code),
            comments.get(question.code, ""),
            errors.get(question.code, ""),
        )
        for number, question in enumerate(journey.questions(place), 1)
    ]
    ends_part = place.page == len(route.pages) - 1 == route.last_page
    is_looking = _is_looking(journey, place)
    return {
        "part": part,
        "part_number": place.part + 1,
        "part_count": len(journey.parts),
        "is_last_part": place.part == len(journey.parts) - 1,
        "opens_part": place.page == 0,
        "ends_part": ends_part,
        "has_previous": journey.may_go_back(place),
        "is_test": journey.is_test(place.part),
        "is_practice": journey.is_practice(place.part),
        "fields": fields,
        "invalid": bool(errors),
        "blanks": " ".join(refused.blanks) if refused and not errors else "",
        "may_look": journey.may_look(place),
        "shows_result": journey.attempt.round.show_profile != Showing.NEVER
        and (route.may_look or bool(part.subscales)),
        "minutes_left": _minutes_of_grace(journey.attempt.round),
        "is_offer": journey.is_offer(place),
        "has_way_out": journey.may_leave(place) and not journey.is_offer(place) and not ends_part,
        "route": route,
        "is_looking": is_looking,
        "standing": journey.shown_standing(part) if is_looking and journey.has_answered(part) else None,
        "revision": journey.attempt.revision,
        "shown": int(time.time() * 1000),
        **_progress(journey, place),
    }


def _is_looking(journey: Journey, place: Place) -> bool:
    log = journey.state.log
    if not journey.may_look(place):
        return False
    if journey.is_practice(place.part):
        return place.page > 0
    return place == journey.place and bool(log) and (log[-1].kind == "look" or log[-1].action == Action.LOOK)


def _minutes_of_grace(round_: Round) -> int | None:
    """Those that are left, once the round has closed."""
    if round_.closes_at is None or round_.is_open or not round_.takes_answers:
        return None
    return ceil((round_.closes_at + GRACE - timezone.now()).total_seconds() / 60)


def _progress(journey: Journey, place: Place) -> dict[str, Any]:
    part, route = journey.parts[place.part], journey.route(place)
    done, served_ahead = len(route.served(0, place.page)), route.served(place.page)
    exact = not route.asking.adaptive or route.leaving or (route.went_on and route.may_stop)
    if part.is_quiz:
        # An estimate would rise and fall with right and wrong answers.
        exact, left = not route.asking.adaptive, len(part.questions) - done
    elif route.may_stop and not (route.went_on or route.leaving):
        left = len(served_ahead) + route.closing
    else:
        settled = sum(code in journey.state.answers for code in served_ahead)
        left = max(len(served_ahead), settled + route.left)
    share = (place.part + done / (done + left)) / len(journey.parts)
    return {"left": left, "left_is_exact": exact, "left_is_most": part.is_quiz, "progress": round(100 * share)}
