"""What students wrote in their own words. It is sorted by its text: a recognisable one must not lead to its
writer's others."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, QuerySet

from questionnaires.anonymity import released
from questionnaires.models import Round, Writing
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.definition import Definition, Question, fold

IN_AN_EXCERPT = 5


@dataclass(frozen=True)
class Written:
    kind: str  # "answer" to a free-text question, or "comment"
    name: str  # empty in an anonymous round
    text: str


@dataclass(frozen=True)
class Excerpt:
    texts: list[tuple[str, str]]  # each with its writer's name
    count: int


class Writings:
    """Of a round's finished attempts. A sample has none."""

    def __init__(self, round_: Round | None, *, in_an_excerpt: int = IN_AN_EXCERPT) -> None:
        self.in_an_excerpt = in_an_excerpt
        self.all = round_.writings.all() if round_ else Writing.objects.none()
        if round_ and not round_.named:
            self.all = self.all.filter(attempt__in=released(round_).finished())

    @cached_property
    def _counts(self) -> dict[tuple[str, bool], int]:
        rows = self.all.values_list("question", "is_comment").annotate(count=Count("*")).order_by()
        return {(code, is_comment): count for code, is_comment, count in rows}

    def count(self, question: Question, *, comments: bool) -> int:
        return self._counts.get((question.code, comments), 0)

    def of(self, question: Question, *, comments: bool) -> QuerySet[Writing, tuple[str, str]]:
        """Each text with its writer's name."""
        own = self.all.filter(question=question.code, is_comment=comments)
        return own.order_by("sort_key").values_list("text", "attempt__name")

    def excerpt(self, question: Question) -> Excerpt:
        count = self.count(question, comments=False)
        return Excerpt(list(self.of(question, comments=False)[: self.in_an_excerpt]) if count else [], count)

    def tally(self, question: Question) -> dict[str, int]:
        own = self.all.filter(question=question.code, is_comment=False)
        return dict(own.values_list("text").annotate(count=Count("*")).order_by())


def gather_writings(definition: Definition, attempts: Iterable[tuple[str, AttemptState]]) -> dict[str, list[Written]]:
    """From each attempt's name and state. They are by question code, and sorted by their text: a recognisable
    one must not lead to its writer's others."""
    written = [question.code for question in definition.questions if question.kind.is_written]
    found: dict[str, list[Written]] = {}
    for name, state in attempts:
        for code, text in state.comments.items():
            found.setdefault(code, []).append(Written("comment", name, text))
        for code in written:
            if answer := state.answers.get(code):
                found.setdefault(code, []).append(Written("answer", name, answer))
    return {
        code: sorted(writings, key=lambda each: (fold(each.text), each.text, each.name))
        for code, writings in found.items()
    }
