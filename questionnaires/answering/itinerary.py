"""The pages that an attempt has been served, and which of them it may visit. Nothing here changes it."""

from ..models import Attempt, Showing
from ..schema.attempts import Place, Route
from ..schema.definition import Definition, Question
from .languages import StudentLanguage


class Itinerary:
    def __init__(self, attempt: Attempt, definition: Definition | None = None) -> None:
        self.attempt, self.state = attempt, attempt.state
        self.definition = definition or attempt.round.definition
        self.parts = self.definition.parts
        self.language = StudentLanguage(self.definition, attempt.language, attempt.round.questionnaire_id)

    @property
    def place(self) -> Place:
        return self.state.place

    def route(self, part_index: int) -> Route:
        return self.state.routes[self.parts[part_index].code]

    @property
    def open_parts(self) -> list[int]:
        """Those that are not routed out."""
        return [index for index in range(len(self.parts)) if not self.route(index).is_routed_out]

    def is_test(self, part_index: int) -> bool:
        """In a test, answers are final, and nothing on the way may show whether they were right."""
        return self.parts[part_index].is_quiz and not self.attempt.round.practice

    def is_practice(self, part_index: int) -> bool:
        return self.parts[part_index].is_quiz and self.attempt.round.practice

    def is_offer(self, place: Place) -> bool:
        return place == self.place and place.page == len(self.route(place.part).pages)

    def is_checked(self, place: Place) -> bool:
        return not self.is_offer(place) and self.route(place.part).pages[place.page].is_checked

    def awaits_check(self, place: Place) -> bool:
        is_keyed = self.is_practice(place.part) and any(question.key for question in self.questions(place))
        return is_keyed and not self.is_checked(place)

    def served(self, part_index: int, start: int, end: int | None = None) -> list[str]:
        """The questions on these pages, but for those that have since been routed out."""
        return [code for code in self.route(part_index).served(start, end) if code not in self.state.routed_out]

    def questions(self, place: Place) -> list[Question]:
        by_code = self.parts[place.part].by_code
        return [by_code[code] for code in self.served(place.part, place.page, place.page + 1)]

    def is_void(self, place: Place) -> bool:
        """Whether a page that was served has lost all its questions to a condition."""
        route = self.route(place.part)
        return route.is_routed_out or (bool(route.pages[place.page].codes) and not self.questions(place))

    def has(self, place: Place) -> bool:
        """Whether this page was served and can be visited, or is the offer that now stands."""
        if place == self.place:
            return True
        if not (0 <= place.part < len(self.parts) and 0 <= place.page < len(self.route(place.part).pages)):
            return False
        is_final = any(self.is_test(index) and self.route(index).pages for index in range(place.part, len(self.parts)))
        is_out_of_reach = any(self.route(index).is_reopened for index in self.open_parts if index < place.part)
        return not (is_final or is_out_of_reach or self.is_void(place))

    def before(self, place: Place) -> Place | None:
        for part_index in range(place.part, -1, -1):
            end = place.page if part_index == place.part else len(self.route(part_index).pages)
            for page in range(end - 1, -1, -1):
                if not self.is_void(Place(part_index, page)):
                    return Place(part_index, page)
        return None

    def may_go_back(self, place: Place) -> bool:
        before = self.before(place)
        return before is not None and self.has(before)

    def may_look(self, place: Place) -> bool:
        """By the round's setting as it is now."""
        return self.route(place.part).may_look and self.attempt.round.show_profile == Showing.DURING

    def may_leave(self, place: Place) -> bool:
        if self.is_offer(place):
            return True
        route = self.route(place.part)
        has_begun = place.page > 0 or self.is_checked(place)
        is_practising = self.is_practice(place.part) and route.asking.adaptive and has_begun
        return (route.went_on or is_practising) and not route.leaving and not self._owes(place)

    def _owes(self, place: Place) -> bool:
        """Whether a quiz still has a question to come that everyone gets."""
        met = {*self.route(place.part).served(0, place.page + 1), *self.state.answers}
        fixed = (question for question in self.parts[place.part].keyed if question.required or question.always_ask)
        return any(question.code not in met for question in fixed)
