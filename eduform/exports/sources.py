"""What is exported: a round, a sample or a whole questionnaire, as batches of respondents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from profiles.engine.core.arrays import Progress, ignore_progress
from profiles.models import StoredModel
from questionnaires.anonymity import reason_to_withhold, released, safe_groups
from questionnaires.errors import InputError
from questionnaires.models import Attempt, Origin, Questionnaire, Round, Sample
from questionnaires.schema.cells import WITHHELD
from questionnaires.schema.definition import Definition, Part
from questionnaires.schema.responses import Responses, to_cells

from ..reports.group import Group, Models
from .writing import Cell

BATCH = 1000


@dataclass(frozen=True, eq=False)
class Batch:
    group: Group
    identity: dict[str, Sequence[Cell]]  # the columns that say whose each row is
    attempts: Sequence[Attempt] = ()  # none for a sample
    anonymous: bool = False

    def __len__(self) -> int:
        return len(self.group.cells)


class RoundSource:
    def __init__(self, round_: Round) -> None:
        self.round, self.definition, self.attempts = round_, round_.definition, released(round_)
        self.version = round_.version.number
        # Fixed now, so that an attempt that begins during a download cannot bring a model without columns.
        self.references = set(self.attempts.values_list("guide_reference", flat=True).distinct())
        self.background = [] if round_.named else [q.code for q in self.definition.with_options if q.background]

    @cached_property
    def rows(self) -> int:
        return self.attempts.count()

    @cached_property
    def safe_backgrounds(self) -> set[tuple[str | None, ...]]:
        rows = self.attempts.values_list("answers", flat=True).iterator(BATCH) if self.background else ()
        return safe_groups(tuple(map(answers.get, self.background)) for answers in rows)

    def batches(self, models: Models, *, with_log: bool) -> Iterator[Batch]:
        """Shuffled, since the attempts' ids are random."""
        attempts = self.attempts.filter(guide_reference__in=self.references).order_by("pk")
        found = attempts.defer("comments", *[] if with_log else ["log"]).iterator(BATCH)
        while batch := list(islice(found, BATCH)):
            group = models.gather(self.definition, self._cells(batch), [each.guide_reference for each in batch])
            yield Batch(group, self._identity(batch), batch, anonymous=not self.round.named)

    def _cells(self, attempts: list[Attempt]) -> Responses:
        questions = self.definition.with_options
        cells = to_cells(questions, [attempt.answers for attempt in attempts])
        if self.background:
            rare = [tuple(map(each.answers.get, self.background)) not in self.safe_backgrounds for each in attempts]
            cells[np.outer(rare, [question.code in self.background for question in questions])] = WITHHELD
        return Responses(questions, cells)

    def _identity(self, attempts: list[Attempt]) -> dict[str, Sequence[Cell]]:
        return {
            "attempt": [attempt.label for attempt in attempts],
            "source": [self.round.name] * len(attempts),
            "name": [attempt.name for attempt in attempts],
            "status": ["finished" if attempt.finished_at else "unfinished" for attempt in attempts],
            "origin": [Origin.SIMULATED.value if self.round.simulated else attempt.origin for attempt in attempts],
            "version": [self.version] * len(attempts),
        }


class SampleSource:
    references = frozenset([""])

    def __init__(self, sample: Sample) -> None:
        self.sample, self.definition, self.rows = sample, sample.version.definition, sample.rows
        self.version = sample.version.number

    def batches(self, models: Models, *, with_log: bool) -> Iterator[Batch]:
        sample, stored = self.sample, self.sample.cells
        questions, cells, lines, origins = stored.questions, stored.answers, sample.lines, sample.origins
        for start in range(0, 0 if with_log else sample.rows, BATCH):
            block = slice(start, start + BATCH)
            count = len(cells[block])
            identity: dict[str, Sequence[Cell]] = {
                "attempt": [f"s{sample.pk}r{line}" for line in lines[block].tolist()],
                "source": [sample.name] * count,
                "row": lines[block].tolist(),
                "key": sample.keys[block] or [None] * count,
                "origin": origins[block].tolist(),
                "version": [self.version] * count,
            }
            yield Batch(models.gather(self.definition, Responses(questions, cells[block]), [""] * count), identity)


class Export:
    def __init__(self, subject: Round | Sample | Questionnaire, progress: Progress = ignore_progress) -> None:
        self.title, self.progress = str(subject), progress
        self.questionnaire = subject if isinstance(subject, Questionnaire) else subject.questionnaire
        self.models = Models(self.questionnaire)
        self.sources: list[RoundSource | SampleSource] = []
        if isinstance(subject, Questionnaire):
            self._add_everything(subject)
        elif isinstance(subject, Sample):
            self.sources.append(SampleSource(subject))
        elif reason := reason_to_withhold(subject):
            raise InputError(reason)
        else:
            self.sources.append(RoundSource(subject))

    def _add_everything(self, questionnaire: Questionnaire) -> None:
        """Simulated rows come only where there are no real ones."""
        rounds = [each for each in questionnaire.rounds.order_by("pk") if not reason_to_withhold(each)]
        samples = list(questionnaire.samples.all())
        real: list[RoundSource | SampleSource] = [
            *(SampleSource(sample) for sample in samples if sample.origin != Origin.SIMULATED),
            *(RoundSource(each) for each in rounds if not each.simulated),
        ]
        self.sources = (
            real if any(each.rows for each in real) else [*map(SampleSource, samples), *map(RoundSource, rounds)]
        )

    @property
    def rows(self) -> int:
        return sum(source.rows for source in self.sources)

    @cached_property
    def definition(self) -> Definition:
        """Every question of every version that is exported, as it was last worded."""
        parts: dict[str, Part] = {}
        seen: set[str] = set()
        for definition in [source.definition for source in reversed(self.sources)] or [self.questionnaire.definition]:
            for part in definition.parts:
                known = parts.get(part.code, replace(part, questions=()))
                new = tuple(question for question in part.questions if question.code not in seen)
                parts[part.code] = replace(known, questions=known.questions + new)
                seen.update(part.by_code)
        return Definition(self.title, tuple(parts.values()))

    @cached_property
    def stored_models(self) -> list[StoredModel]:
        """Those that speak for some row."""
        pairs = ((r, part) for source in self.sources for r in source.references for part in source.definition.parts)
        return sorted({found[0] for pair in pairs if (found := self.models.speaking_for(*pair))}, key=lambda s: s.pk)

    def batches(self, *, with_log: bool = False) -> Iterator[Batch]:
        done, total = 0, max(self.rows, 1)
        for source in self.sources:
            for batch in source.batches(self.models, with_log=with_log):
                yield batch
                done += len(batch)
                self.progress(min(1, done / total))
