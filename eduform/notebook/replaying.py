"""What the adaptive questioning would have saved and cost, with a row for each respondent."""

from numbers import Real
from typing import Any

from profiles.engine.core.questioning import NO_QUESTION
from profiles.families.mixture import MixtureModel
from profiles.families.mixture_data import LARGEST_SEED
from profiles.families.protocol import Model
from questionnaires.errors import InputError
from questionnaires.schema.responses import Responses

from ..analysis.exhibits import Analysis, Exhibit, Quantity
from ..analysis.profiles import name_questions
from ..exports.replays import REPLAYS, Replayed
from .estimator import check_whole
from .extras import Frame, import_pandas
from .results import NotebookResult
from .telling import working

LONGEST_CHUNK = 4
FIGURES = (
    Quantity("rows", "Respondents", ",d"),
    Quantity("questions", "Questions", "d"),
    Quantity("asked", "Asked", ".1f"),
    Quantity("pages", "Pages", ".1f"),
    Quantity("full_rows", "Full forms", ",d"),
    Quantity("confidence", "Confidence", ".3f"),
    Quantity("agreement", "Agreement", ".3f"),
    Quantity("width", "Interval’s width", ".1f"),
    Quantity("coverage", "Coverage", ".3f"),
)
SUBSCALES = (
    Quantity("subscale", "Subscale"),
    Quantity("mean", "Mean", ".2f"),
    Quantity("low", "95% from", ".2f"),
    Quantity("high", "to", ".2f"),
)


class ReplayResult(NotebookResult):
    """`figures` are those of `replay --json`, and `rows` has a row for each respondent."""

    def __init__(self, replayed: Replayed[Any], index: Frame | None, cautions: list[str]) -> None:
        self.figures, self._replayed, self._index = replayed.figures(), replayed, index
        columns = [column for column in FIGURES if column.name in self.figures]
        means = [[self.figures[column.name] for column in columns]]
        tables = [Exhibit("replay", "Means over the respondents", columns, means)]
        if self.figures.get("weighting"):
            cautions = [*cautions, "Only the subscales’ means are weighted."]
        if scores := self.figures.get("subscales"):
            rows = [[name, *each.values()] for name, each in scores.items()]
            tables.append(Exhibit("subscales", "The group’s scores, from the asked answers alone", SUBSCALES, rows))
        super().__init__(Analysis("replay", "Replay", [_tell(self.figures), *cautions], tables))

    @property
    def rows(self) -> Frame:
        """The columns of `replay --out`, but that `order` names the questions."""
        result, names = self._replayed.result, name_questions(self._replayed.model.questions)
        orders = [[names[j] for j in order if j != NO_QUESTION] for order in result.order.tolist()]
        columns = {"asked": result.asked, "pages": result.pages, "order": orders, **self._replayed.outcomes()}
        return import_pandas().DataFrame(columns, index=self._index)

    def _list_contents(self) -> str:
        return f"{super()._list_contents()} Each respondent: .rows."


def replay_responses(
    model: Model[Any], responses: Responses, index: Frame | None, *, threshold: Any, chunk: Any, seed: Any, is_own: bool
) -> ReplayResult:
    if threshold is not None and not (isinstance(threshold, Real) and 0.01 <= float(threshold) <= 1):
        raise InputError(f"`threshold` is {threshold!r}; it must be a number from 0.01 to 1.")
    level = None if threshold is None else float(threshold)
    chunk, seed = check_whole("chunk", chunk, 1, LONGEST_CHUNK), check_whole("seed", seed, 0, LARGEST_SEED)
    if not responses.answered.any():
        raise InputError("The data hold no answers.")
    with working("Replaying") as progress:
        replayed = REPLAYS[type(model)](
            model, responses, threshold=level, longest_chunk=chunk, seed=seed, progress=progress
        )
        return ReplayResult(replayed, index, _list_cautions(model, level, is_own=is_own))


def _tell(figures: dict[str, Any]) -> str:
    if "summary" in figures:
        return figures["summary"]
    text = "{rows:,} respondents got {asked:.1f} of {questions} questions, on average."
    if figures["full_rows"]:
        text += " Of the {full_rows:,} full forms, {agreement:.1%} got the full form’s profile."
    return text.format(**figures)


def _list_cautions(model: Model[Any], threshold: float | None, *, is_own: bool) -> list[str]:
    if not isinstance(model, MixtureModel):
        return []
    if not model.rule.stops_early:
        return [model.summary]
    cautions = []
    if is_own:
        cautions.append(f"The model was fitted to these rows, which flatters it. Cross-validated: {model.summary}")
    if threshold not in (None, model.rule.threshold) and model.fitted.confidence_kind == "calibrated":
        cautions.append(f"The model was calibrated for a threshold of {model.rule.threshold}.")
    return cautions
