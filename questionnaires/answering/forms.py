"""Reading a posted page. It is on every student's path, so it does without Django's form fields."""

import time
from dataclasses import dataclass, field

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from ..errors import InputError
from ..schema.attempts import Action, Place
from ..schema.cells import NOT_APPLICABLE
from ..schema.definition import Question
from ..schema.kinds import parse_line, parse_text
from ..schema.kinds.ticks import join_ticks
from .journey import Journey, Submission
from .saving import digest
from .shuffling import offer_options

MOST_COMMENTED = 20_000


@dataclass
class PageForm:
    data: QueryDict
    place: Place
    choices: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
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
    def language(self) -> str:
        """If the page was sent only to have it back in another. Nothing of it is then saved, nor final."""
        return "" if "action" in self.data else self.data.get("language", "")

    @property
    def action(self) -> Action:
        if self.language:
            return Action.LOOK
        action = self.data.get("action", "")
        return Action(action) if action in tuple(Action) else Action.NEXT

    def read(self, journey: Journey) -> None:
        if journey.is_checked(self.place):
            return
        for question in journey.questions(self.place):
            self._read_answer(question, journey)
            if question.has_other:
                self._read_other(question, journey.state.others.get(question.code, ""))
            self._read_comment(question.code)
            if question.required:
                self._require(question, journey.state.answers.get(question.code))
            is_final = question.key and journey.is_test(self.place.part) and not self.language
            if is_final and question.code not in self.choices:
                self.blanks.append(question.code)
        written = [code for code, text in self.comments.items() if text]
        if written and sum(map(len, (journey.state.comments | self.comments).values())) > MOST_COMMENTED:
            self.errors[written[0]] = _("Your comments are together too long to save. Shorten some of them.")

    def _read_answer(self, question: Question, journey: Journey) -> None:
        if not (posted := self.data.getlist(f"q-{question.code}")):
            return
        try:
            answer = question.kind.parse(question, _unshuffle(question, posted, journey.attempt.seed))
        except InputError as error:
            self.errors[question.code] = str(error)
            # What was typed is shown again, to be corrected. A wrong option cannot be.
            if not question.options:
                self.choices[question.code] = posted[-1]
            return
        # An empty field is posted whether it was touched or not. Only "Skip" is a choice.
        if answer or question.picks_one or journey.state.answers.get(question.code):
            self.choices[question.code] = answer

    def _read_other(self, question: Question, stored: str) -> None:
        """Writing beside "Other" chooses it. A text is dropped only if it was saved and the choice then changed."""
        code, other, posted = question.code, question.options[-1].code, self.data.get(f"other-{question.code}", "")
        try:
            text = parse_line(posted)
        except InputError as error:
            self.others[code], self.errors[code] = posted, str(error)
            return
        chosen = question.kind.chosen(self.choices.get(code, ""))
        if not text or (text == stored and other not in chosen):
            return
        self.others[code] = text
        if not question.picks_one:
            self.choices[code] = join_ticks(question, [*chosen, other])
        elif self.choices.setdefault(code, other) != other:
            self.errors[code] = _(
                "You have written beside one option and chosen another. Choose it, or clear the text."
            )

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
        return Submission(self.place, self.action, self.choices, self.comments, seconds, self.others)

    def _seconds(self, since_start: float) -> float:
        """The page says when it was rendered, because a GET may not write that down."""
        shown = self.data.get("shown", "")
        if not (shown.isdecimal() and len(shown) < 20):
            return 0
        return min(max(time.time() - int(shown) / 1000, 0), since_start)


def _unshuffle(question: Question, posted: list[str], seed: int) -> list[str]:
    """The codes of the options at these places."""
    if not (question.shuffled and question.options):
        return posted
    codes = {place: option.code for place, option in offer_options(question, seed).items()}
    codes |= {"": "", NOT_APPLICABLE: NOT_APPLICABLE}
    if not set(posted) <= codes.keys():
        raise InputError(_("Choose one of the options."))
    return [codes[place] for place in posted]
