"""What is exported: a round, a sample or a whole questionnaire, as batches of respondents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from math import isnan
from typing import Any

from profiles.catalogue import Catalogue
from profiles.engine.core.arrays import Progress, ignore_progress
from profiles.engine.scores.students import Completion
from profiles.families.protocol import Judge
from profiles.models import StoredModel
from questionnaires.errors import InputError
from questionnaires.models import Attempt, Origin, Questionnaire, Round, Sample
from questionnaires.running.filtering import rows_in_view
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.definition import PERSON_COLUMNS, Definition, Part, Question, merge_definitions
from questionnaires.schema.tabulating import read_states
from questionnaires.schema.writings import Written, list_written

from ..reports.absences import explain_withholding
from ..reports.respondents import Respondents, find_speaker, load_respondents
from ..reports.routing import route_out
from ..reports.writings import find_writings
from .writing import Cell

BATCH = 1000
Person = dict[str, Cell]  # the name and the PERSON_COLUMNS


@dataclass(frozen=True, eq=False)
class Batch:
    respondents: Respondents  # with the version that asked them
    whole: Respondents  # the class that they belong to, as its Results page has it
    identity: dict[str, Sequence[Cell]]  # the columns that say whose each row is
    states: Sequence[AttemptState] = ()
    is_anonymous: bool = False
    _completions: dict[str, Completion] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.respondents)

    def completion(self, part: Part) -> Completion:
        """Their answers to the part's unmarked questions, with predictions for members of that class."""
        if part.code not in self._completions:
            whole = self.whole.of(part)
            self._completions[part.code] = whole.figures.complete(*whole.scoring.split(self.respondents.given))
        return self._completions[part.code]


class RoundSource:
    """Its attempts are fixed at the start, so that one that begins during a download cannot bring a model
    for which there are no columns."""

    def __init__(self, round_: Round, *, pseudonyms: bool = False) -> None:
        self.round, self.definition, self.version = round_, round_.definition, round_.version.number
        self.version_id, self.attempts = round_.version_id, rows_in_view(round_)
        self.pseudonyms, self.groups = pseudonyms, dict(round_.groups_in_scope.values_list("pk", "name"))
        self.pins: set[tuple[str, int | None]] = set()
        self.ids = set()
        for attempt in self.attempts.shown().only("round").iterator(BATCH):
            self.ids.add(attempt.pk)
            self.pins.update((code, route.asking.pin) for code, route in attempt.shown_state.routes.items())
        self.name, self.rows = round_.name, len(self.ids)

    @cached_property
    def people(self) -> dict[str, Person]:
        """By attempt. An anonymous one has no name and no participant."""
        fields = "pk", "shown_group", "shown_language", "name", "participant__student_id", "participant__pseudonym"
        return {
            pk: {
                "name": "" if self.pseudonyms else name,
                "group": self.groups.get(group),
                "language": language,
                "student_id": None if self.pseudonyms else student_id,
                "participant": pseudonym,
            }
            for pk, group, language, name, student_id, pseudonym in self.attempts.values_list(*fields)
        }

    def writings(self) -> Iterator[tuple[Person, Written]]:
        """Each with its writer."""
        people = self.people
        for pk, state, safe in self.attempts.values_list("pk", "state", "safe_state").iterator():
            if pk in people:
                yield from ((people[pk], each) for each in list_written(self.definition, state, safe))

    def batches(self, catalogue: Catalogue) -> Iterator[Batch]:
        whole, ids = load_respondents(self.round), self.ids & self.people.keys()
        found = (attempt for attempt in self.attempts.shown().iterator(BATCH) if attempt.pk in ids)
        while attempts := list(islice(found, BATCH)):
            states = [attempt.shown_state for attempt in attempts]
            records, given = read_states(self.definition, states)
            respondents = Respondents(self.definition, given, catalogue, self.version_id, records)
            yield Batch(respondents, whole, self._identity(attempts), states, is_anonymous=not self.round.named)

    def _identity(self, attempts: list[Attempt]) -> dict[str, Sequence[Cell]]:
        return {
            "attempt": [attempt.label for attempt in attempts],
            "source": [self.round.name] * len(attempts),
            **{name: [self.people[attempt.pk][name] for attempt in attempts] for name in ("name", *PERSON_COLUMNS)},
            "status": ["finished" if attempt.finished_at else "unfinished" for attempt in attempts],
            "origin": [Origin.SIMULATED.value if self.round.simulated else attempt.origin for attempt in attempts],
            "version": [self.version] * len(attempts),
        }


