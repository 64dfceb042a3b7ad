"""How an attempt moves through its pages. This changes the attempt in memory; `saving` commits it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils import timezone

from ..guide import Advice, Guide, Standing, guides
from ..models import Attempt, Origin, Showing
from ..schema.definition import Definition, Part, Question
from .records import Action, Place, Route, new_route, record_told

# An attempt's log ends at this many events for each question, which no real student comes near.
EVENTS_EACH = 6


def _brief(answer: str | None) -> str | None:
    return answer and answer[:100]


@dataclass(frozen=True)
class Submission:
    """One posted page. Choices and comments are by question code; a choice of "" takes an answer back."""

    place: Place
    action: Action
    choices: Mapping[str, str]
    comments: Mapping[str, str]
    seconds: float


class Journey:
    def __init__(self, attempt: Attempt, definition: Definition | None = None) -> None:
        self.attempt = attempt
        self.definition = definition or attempt.round.definition
        self.parts = self.definition.parts
        self._guides: dict[tuple[str, bool], Guide] = {}

    @property
    def place(self) -> Place:
        return Place(self.attempt.part_index, self.attempt.page_index)

    def guide(self, part: Part) -> Guide:
        in_full, seed = self.attempt.origin == Origin.FULL_FORM, int(self.attempt.id[:8] or "0", 16)
        if (key := (part.code, in_full)) not in self._guides:
            self._guides[key] = guides().load(self.attempt.guide_reference, part, in_full=in_full, seed=seed)
        return self._guides[key]

    def is_test(self, part_index: int) -> bool:
        """In a test, answers are final, and nothing on the way may show whether they were right."""
        return self.parts[part_index].is_quiz and not self.attempt.round.practice

    def is_practice(self, part_index: int) -> bool:
        return self.parts[part_index].is_quiz and self.attempt.round.practice

    def may_go_back(self, place: Place) -> bool:
        return place != (0, 0) and not self.is_test(place.part) and not self.is_test(self._before(place).part)

    def route(self, place: Place) -> Route:
        return self.attempt.routes[self.parts[place.part].code]

    def has(self, place: Place) -> bool:
        """Whether this page was served, or is the offer that now stands."""
        if not (0 <= place.part < len(self.attempt.routes) and place.page >= 0):
            return False
        if any(map(self.is_test, range(place.part, len(self.attempt.routes)))):
            return place == self.place
        return place.page < len(self.route(place)["pages"]) or self.is_offer(place)

    def is_offer(self, place: Place) -> bool:
        return place == self.place and place.page == len(self.route(place)["pages"])

    def questions(self, place: Place) -> list[Question]:
        codes = [] if self.is_offer(place) else self.route(place)["pages"][place.page]
        return [self.parts[place.part].by_code[code] for code in codes]

    def may_leave(self, place: Place) -> bool:
        route = self.route(place)
        practising = self.is_practice(place.part) and place.page > 0 and self.guide(self.parts[place.part]).adapts
        return self.is_offer(place) or (
            (route["went_on"] or practising) and not route["leaving"] and not self._owes(place)
        )

    def _owes(self, place: Place) -> bool:
        part, served = (
            self.parts[place.part],
            {code for page in self.route(place)["pages"][: place.page + 1] for code in page},
        )
        fixed = (question.code for question in part.keyed if question.required or question.always_ask)
        return any(code not in served and code not in self.attempt.answers for code in fixed)

    def shown_standing(self, part: Part) -> Standing | None:
        """What the respondent may be told: only in the teacher's own words, and only if the round allows."""
        if self.attempt.round.show_profile == Showing.NEVER:
            return None
        standing = self.guide(part).describe(self.attempt.answers)
        return standing if standing and standing.confirmed else None

    def begin(self, *, in_full: bool = False) -> None:
        """Pin the guides, and serve the first page."""
        self.attempt.guide_reference = guides().pin(self.attempt.round.questionnaire_id, self.definition)
        self.attempt.origin = Origin.ADAPTIVE
        if in_full or not any(self.guide(part).adapts for part in self.parts):
            self.attempt.origin = Origin.FULL_FORM
        self._enter(0)

    def submit(self, submission: Submission) -> None:
        place, action, route = submission.place, submission.action, self.route(submission.place)
        if (action == Action.PREVIOUS and not self.may_go_back(place)) or self.is_test(place.part):
            submission = replace(
                submission, action=(action := Action.NEXT if self.is_test(place.part) else Action.LOOK)
            )
        was_offer, leaves = self.is_offer(place), action == Action.LEAVE and self.may_leave(place)
        self._log("page", place, action=action.value, seconds=round(submission.seconds, 1))
        self._record(submission)
        advice = self._consult(place.part)
        if leaves:
            self._leave(place, advice)
        elif action == Action.PREVIOUS:
            self._move(self._before(place))
        elif action == Action.LOOK:
            self._move(place)
            if route["may_look"]:
                self._log_standing("look", place)
        else:
            route["went_on"] |= was_offer
            self._advance(place if was_offer else Place(place.part, place.page + 1), advice)

    def _record(self, submission: Submission) -> None:
        answers, place, route = self.attempt.answers, submission.place, self.route(submission.place)
        # A learner who stops practising has not got the question before them wrong.
        moving_on = submission.action == Action.NEXT or (
            submission.action == Action.LEAVE and not self.is_practice(place.part)
        )
        if not self.is_offer(place):
            route["seconds"][place.page] = round(route["seconds"][place.page] + submission.seconds, 1)
        for question in self.questions(place):
            code = question.code
            choice = submission.choices.get(code, answers.get(code)) or None
            if code in answers and answers[code] != choice:
                self._log("change", place, question=code, old=_brief(answers[code]), new=_brief(choice))
                route["changed"] += [code] if answers[code] and code not in route["changed"] else []
            # A blank counts as skipped only once the respondent moves on from it.
            if moving_on or code in submission.choices:
                answers[code] = choice
            if comment := submission.comments.get(code):
                self.attempt.comments[code] = comment
            else:
                self.attempt.comments.pop(code, None)

    def _consult(self, part_index: int) -> Advice:
        part = self.parts[part_index]
        route = self.attempt.routes[part.code]
        advice = self.guide(part).advise(self.attempt.answers, leaving=route["leaving"])
        route["left"], route["closing"] = advice.left, advice.closing
        route["may_stop"] = route["may_stop"] if route["leaving"] else advice.may_stop
        return advice

    def _leave(self, place: Place, advice: Advice) -> None:
        route = self.route(place)
        route["took_way_out"] = True
        if advice.closing:
            route["leaving"] = True
            self._advance(Place(place.part, len(route["pages"])), self._consult(place.part))
        else:
            self._enter(place.part + 1)

    def _advance(self, place: Place, advice: Advice) -> None:
        """Go to this page, serving it first if it is new."""
        route = self.route(place)
        if place.page < len(route["pages"]):
            self._move(place)
        elif not advice.chunk:
            self._enter(place.part + 1)
        elif advice.may_stop and self.is_test(place.part):
            self._leave(place, advice)
        elif advice.may_stop and not route["went_on"] and not self.is_practice(place.part):
            self._move(place)
            self._log_standing("stop", place)
            self._keep_told("stop", self.parts[place.part])
        else:
            route["pages"].append(list(advice.chunk))
            route["seconds"].append(0)
            route["last_page"] = place.page if advice.is_last else None
            # With only closing questions left there is nothing to bypass, so the way out ends here.
            route["leaving"] |= advice.left <= advice.closing
            self._move(place)

    def _enter(self, part_index: int) -> None:
        if part_index == len(self.parts):
            self.attempt.finished_at = timezone.now()
            for part in self.parts:
                self._keep_told("result", part)
            self.attempt.profiles = {code: told["result"]["profile"] for code, told in self.attempt.told.items()}
            return
        part = self.parts[part_index]
        if part.code not in self.attempt.routes:
            during = self.attempt.round.show_profile == Showing.DURING and self.guide(part).adapts
            during &= not self.is_test(part_index)
            self.attempt.routes[part.code] = new_route(may_look=during and self.shown_standing(part) is not None)
        self._advance(Place(part_index, 0), self._consult(part_index))

    def _before(self, place: Place) -> Place:
        if place.page:
            return Place(place.part, place.page - 1)
        if place.part:
            return Place(place.part - 1, len(self.route(Place(place.part - 1, 0))["pages"]) - 1)
        return place

    def _move(self, place: Place) -> None:
        self.attempt.part_index, self.attempt.page_index = place

    def _keep_told(self, moment: str, part: Part) -> None:
        if standing := self.guide(part).describe(self.attempt.answers):
            answered = sum(
                self.attempt.answers.get(question.code) in question.positions
                for question in part.modelled or part.keyed
            )
            shown = standing.confirmed and self.attempt.round.show_profile != Showing.NEVER
            self.attempt.told.setdefault(part.code, {})[moment] = record_told(standing, answered, shown=shown)

    def _log_standing(self, kind: str, place: Place) -> None:
        if (standing := self.guide(self.parts[place.part]).describe(self.attempt.answers)) and standing.shares:
            top = max(standing.shares, key=lambda share: share.probability)
            self._log(kind, place, profile=top.number, confidence=round(top.probability, 4))

    def _log(self, kind: str, place: Place, **details: Any) -> None:
        at = round((timezone.now() - self.attempt.started_at).total_seconds(), 1)
        event = {"kind": kind, "at": at, "part": self.parts[place.part].code, "page": place.page + 1}
        if len(self.attempt.log) < EVENTS_EACH * (len(self.definition.questions) + 20):
            self.attempt.log.append(event | details)
