"""The guide that students' pages consult, for a model of any family."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from questionnaires.guide import MOST_ROWS, Advice, Norm, OrderedGuide, Standing
from questionnaires.models import Questionnaire, Round, load_definition
from questionnaires.schema.attempts import Asking, ScoreResult
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Definition, Part
from questionnaires.schema.passages import Passage, TextPiece

from .catalogue import Catalogue
from .families.protocol import Words
from .families.registry import FAMILIES
from .models import StoredModel, load_scoring, load_worded
from .norms import find_norms


@lru_cache(maxsize=1024)
def _advise(pin: int, part: Part, answers: frozenset[tuple[str, str | None]], leaving: bool, seed: int) -> Advice:
    """The offer, a look and going back change no answer, so they need not be worked out again."""
    return load_worded(pin, part).guide(part, dict(answers), leaving=leaving, seed=seed)


@dataclass(frozen=True)
class ModelGuide:
    part: Part
    asking: Asking
    seed: int

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        if self.asking.pin is None or not self.asking.adaptive:
            return OrderedGuide(self.part.questions, MOST_ROWS).advise(answers)
        questions = self.part.by_code
        own = frozenset(
            (code, answers[code] if questions[code].stays_in_row else None) for code in answers.keys() & questions
        )
        return _advise(self.asking.pin, self.part, own, leaving, self.seed)

    def describe(self, answers: Answers) -> Standing | None:
        if self.asking.pin is None:
            judge = FAMILIES[self.part.kind].unfitted(self.part)
            return judge.describe(answers, ()) if judge else None
        model = load_worded(self.asking.pin, self.part)
        return model.describe(answers, self.words if model.profiles > 1 else ())

    def score(self, answers: Answers) -> list[ScoreResult]:
        return load_scoring(self.asking.pin, self.part).score(answers)

    @cached_property
    def words(self) -> list[Words]:
        """Read anew for each request, since the teacher may rename the profiles."""
        return StoredModel.objects.only("texts").get(tunings=self.asking.pin).words


class ModelGuides:
    def plan(
        self, questionnaire_id: int, definition: Definition, *, version_id: int | None = None
    ) -> dict[str, Asking]:
        catalogue, plan = Catalogue(questionnaire_id), {}
        for part in definition.parts:
            stored = catalogue.telling(part, version_id)
            plan[part.code] = Asking(stored.pin, load_worded(stored.pin, part).rule.stops_early) if stored else Asking()
        return plan

    def load(self, asking: Asking, part: Part, *, seed: int = 0) -> ModelGuide:
        return ModelGuide(part, asking, seed)

    def norms(self, round_: Round, asking: Asking, part: Part) -> dict[str, Norm]:
        return find_norms(round_, asking.pin, part)

    def list_words(self, questionnaire: Questionnaire) -> list[Passage]:
        passages = []
        for stored in _find_told(questionnaire):
            for number, words in enumerate(stored.words, 1):
                for piece, text in ((TextPiece.PROFILE, words.name), (TextPiece.PORTRAIT, words.explanation)):
                    passages.append(Passage(piece, piece.key(stored.pk, number), text, words.name))
        return [passage for passage in passages if passage.original]


def _find_told(questionnaire: Questionnaire) -> list[StoredModel]:
    """Those in use for new rounds and for open ones, and a part's newest, which may be put in use next."""
    catalogue, parts = Catalogue(questionnaire.pk), questionnaire.definition.parts
    found = [catalogue.in_use(part) for part in parts]
    for version_id in sorted(set(questionnaire.rounds.filter(sealed=False).values_list("version_id", flat=True))):
        found += (catalogue.in_use(part, version_id) for part in load_definition(version_id).parts)
    found += (stored for part in parts for stored in catalogue.of_part(part.code)[:1])
    return [stored for stored in dict.fromkeys(found) if stored and stored.is_named]