class SampleSource:
    version_id = None

    def __init__(self, sample: Sample) -> None:
        self.sample, self.definition, self.version = sample, sample.definition, sample.version.number
        self.name, self.rows = sample.name, sample.rows
        self.pins: set[tuple[str, int | None]] = {(part.code, None) for part in self.definition.parts}

    def writings(self) -> Iterator[tuple[Person, Written]]:
        writings = find_writings(self.sample)
        for question in (each for each in self.definition.questions if each.has_other or not each.stays_in_row):
            for text, _name in writings.of(question, comments=False):
                yield {}, Written(question.code, is_comment=False, is_loose=False, text=text)

    def batches(self, catalogue: Catalogue) -> Iterator[Batch]:
        sample, whole = self.sample, load_respondents(self.sample)
        lines, origins, weights = sample.lines, sample.origins, sample.weights
        given = route_out(self.definition, sample.cells)  # with the rows that its weights leave out
        for start in range(0, sample.rows, BATCH):
            block = slice(start, start + BATCH)
            count = len(lines[block])
            identity: dict[str, Sequence[Cell]] = {
                "attempt": [f"s{sample.pk}r{line}" for line in lines[block].tolist()],
                "source": [sample.name] * count,
                "row": lines[block].tolist(),
                "key": sample.keys[block] or [None] * count,
                "origin": origins[block].tolist(),
                "version": [self.version] * count,
            }
            if weights is not None:
                identity["weight"] = [None if isnan(each) else each for each in weights[block].tolist()]
            yield Batch(Respondents(self.definition, given.taking(block), catalogue), whole, identity)


Source = RoundSource | SampleSource


@dataclass(frozen=True)
class Speaking:
    """A model that speaks for some of the rows."""

    stored: StoredModel
    model: Judge[Any]
    part: Part
    version: int


class Export:
    def __init__(
        self, subject: Round | Sample | Questionnaire, progress: Progress = ignore_progress, *, pseudonyms: bool = False
    ) -> None:
        """It keeps to the subject's scope and chosen group. With `pseudonyms` it has no names and no students' ids."""
        self.questionnaire = subject if isinstance(subject, Questionnaire) else subject.questionnaire
        self.sources, self.progress = _find_sources(subject, pseudonyms), progress
        self.catalogue = Catalogue(self.questionnaire.pk)

    @property
    def rows(self) -> int:
        return sum(source.rows for source in self.sources)

    @property
    def has_weights(self) -> bool:
        return any(isinstance(source, SampleSource) and source.sample.packed_weights for source in self.sources)

    @property
    def rounds(self) -> list[RoundSource]:
        return [source for source in self.sources if isinstance(source, RoundSource)]

    @cached_property
    def definitions(self) -> list[Definition]:
        """The sources', the newest first. A sample's is worded as the latest version is."""
        ordered = sorted(self.sources, key=lambda source: (isinstance(source, SampleSource), source.version))
        return [source.definition for source in reversed(ordered)] or [self.questionnaire.definition]

    @cached_property
    def definition(self) -> Definition:
        """It names and describes the columns. Their cells are read through each source's own."""
        return merge_definitions(self.definitions)

    def versions_of(self, part: Part) -> list[Part]:
        return [own for definition in self.definitions if (own := definition.find_part(part.code))]

    @cached_property
    def keyed(self) -> dict[str, Question]:
        """The questions that have a key in some source, by their codes."""
        return {q.code: q for definition in reversed(self.definitions) for q in definition.questions if q.key}

    @cached_property
    def models(self) -> list[Speaking]:
        found = {}
        for source in self.sources:
            for part in source.definition.parts:
                for pin in (pin for code, pin in source.pins if code == part.code):
                    stored, _pin, model = find_speaker(self.catalogue, part, source.version_id, pin)
                    if stored and model:
                        found[stored.pk] = Speaking(stored, model, part, source.version)
        return [found[pk] for pk in sorted(found)]

    def batches(self, sources: Sequence[Source] | None = None) -> Iterator[Batch]:
        done, total = 0, max(self.rows, 1)
        for source in self.sources if sources is None else sources:
            for batch in source.batches(self.catalogue):
                yield batch
                done += len(batch)
                self.progress(min(1, done / total))


def _find_sources(subject: Round | Sample | Questionnaire, pseudonyms: bool) -> list[Source]:
    if isinstance(subject, Sample):
        return [SampleSource(subject)]
    if isinstance(subject, Round):
        if reason := explain_withholding(subject):
            raise InputError(reason)
        return [RoundSource(subject, pseudonyms=pseudonyms)]
    samples = [] if subject.scope.is_limited else [SampleSource(sample) for sample in subject.samples.all()]
    shown = (round_ for round_ in subject.rounds_in_scope.order_by("pk") if not explain_withholding(round_))
    rounds = [RoundSource(round_, pseudonyms=pseudonyms) for round_ in shown]
    real: list[Source] = [
        *(each for each in samples if each.sample.origin != Origin.SIMULATED),
        *(each for each in rounds if not each.round.simulated),
    ]
    # Simulated rows come only where there are no real ones.
    return real if any(each.rows for each in real) else [*samples, *rounds]
