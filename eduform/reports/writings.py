"""What students wrote in their own words. It is sorted by its text: a recognisable one must not lead to its
writer's others."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, QuerySet

from questionnaires.models import Round, Sample, Writing
from questionnaires.running.filtering import is_narrowed, rows_in_view
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import TEXT
from questionnaires.schema.responses import Responses
from questionnaires.schema.texts import other_code

IN_AN_EXCERPT = 5

Signed = tuple[str, str]  # a text and its writer's name


@dataclass(frozen=True)
class Alike:
    """Texts that are equal, or differ only in case, in their commonest spelling."""

    text: str
    count: int
    is_right: bool = False
    names: Sequence[str] = ()

    @classmethod
    def of_one(cls, text: str, name: str) -> "Alike":
        return cls(text, 1, names=[name] if name else [])


@dataclass(frozen=True)
class Excerpt:
    texts: list[Alike]
    count: int
    different: int


def count_alike(question: Question, tally: Mapping[str, int], *, most: int | None = None) -> tuple[list[Alike], int]:
    """The commonest first, and how many different ones there are."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for text in sorted(sorted(tally), key=tally.__getitem__, reverse=True):
        key = _likeness(question, text)
        spellings.setdefault(key, text)
        counts[key] += tally[text]
    keys = sorted(sorted(counts), key=counts.__getitem__, reverse=True)[:most]
    return [Alike(spellings[key], counts[key], question.is_right(spellings[key])) for key in keys], len(counts)


def list_alike(question: Question, signed: Iterable[Signed]) -> list[Alike]:
    """All of them, with their writers."""
    tally: Counter[str] = Counter()
    names: dict[str, list[str]] = {}
    for text, name in signed:
        tally[text] += 1
        if name:
            names.setdefault(_likeness(question, text), []).append(name)
    return [
        Alike(each.text, each.count, each.is_right, sorted(names.get(_likeness(question, each.text), ())))
        for each in count_alike(question, tally)[0]
    ]


def _likeness(question: Question, text: str) -> str:
    return text if question.case_matters else text.casefold()


class Writings:
    """Of a round's finished attempts, in the groups in view."""

    def __init__(self, round_: Round | None, *, in_an_excerpt: int = IN_AN_EXCERPT) -> None:
        self.in_an_excerpt = in_an_excerpt
        self.all = round_.writings.all() if round_ else Writing.objects.none()
        self._loose = Writing.objects.none()
        if round_ and (is_narrowed(round_) or not round_.named):
            self.all = self.all.filter(attempt__in=rows_in_view(round_).finished())
        if round_ and not round_.named:
            self.all, self._loose = self.all.filter(is_loose=False), self.all.filter(is_loose=True)

    @property
    def loose(self) -> QuerySet[Writing, Signed]:
        """Those that are listed under no question."""
        return self._loose.order_by("sort_key").values_list("text", "attempt__name")

    @cached_property
    def _counts(self) -> dict[tuple[str, bool], int]:
        rows = self.all.values_list("question", "is_comment").annotate(count=Count("*")).order_by()
        return {(code, is_comment): count for code, is_comment, count in rows}

    def count(self, question: Question, *, comments: bool) -> int:
        return self._counts.get((question.code, comments), 0)

    def of(self, question: Question, *, comments: bool) -> QuerySet[Writing, Signed] | list[Signed]:
        own = self.all.filter(question=question.code, is_comment=comments)
        return own.order_by("sort_key").values_list("text", "attempt__name")

    def tally(self, question: Question) -> dict[str, int]:
        """Of its answers, or of what was written beside its “Other”."""
        return Counter(self.all.filter(question=question.code, is_comment=False).values_list("text", flat=True))

    def excerpt(self, question: Question) -> Excerpt:
        if not (count := self.count(question, comments=False)):
            return Excerpt([], 0, 0)
        if question.kind != TEXT:
            return self.excerpt_of(question, self.tally(question))
        first = self.of(question, comments=False)[: self.in_an_excerpt]
        return Excerpt([Alike.of_one(*each) for each in first], count, count)

    def excerpt_of(self, question: Question, tally: Mapping[str, int]) -> Excerpt:
        texts, different = count_alike(question, tally, most=self.in_an_excerpt)
        return Excerpt(texts, sum(tally.values()), different)


class ImportedWritings(Writings):
    """A sample keeps them in its rows. It has no comments and no names."""

    def __init__(self, given: Responses) -> None:
        super().__init__(None)
        self.texts = given.texts

    def count(self, question: Question, *, comments: bool) -> int:
        return 0 if comments else sum(self.tally(question).values())

    def of(self, question: Question, *, comments: bool) -> list[Signed]:
        tally = {} if comments else self.tally(question)
        return [(text, "") for text in sorted(tally, key=str.casefold) for _row in range(tally[text])]

    def tally(self, question: Question) -> dict[str, int]:
        column = self.texts.get(other_code(question.code) if question.options else question.code)
        return column.tally() if column else {}


def find_writings(source: Round | Sample, given: Responses | None = None) -> Writings:
    """`given` spares a sample's being unpacked again, unless its weights left rows out: all texts are listed."""
    if isinstance(source, Round):
        return Writings(source)
    return ImportedWritings(given if given and len(given.answers) == source.rows else source.cells)
