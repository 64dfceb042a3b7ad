"""How an attempt moves through its pages. This changes the attempt in memory; `saving` commits it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from django.utils import timezone

from ..guide import Advice
from ..guiding import guides
from ..models import Attempt, Origin
from ..schema.anonymising import name_plan
from ..schema.attempts import Action, Asking, Event, Place, Route, ServedPage, Told
from ..schema.definition import Definition, Part, split_into_grids
from ..schema.routing import forget_routed_out, reroute
from .itinerary import Itinerary
from .telling import Telling

# An attempt's log ends at this many events for each question, which no real student comes near.
EVENTS_EACH = 6
LONGEST_LOGGED = 100


@dataclass(frozen=True)
class Submission:
    """One posted page. Choices and comments are by question code; a choice of "" takes an answer back."""

    place: Place
    action: Action
    choices: Mapping[str, str]
    comments: Mapping[str, str]
    seconds: float
    others: Mapping[str, str] = field(default_factory=dict)  # what was written beside “Other”


class Journey(Itinerary):
    def __init__(self, attempt: Attempt, definition: Definition | None = None) -> None:
        super().__init__(attempt, definition)
        self.telling = Telling(attempt, self.language)

    def begin(self, *, in_full: bool = False) -> None:
        """Settle how each part is asked, and serve the first page."""
        round_ = self.attempt.round
        plan = guides().plan(round_.questionnaire_id, self.definition, version_id=round_.version_id)
        shortening = [asking.pin for asking in plan.values() if asking.adaptive and round_.full_form_percent < 100]
        self.attempt.plan = name_plan(shortening, round_.full_form_percent)
        self.state.routes = {
            code: Route(Asking(each.pin, each.adaptive and not in_full)) for code, each in plan.items()
        }
        self.attempt.origin = Origin.ADAPTIVE if shortening and not in_full else Origin.FULL_FORM
        self._enter(0)

    def submit(self, submission: Submission) -> None:
        place, part = submission.place, self.parts[submission.place.part]
        action = self._allowed_action(submission)
        was_offer, leaves = self.is_offer(place), action == Action.LEAVE and self.may_leave(place)
        self._log("page", place, action=action.value, seconds=round(submission.seconds, 1))
        if not was_offer:
            self._record(replace(submission, action=action))
        route, advice = self.route(place.part), self._consult(place.part)
        if leaves:
            self._leave(place, advice)
        elif action == Action.PREVIOUS:
            self.state.place = self.before(place) or place
        elif action == Action.LOOK:
            self.state.place = place
            if self.may_look(place) and self.telling.has_answered(part):
                self._log_standing("look", place, self.telling.tell(part))
        elif action == Action.NEXT and self.awaits_check(place):
            self.state.place, route.pages[place.page].is_checked = place, True
        elif was_offer:
            route.went_on = True
            self._advance(place, advice)
        else:
            self._advance(Place(place.part, place.page + 1), advice)

    def finish(self) -> None:
        """The one way in which an attempt ends. Each part's result is kept in the words that are told."""
        self.attempt.finished_at = timezone.now()
        if self.definition.deciding:
            forget_routed_out(self.state)
        for part in self.parts:
            self.state.routes[part.code].result = self.telling.tell_result(part)

    def _allowed_action(self, submission: Submission) -> Action:
        place, action = submission.place, submission.action
        if self.is_test(place.part) or (action == Action.LEAVE and not self.may_leave(place)):
            return Action.NEXT
        if action == Action.PREVIOUS and not self.may_go_back(place):
            return Action.LOOK
        return action

    def _record(self, submission: Submission) -> None:
        answers, place = self.state.answers, submission.place
        page = self.route(place.part).pages[place.page]
        page.seconds = round(page.seconds + submission.seconds, 1)
        if page.is_checked:
            return
        self.telling.forget()
        for code in (question.code for question in self.questions(place)):
            choice = submission.choices.get(code, answers.get(code)) or None
            if code in answers and answers[code] != choice:
                self._log_change(place, code, choice)
            # A blank counts as skipped only once the respondent goes on from it. One who leaves was never asked.
            if submission.action == Action.NEXT or code in submission.choices:
                answers[code] = choice
            _keep_text(self.state.comments, code, submission.comments.get(code, ""))
            _keep_text(self.state.others, code, submission.others.get(code, ""))
        if not self.definition.deciding.isdisjoint(page.codes):
            self._follow_conditions(place)

    def _follow_conditions(self, place: Place) -> None:
        were_out = [self.route(index).is_routed_out for index in range(len(self.parts))]
        moved = reroute(self.definition, self.state)
        for index in range(place.part, len(self.parts)):
            route, own = self.route(index), moved & self.parts[index].by_code.keys()
            if own:
                self._withdraw_pages(route, keeping=place.page + 1 if index == place.part else 0)
            is_back = were_out[index] and not route.is_routed_out
            route.is_reopened |= is_back or not own <= self.state.settled.keys()

    def _withdraw_pages(self, route: Route, *, keeping: int) -> None:
        """The last ones, if nothing was given on them, so that a question that has come back is asked in its place."""
        given = {*self.state.answers, *self.state.comments, *self.state.shelved}
        while len(route.pages) > keeping and given.isdisjoint(route.pages[-1].codes):
            route.pages.pop()
        route.last_page = None

    def _consult(self, part_index: int) -> Advice:
        part, route = self.parts[part_index], self.route(part_index)
        if route.took_way_out and route.may_stop and self._is_unclear_again(part):
            route.took_way_out = route.leaving = False
            route.last_page, route.is_reopened = None, True
        advice = self.telling.guide(part).advise(self.state.settled, leaving=route.leaving)
        route.left, route.closing = advice.left, advice.closing
        if not route.leaving:
            route.may_stop = advice.may_stop
        return advice

    def _is_unclear_again(self, part: Part) -> bool:
        """Whether answers that were changed after the stop no longer allow it."""
        settled = self.state.answers | dict.fromkeys(question.code for question in part.questions if question.condition)
        advice = self.telling.guide(part).advise(settled)
        return not advice.may_stop and advice.left > advice.closing

    def _leave(self, place: Place, advice: Advice) -> None:
        route = self.route(place.part)
        route.took_way_out = True
        if advice.closing or self._has_routing_to_settle(self.parts[place.part]):
            route.leaving = True
            self._advance(Place(place.part, len(route.pages)), self._consult(place.part))
        else:
            self._leave_part(place.part)

    def _has_routing_to_settle(self, part: Part) -> bool:
        """The way out bypasses neither a question that decides a condition, nor one whose condition is met."""
        deciding, settled = self.definition.deciding, self.state.settled
        return any((each.condition or each.code in deciding) and each.code not in settled for each in part.questions)

    def _advance(self, place: Place, advice: Advice) -> None:
        """Go to this page or the next that has questions, serving it first if it is new."""
        route = self.route(place.part)
        while place.page < len(route.pages) and self.is_void(place):
            place = Place(place.part, place.page + 1)
        if place.page < len(route.pages):
            self.state.place = place
        elif not advice.chunk:
            self._leave_part(place.part)
        elif advice.may_stop and self.is_test(place.part):
            self._leave(place, advice)
        elif advice.may_stop and not route.went_on and not self.is_practice(place.part):
            self.state.place = place
            route.stop = self.telling.tell(self.parts[place.part])
            self._log_standing("stop", place, route.stop)
        else:
            self._serve(place, advice)

    def _serve(self, place: Place, advice: Advice) -> None:
        route = self.route(place.part)
        chunk = _one_at_a_time(self.parts[place.part], advice.chunk) if self.is_practice(place.part) else advice.chunk
        # With only closing questions left there is nothing to bypass, so the way out ends here.
        route.leaving |= advice.left <= advice.closing
        if (passed_over := _find_page(route, chunk)) is not None:
            self.state.place = Place(place.part, passed_over)
            return
        route.pages.append(ServedPage(chunk))
        route.last_page = place.page if advice.is_last and chunk == advice.chunk else None
        self.state.place = place

    def _leave_part(self, part_index: int) -> None:
        self.route(part_index).is_reopened = False
        self._enter(part_index + 1)

    def _enter(self, part_index: int) -> None:
        if part_index == len(self.parts):
            self.finish()
            return
        part, route = self.parts[part_index], self.route(part_index)
        if route.is_routed_out:
            self._leave_part(part_index)
            return
        if not route.pages and not part.questions:
            route.pages, route.last_page = [ServedPage(())], 0
        if not route.pages and route.asking.adaptive and not self.is_test(part_index):
            standing = self.telling.standing(part)
            route.may_look = standing is not None and standing.confirmed
        self._advance(Place(part_index, 0), self._consult(part_index))

    def _log_change(self, place: Place, code: str, new: str | None) -> None:
        old, changed = self.state.answers[code], self.route(place.part).changed
        self._log("change", place, question=code, old=old and old[:LONGEST_LOGGED], new=new and new[:LONGEST_LOGGED])
        if old and code not in changed:
            changed.append(code)

    def _log_standing(self, kind: Literal["look", "stop"], place: Place, told: Told | None) -> None:
        if told and told.probabilities:
            confidence = max(told.probabilities)
            self._log(kind, place, profile=told.probabilities.index(confidence) + 1, confidence=confidence)

    def _log(self, kind: Literal["page", "change", "look", "stop"], place: Place, **details: Any) -> None:
        at = round((timezone.now() - self.attempt.started_at).total_seconds(), 1)
        if len(self.state.log) < EVENTS_EACH * (len(self.definition.questions) + 20):
            self.state.log.append(Event(kind, at, self.parts[place.part].code, place.page + 1, **details))


def _keep_text(texts: dict[str, str], code: str, text: str) -> None:
    if text:
        texts[code] = text
    else:
        texts.pop(code, None)


def _one_at_a_time(part: Part, chunk: tuple[str, ...]) -> tuple[str, ...]:
    """In practice, a question or a grid with a key has a page to itself, on which it is checked."""
    page: list[str] = []
    for grid in split_into_grids(part.by_code[code] for code in chunk):
        if any(question.key for question in grid):
            return tuple(page or (question.code for question in grid))
        page += (question.code for question in grid)
    return chunk


def _find_page(route: Route, codes: Collection[str]) -> int | None:
    """A question that was served and left blank by the way out is not served a second time."""
    return next((number for number, page in enumerate(route.pages) if any(code in page.codes for code in codes)), None)
