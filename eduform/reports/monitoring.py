"""Whether the short form holds for a round's group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine import api
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.mixture.monitoring import FEWEST_TO_COMPARE, Agreement, find_drift, measure_agreement
from profiles.engine.mixture.validation import is_full
from profiles.families.mixture import MixtureModel
from questionnaires.schema.definition import Part

from .respondents import Cohort, PartAnswers, Respondents
from .results import differing_from_sample

# Attempts are sorted at random, so these are a fair sample.
MOST_REPLAYED = 150


@dataclass(frozen=True)
class Check:
    part: Part
    fitted: FittedMixture
    compared: bool  # whether there were enough attempts to compare with the sample
    drift: str
    subscales: list[str]  # on which the group clearly differs from the sample
    agreement: Agreement | None  # among those who were asked in full

    @property
    def falls_short(self) -> bool:
        dry_run = self.fitted.validation.dry_run
        promised = min(self.fitted.rule.threshold, dry_run.agreement if dry_run else 1)
        return self.agreement is not None and self.agreement.interval[1] < promised


def monitor(respondents: Respondents, parts: Sequence[Part]) -> list[Check]:
    """One check for each model, however often its settings were changed: under the latest that anyone had."""
    answered = [respondents.of(part) for part in parts]
    differing, checks = differing_from_sample(answered), []
    for answers in answered:
        by_model: dict[int | None, list[Cohort[MixtureModel]]] = {}
        for cohort in answers.profiled:
            if not cohort.afterwards and cohort.model.rule.stops_early:
                by_model.setdefault(cohort.model_id, []).append(cohort)
        subscales = sorted(name for part, name in differing if part is answers.part)
        checks += [_check(answers, cohorts, subscales, MOST_REPLAYED // len(parts)) for cohorts in by_model.values()]
    return checks


def _check(answers: PartAnswers, cohorts: list[Cohort[MixtureModel]], subscales: list[str], most: int) -> Check:
    model = cohorts[-1].model
    fitted, rows = model.fitted, np.sort(np.concatenate([cohort.rows for cohort in cohorts]))
    given = model.encode(answers.respondents.given)[rows]
    full = given[~answers.adaptive[rows] & is_full(given)][:most]
    agreement = measure_agreement(fitted.mixture, full, api.replay(fitted, full)) if len(full) else None

    taken = np.flatnonzero((given >= 0).any(axis=1))[:most]
    sample, drift = fitted.validation.dry_run, ""
    is_compared = sample is not None and len(taken) >= FEWEST_TO_COMPARE
    if sample and is_compared:
        drift = find_drift(fitted.mixture, sample, api.replay(fitted, given[taken]))
    return Check(answers.part, fitted, is_compared, drift, subscales, agreement)
