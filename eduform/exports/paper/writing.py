"""What the job worker computes for a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Ints, Mask, Progress
from profiles.families.methods import RowOrigins
from profiles.families.mixture import MixtureModel
from profiles.models import Fit, FitAction, StoredModel
from profiles.training import Training, usable_attempts
from questionnaires.errors import InputError
from questionnaires.models import Questionnaire
from questionnaires.schema.anonymising import SMALLEST_GROUP
from questionnaires.schema.responses import Responses, join_responses

from ...analysis.report import Provenance, write_report
from ...analysis.report_contents import list_analyses
from ...analysis.solution import Solution
from ...analysis.variables import Variable
from .variables import OfferedVariable, collect_variable, offer_covariates, offer_outcomes

REPORT, REPLICATES, SEED = "report", 100, 0


@dataclass(frozen=True)
class ReportChoices:
    model: int
    bootstrap: bool = False
    covariates: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    other: int | None = None

    @classmethod
    def read(cls, text: str) -> "ReportChoices":
        return msgspec.json.decode(text, type=cls)

    def write(self) -> str:
        return msgspec.json.encode(self).decode()


def build_report(questionnaire: Questionnaire, choices: ReportChoices, progress: Progress) -> bytes:
    stored, model = _find_model(questionnaire, choices.model)
    training = _find_rows(stored)
    responses = join_responses(model.questions, training.sources(model.questions))
    if stored.fit.action == FitAction.FIND and not model.fitted.weighting:
        responses = _as_fitted(responses, model)
    rows = responses.answered & (True if responses.weights is None else responses.weights > 0)
    if not rows.any():
        raise InputError(_("There are no responses to report on: they were deleted, or have yet to be collected."))
    solution, other = Solution(model, responses.taking(rows), stored.words), None
    if choices.other:
        rival, rival_model = _find_model(questionnaire, choices.other)
        answers = join_responses(rival_model.questions, training.sources(rival_model.questions))
        other = Solution(rival_model, replace(answers, weights=responses.weights).taking(rows), rival.words)
    definition = questionnaire.definition
    covariates = _collect(offer_covariates(definition), choices.covariates, training, rows)
    profiles = solution.mixture.posterior(model.encode(responses)).argmax(axis=1)
    outcomes = _collect(offer_outcomes(definition), choices.outcomes, training, rows, profiles)
    analyses = list_analyses(
        solution,
        covariates=[each for each in covariates if each.varies],
        outcomes=[each for each in outcomes if each.varies],
        replicates=REPLICATES * choices.bootstrap,
        other=other,
        seed=SEED,
        progress=progress,
    )
    provenance = _trace(stored, training, responses, rows)
    left_out = dict.fromkeys(_explain_absence(each) for each in (*covariates, *outcomes) if not each.varies)
    return write_report(solution, analyses, replace(provenance, cautions=[*provenance.cautions, *left_out])).encode()


def _explain_absence(variable: Variable) -> str:
    if variable.known.any():
        return f"“{variable.name}” is left out: it is the same for all who have it."
    return f"“{variable.name}” is left out: it is known for none of these respondents, or for too few to show."


def _find_model(questionnaire: Questionnaire, pk: int) -> tuple[StoredModel, MixtureModel]:
    stored = StoredModel.objects.light().filter(questionnaire=questionnaire, pk=pk).first()
    if stored is None or not isinstance(model := stored.model.worded(stored.latest_part), MixtureModel):
        raise InputError(_("The model has been deleted."))
    return stored, model


def _find_rows(stored: StoredModel) -> Training:
    """A model from theory or from a file learnt from none here, and is applied to all that there are."""
    if stored.fit.action == FitAction.FIND:
        return Training(stored.fit)
    usable_attempts(stored.questionnaire)  # Releases what is due, before the time is taken.
    return Training(Fit(questionnaire=stored.questionnaire, with_attempts=True))


def _as_fitted(responses: Responses, model: MixtureModel) -> Responses:
    """Without weights that have been turned on since. If they were equal then, a weight of 0 still left a row out."""
    if responses.weights is None or responses.answered.sum() == model.rows:
        return replace(responses, weights=None)
    return replace(responses, weights=np.sign(responses.weights))


def _collect(
    offered: Mapping[str, OfferedVariable],
    codes: Sequence[str],
    training: Training,
    rows: Mask,
    profiles: Ints | None = None,
) -> list[Variable]:
    if gone := [code for code in codes if code not in offered]:
        raise InputError(_("The questionnaire no longer has %(code)s.") % {"code": gone[0]})
    variables = [collect_variable(offered[code], training, rows, profiles) for code in codes]
    return [replace(variable, values=variable.values[rows]) for variable in variables]


def _trace(stored: StoredModel, training: Training, responses: Responses, rows: Mask) -> Provenance:
    count, first = int(rows.sum()), sum(len(sample.answers) for sample in training.samples)
    adaptive = rows & (False if responses.adaptive is None else responses.adaptive)
    others = rows & ~adaptive
    origins = RowOrigins(int(others[:first].sum()), int(others[first:].sum()), int(adaptive.sum()))
    cautions = []
    if stored.fit.action == FitAction.FIND and count < stored.model.rows:
        cautions.append(
            f"Responses have been deleted since the fit, or weighted out: {count:,} of its {stored.model.rows:,} are "
            "left. Find profiles again for a report in which everything holds."
        )
    if any(each.is_anonymous and each.labels for each in training.rounds):
        cautions.append(
            "Anonymous rounds count as they were released: a rare background is withheld, and so unknown. So are the "
            "outcomes of a profile with fewer than five in such a round, and any from which they could be worked out."
        )
        if any(0 < count < SMALLEST_GROUP for count in (origins.in_full, origins.adaptive)):
            origins = RowOrigins(origins.imported)
    return Provenance(
        title=f"{stored.latest_part.title}: latent class analysis",
        source=f"{stored.questionnaire}, model {stored.pk}",
        simulated=training.simulated,
        seed=SEED,
        origins=RowOrigins() if training.simulated else origins,
        cautions=cautions,
    )
