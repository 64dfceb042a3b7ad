"""Reading a posted page. It is on every student's path, so it does without Django's form fields."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from ..definition import Question
from .journey import Journey, Submission
from .records import Action, Place
from .saving import digest

LONGEST_COMMENT = 2000


@dataclass
class PageForm:
    data: QueryDict
    place: Place
    choices: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        return digest(f"{self.place}{sorted(self.data.lists())}")

    def is_current(self, revision: int) -> bool:
        return self.data.get("revision") == str(revision)

    def read(self, questions: Sequence[Question]) -> None:
        for question in questions:
            code = question.code
            choice = self.data.get(f"q-{code}")
            if choice and choice not in question.positions:
                self.errors[code] = _("Choose one of the options.")
            elif choice is not None:
                self.choices[code] = choice
            comment = self.data.get(f"comment-{code}", "").replace("\r\n", "\n").replace("\0", "").strip()
            self.comments[code] = comment
            if len(comment) > LONGEST_COMMENT:
                message = _("The comment has %(length)d characters. Shorten it to %(most)d.")
                self.errors[code] = message % {"length": len(comment), "most": LONGEST_COMMENT}

    def submission(self, journey: Journey) -> Submission:
        action = self.data.get("action", "")
        return Submission(
            place=self.place,
            action=Action(action) if action in tuple(Action) else Action.NEXT,
            choices=self.choices,
            comments=self.comments,
            seconds=self._seconds((timezone.now() - journey.attempt.started_at).total_seconds()),
        )

    def _seconds(self, since_start: float) -> float:
        """The page says when it was rendered, because a GET may not write that down."""
        shown = self.data.get("shown", "")
        if not (shown.isdecimal() and len(shown) < 20):
            return 0
        return min(max(time.time() - int(shown) / 1000, 0), since_start)
