"""Whether the short form holds for a round's group."""

from dataclasses import dataclass

import numpy as np

from profiles.engine import api
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.mixture.monitoring import FEWEST_TO_COMPARE, Agreement, find_drift, measure_agreement
from profiles.engine.mixture.validation import is_full
from profiles.families.mixture import MixtureModel
from questionnaires.schema.definition import Part

from .respondents import Cohort, Respondents

# Attempts are sorted at random, so these are a fair sample.
MOST_REPLAYED = 300


@dataclass(frozen=True)
class Check:
    part: Part
    fitted: FittedMixture
    compared: bool  # whether there were enough attempts to compare with the sample
    drift: str
    agreement: Agreement | None  # among those who were asked in full

    @property
    def falls_short(self) -> bool:
        dry_run = self.fitted.validation.dry_run
        promised = min(self.fitted.rule.threshold, dry_run.agreement if dry_run else 1)
        return self.agreement is not None and self.agreement.interval[1] < promised


def monitor(respondents: Respondents) -> list[Check]:
    """One check for each model, however often its settings were changed: under the latest that anyone had."""
    by_model: dict[int | None, list[Cohort[MixtureModel]]] = {}
    for cohort in respondents.mixture_cohorts:
        if not cohort.afterwards and cohort.model.rule.stops_early:
            by_model.setdefault(cohort.model_id, []).append(cohort)
    return [_check(respondents, cohorts) for cohorts in by_model.values()]


def _check(respondents: Respondents, cohorts: list[Cohort[MixtureModel]]) -> Check:
    part, fitted = cohorts[-1].part, cohorts[-1].model.fitted
    rows = np.sort(np.concatenate([cohort.rows for cohort in cohorts]))
    answers = cohorts[-1].model.encode(respondents.given)[rows]
    full = answers[~respondents.adaptive(part)[rows] & is_full(answers)][:MOST_REPLAYED]
    agreement = measure_agreement(fitted.mixture, full, api.replay(fitted, full)) if len(full) else None

    everyone, sample = answers[(answers >= 0).any(axis=1)][:MOST_REPLAYED], fitted.validation.dry_run
    if sample is None or len(everyone) < FEWEST_TO_COMPARE:
        return Check(part, fitted, False, "", agreement)
    return Check(part, fitted, True, find_drift(fitted.mixture, sample, api.replay(fitted, everyone)), agreement)
