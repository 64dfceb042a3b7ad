"""A round's attempts in batches, each with what its pinned models make of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from questionnaires.anonymity import safe_groups
from questionnaires.definition import NOT_APPLICABLE, Part, Question
from questionnaires.models import Attempt, Origin, Round
from questionnaires.responses import to_matrix

from ..engine.arrays import Floats
from ..guide import pinned_models
from ..models import StoredModel

BATCH = 500


@dataclass(frozen=True)
class Finding:
    """One attempt's part, as its model sees it."""

    stored: StoredModel
    profile: int | None  # from 1
    name: str
    clear: bool
    probabilities: list[float]  # empty where the profiles carry none
    clarity: float | None
    predictions: Floats | None  # (J, C) in the model's order


@dataclass
class Record:
    attempt: Attempt
    withheld: Collection[str]  # the questions whose answers would give an anonymous student away
    findings: dict[str, Finding] = field(default_factory=dict)  # by part code

    def order(self, part: Part) -> list[str]:
        """The part's questions as they were put. A page that was never sent back does not count."""
        pages = self.attempt.routes.get(part.code, {}).get("pages", [])
        return [code for page in pages for code in page if code in self.attempt.answers]

    def state(self, question: Question) -> str:
        if question.code not in self.attempt.answers:
            return "not_asked"
        if question.code in self.withheld:
            return "withheld"
        answer = self.attempt.answers[question.code]
        return (
            "skipped"
            if answer is None
            else "not_applicable"
            if answer == NOT_APPLICABLE and question.options
            else "answered"
        )

    def answer(self, question: Question) -> str | None:
        return self.attempt.answers[question.code] if self.state(question) == "answered" else None

    def ending(self, part: Part) -> str:
        """Why no more questions were put."""
        route, finding = self.attempt.routes.get(part.code), self.findings.get(part.code)
        if len(self.order(part)) == len(part.questions):
            return "all_asked"
        if not (route and finding and self.attempt.finished_at):
            return ""
        if route["took_way_out"] and route["may_stop"]:
            return "threshold"
        model = finding.stored.model
        return (
            "maximum" if sum(code in self.attempt.answers for code in model.columns) == model.rule.maximum else "left"
        )

    def seconds(self, part: Part | None = None) -> float:
        events = (event for event in self.attempt.log if part is None or event["part"] == part.code)
        return round(sum(event.get("seconds", 0) for event in events), 1)


class Source:
    def __init__(self, round_: Round) -> None:
        self.round = round_
        self.parts = round_.definition.parts
        self.version = round_.version.number
        # Fixed now, so that an attempt that begins during a download cannot bring a model without columns.
        self.references = set(round_.attempts.begun().values_list("guide_reference", flat=True).distinct())

    @cached_property
    def stored_models(self) -> dict[int, StoredModel]:
        ids = {pk for reference in self.references for pk in pinned_models(reference).values()}
        return StoredModel.objects.light().in_bulk(ids)

    def origin(self, attempt: Attempt) -> str:
        return Origin.SIMULATED if self.round.simulated else attempt.origin

    def most_profiles(self, part: Part) -> int:
        counts = [stored.model.profiles for stored in self.stored_models.values() if stored.part == part.code]
        return max(counts, default=0)

    def attempts(self) -> Iterator[Attempt]:
        """Shuffled: their ids are random."""
        begun = self.round.attempts.begun().filter(guide_reference__in=self.references)
        return begun.order_by("pk").iterator(BATCH)

    @cached_property
    def identifying(self) -> tuple[frozenset[str], tuple[str, ...]]:
        """In an anonymous round: the free-text questions, and the background ones."""
        questions = () if self.round.named else self.round.definition.questions
        return frozenset(q.code for q in questions if q.kind == "text"), tuple(
            q.code for q in questions if q.background and q.options
        )

    @cached_property
    def _safe_backgrounds(self) -> set[tuple[str | None, ...]]:
        rows = self.round.attempts.begun().values_list("answers", flat=True).iterator(BATCH)
        return safe_groups(tuple(map(answers.get, self.identifying[1])) for answers in rows)

    def _withheld(self, attempt: Attempt) -> Collection[str]:
        texts, background = self.identifying
        is_safe = not background or tuple(map(attempt.answers.get, background)) in self._safe_backgrounds
        return texts if is_safe else texts.union(background)

    def records(self, *, predict: bool = False) -> Iterator[Record]:
        attempts = self.attempts()
        while batch := [Record(attempt, self._withheld(attempt)) for attempt in islice(attempts, BATCH)]:
            by_model = defaultdict(list)
            for record in batch:
                for pk in pinned_models(record.attempt.guide_reference).values():
                    by_model[pk].append(record)
            for pk, records in by_model.items():
                _add_findings(self.stored_models[pk], records, predict=predict)
            yield from batch


def _add_findings(stored: StoredModel, records: list[Record], *, predict: bool) -> None:
    model, names = stored.model, stored.names
    answers = to_matrix(model.questions, [record.attempt.answers for record in records])
    verdicts = model.judge(answers)
    predictions = model.predictor.predict(answers) if predict and model.has_probabilities else None
    for row, record in enumerate(records):
        profile, answered = (
            int(verdicts.profile[row]),
            (answers[row] >= 0).any() if model.has_probabilities else verdicts.full[row],
        )
        record.findings[stored.part] = Finding(
            stored=stored,
            profile=profile + 1 if answered else None,
            name=names[profile] if answered else "",
            clear=bool(verdicts.clear[row]),
            probabilities=verdicts.probabilities[row].round(6).tolist() if model.has_probabilities else [],
            clarity=None if model.from_theory else round(float(verdicts.posterior[row, profile]), 6),
            predictions=None if predictions is None else predictions[row].round(6),
        )
