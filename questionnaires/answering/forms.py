"""Reading a posted page. It is on every student's path, so it does without Django's form fields."""

import time
from dataclasses import dataclass, field

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from ..errors import InputError
from ..schema.attempts import Action, Place
from ..schema.definition import Question
from ..schema.kinds import parse_text
from .journey import Journey, Submission
from .saving import digest

MOST_COMMENTED = 20_000


@dataclass
class PageForm:
    data: QueryDict
    place: Place
    choices: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    blanks: list[str] = field(default_factory=list)  # the marked questions of a test that would be skipped for good

    @property
    def unconfirmed_blanks(self) -> bool:
        return not set(self.blanks) <= set(self.data.get("blanks", "").split())

    @property
    def fingerprint(self) -> str:
        return digest(f"{self.place}{sorted(self.data.lists())}")

    def is_current(self, revision: int) -> bool:
        return self.data.get("revision") == str(revision)

    @property
    def action(self) -> Action:
        action = self.data.get("action", "")
        return Action(action) if action in tuple(Action) else Action.NEXT

    def read(self, journey: Journey) -> None:
        for question in journey.questions(self.place):
            self._read_answer(question)
            self._read_comment(question.code)
            if question.required:
                self._require(question, journey.state.answers.get(question.code))
            if question.key and journey.is_test(self.place.part) and question.code not in self.choices:
                self.blanks.append(question.code)
        written = [code for code, text in self.comments.items() if text]
        if written and sum(map(len, (journey.state.comments | self.comments).values())) > MOST_COMMENTED:
            self.errors[written[0]] = _("Your comments are together too long to save. Shorten some of them.")

    def _read_answer(self, question: Question) -> None:
        if not (posted := self.data.getlist(f"q-{question.code}")):
            return
        try:
            self.choices[question.code] = question.kind.parse(question, posted)
        except InputError as error:
            self.errors[question.code] = str(error)
            # What was typed is shown again, to be corrected. A wrong option cannot be.
            if not question.options:
                self.choices[question.code] = posted[-1]

    def _read_comment(self, code: str) -> None:
        posted = self.data.get(f"comment-{code}", "")
        try:
            self.comments[code] = parse_text(posted)
        except InputError as error:
            self.comments[code], self.errors[code] = posted, str(error)

    def _require(self, question: Question, stored: str | None) -> None:
        """Going back needs no answer, but it does not take one away either."""
        if self.choices.get(question.code, stored):
            return
        if self.action in (Action.NEXT, Action.LEAVE):
            self.errors.setdefault(question.code, _("This question needs an answer."))
        else:
            self.choices.pop(question.code, None)

    def submission(self, journey: Journey) -> Submission:
        seconds = self._seconds((timezone.now() - journey.attempt.started_at).total_seconds())
        return Submission(self.place, self.action, self.choices, self.comments, seconds)

    def _seconds(self, since_start: float) -> float:
        """The page says when it was rendered, because a GET may not write that down."""
        shown = self.data.get("shown", "")
        if not (shown.isdecimal() and len(shown) < 20):
            return 0
        return min(max(time.time() - int(shown) / 1000, 0), since_start)
