"""Who is in each profile, and how each does, allowing for those who are put in the wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Floats, Ints, Mask
from profiles.engine.inference.three_step.assignment import Assignment, assign
from profiles.engine.inference.three_step.categories import encode_categories, share_by_category
from profiles.engine.inference.three_step.covariates import regress
from profiles.engine.inference.three_step.intervals import LEVEL, ChiSquare
from profiles.engine.inference.three_step.outcomes import ProfileMeans, estimate_means
from profiles.engine.inference.three_step.short_forms import tabulate_short_form
from profiles.engine.mixture.validation import is_full
from profiles.families.mixture import MixtureModel
from profiles.models import StoredModel
from questionnaires.schema.anonymising import safe_groups
from questionnaires.schema.cells import NOT_ASKED
from questionnaires.schema.kinds.distribution import are_far_out

from ..analysis.variables import LARGEST, Variable
from .member_variables import Division, OutcomeValues
from .respondents import OTHER_MODEL, Cohort, PartAnswers

MOST_GROUPS = 100
# Of the full forms at hand, for a model whose dry run has no table of errors.
MOST_REPLAYED = 150


@dataclass(frozen=True, eq=False)
class ProfileMembers:
    """The rows that one set of profiles speaks for. After a refit a round has several, which are never pooled."""

    stored: StoredModel
    rows: Ints
    assignment: Assignment
    notices: list[str]
    is_corrected: bool
    is_weighted: bool

    @property
    def error_rates(self) -> list[tuple[str, list[tuple[str, float]]]]:
        """For full forms and for each short one, how often each profile's members are put in another."""
        rates = (1 - np.einsum("gkk->gk", self.assignment.tables)).tolist()
        return [
            (_("Short form") if form else _("Full form"), list(zip(self.stored.names, rates[form], strict=True)))
            for form in np.unique(self.assignment.forms).tolist()
        ]


@dataclass(frozen=True)
class MemberFigure:
    name: str
    profile: int  # its number
    count: int = 0
    value: float | None = None
    interval: tuple[float, float] = (0, 0)
    uncorrected: float | None = None


@dataclass(frozen=True)
class MemberGap:
    title: str  # the profile, if it is between groups
    higher: MemberFigure
    lower: MemberFigure
    size: float
    low: float
    high: float


@dataclass(frozen=True)
class MemberChart:
    title: str
    figures: list[MemberFigure]
    span: tuple[float, float]


@dataclass(frozen=True)
class Related:
    membership: ProfileMembers
    notices: list[str]
    charts: list[MemberChart] = field(default_factory=list)
    gaps: list[MemberGap] = field(default_factory=list)  # the clear ones, from the surest
    test: ChiSquare | None = None
    p: float | None = None


def list_memberships(answers: PartAnswers) -> list[ProfileMembers]:
    by_model: dict[StoredModel, list[Cohort[MixtureModel]]] = {}
    for cohort in answers.profiled:
        if cohort.stored and (cohort.answers >= 0).any():
            by_model.setdefault(cohort.stored, []).append(cohort)
    return [_assign(answers, stored, cohorts) for stored, cohorts in by_model.items()]


def _assign(answers: PartAnswers, stored: StoredModel, cohorts: Sequence[Cohort[MixtureModel]]) -> ProfileMembers:
    fitted, given = cohorts[-1].model.fitted, answers.respondents.given
    encoded = np.concatenate([cohort.answers for cohort in cohorts])
    counted = (encoded >= 0).any(axis=1)
    encoded, rows = encoded[counted], np.concatenate([cohort.rows for cohort in cohorts])[counted]
    full, adaptive = is_full(encoded), answers.adaptive[rows]
    if answers.routes is not None:
        # A release of several models' attempts does not say who had a short form, but their gaps do.
        adaptive = adaptive | (given.aligned(cohorts[-1].model.questions).answers[rows] == NOT_ASKED).any(axis=1)
    full_forms = encoded[full & ~adaptive][:MOST_REPLAYED]
    short = [
        (own, tabulate_short_form(cohort.model.fitted, full_forms))
        for cohort in cohorts
        if (own := adaptive & ~full & np.isin(rows, cohort.rows)).any() and not fitted.from_theory
    ]
    weights = None if given.weights is None else given.weights[rows] / given.weights[rows].mean()
    assignment, notices = assign(fitted, encoded, weights, short, is_given=True), []
    if fitted.from_theory:
        notices.append(
            _("These profiles are from theory, so it is not known how often a student is put in the wrong one.")
        )
    elif not assignment.is_correctable:
        notices.append(
            _("These profiles are too hard to tell apart to allow for students who are put in the wrong one.")
        )
    is_corrected = not notices
    if is_corrected and any(table.source.endswith("simulation") for _rows, table in short):
        notices.append(_("How often the short form errs is only estimated here. Find profiles again to measure it."))
    if is_corrected and short:
        notices.append(_("Short forms need a large allowance for wrong profiles, which can overstate a difference."))
    used = assignment if is_corrected else assignment.uncorrected
    return ProfileMembers(stored, rows, used, notices, is_corrected, weights is not None)


def share_profiles(membership: ProfileMembers, division: Division, *, fewest: int, rate: float = LEVEL) -> Related:
    """`rate` is the chance of any false difference."""
    keys, assignment, notices = division.keys[membership.rows], membership.assignment, []
    present = set(keys.tolist())
    safe = present if fewest == 1 else safe_groups(keys.tolist())
    shown = [key for key in division.names if key in safe]
    if len(shown) < len(present):
        notices.append(_held_back())
    if not 2 <= len(shown) <= MOST_GROUPS:
        words = _("This takes 2 to %(most)d groups with students in these profiles.") % {"most": MOST_GROUPS}
        return Related(membership, [*notices, words])
    places = np.full(len(keys), np.nan)
    for place, key in enumerate(shown):
        places[keys == key] = place
    design, columns = (
        np.column_stack([np.ones(len(keys)), encode_categories(places, len(shown))]),
        np.arange(1, len(shown)),
    )
    fit = regress(assignment, design, int(np.bincount(assignment.assigned).argmax()))
    shares, test = share_by_category(fit, columns, places), fit.test(columns)
    (low, high), charts = shares.intervals(), []
    counts = np.bincount(places[fit.rows].astype(int)).tolist()
    plain = np.zeros(shares.values.shape)
    np.add.at(plain, (places[fit.rows].astype(int), assignment.assigned[fit.rows]), assignment.weights[fit.rows])
    plain /= plain.sum(axis=1, keepdims=True)
    for k, name in enumerate(membership.stored.names):
        figures = [
            MemberFigure(
                division.names[key], k + 1, counts[n], shares.values[n, k], (low[n, k], high[n, k]), plain[n, k]
            )
            for n, key in enumerate(shown)
        ]
        charts.append(MemberChart(name, figures, (0, min(1, np.ceil(10 * high.max()) / 10))))
    gaps = [
        MemberGap(chart.title, chart.figures[gap.higher], chart.figures[gap.lower], gap.size, gap.low, gap.high)
        for gap in shares.clear_gaps(rate)
        for chart in [charts[gap.profile]]
    ]
    return Related(membership, notices, charts, gaps, test, test.p if test else None)


def _held_back() -> str:
    return _(
        "Groups of fewer than five are held back to keep them anonymous, "
        "and so is any group from which they could be worked out."
    )


def average_outcome(
    membership: ProfileMembers, measured: OutcomeValues, *, fewest: int, rate: float = LEVEL
) -> Related:
    assignment, names = membership.assignment, membership.stored.names
    if (np.abs(measured.values) > LARGEST).any():
        return Related(membership, [_("An answer is too large to average.")])
    values, hidden = measured.values, np.zeros(len(names), dtype=bool)
    if fewest > 1:
        values, hidden = _pool_small_profiles(membership, values)
    values = values[membership.rows]
    notices = [_held_back()] if hidden.any() else []
    if hidden.all():
        return Related(membership, notices)
    if not (outcome := Variable("", values)).varies:
        return Related(membership, [*notices, _("The students in these profiles all have the same figure, or none.")])
    if measured.is_open_ended and are_far_out(values[outcome.known].astype(float)).any():
        notices.append(_("Some answers lie far from the rest, and may pull their profile’s average towards them."))
    means, plain = (estimate_means(each, values) for each in (assignment, assignment.uncorrected))
    means = replace(means, values=np.where(hidden[:, None], np.nan, means.values))
    if not means.known.any():
        return Related(membership, [*notices, _("No profile has enough students yet for an average.")])

    counts = np.bincount(assignment.assigned[outcome.known], minlength=len(names)).tolist()
    figures = [_describe_mean(name, k, counts[k], means, plain) for k, name in enumerate(names)]
    ends = [end for each in figures if each.value is not None for end in each.interval]
    test, p = means.test or (None, None)
    chart = MemberChart("", figures, (min(ends), max(ends)))
    return Related(membership, notices, [chart], _clear_gaps(means, figures, rate), test, p)


def _pool_small_profiles(membership: ProfileMembers, values: Floats) -> tuple[Floats, Mask]:
    """The values, and the profiles that are held back. Each corrected mean has a little of every profile's in it,
    so those who are held back count only with their common mean."""
    keys, known = np.full(len(values), OTHER_MODEL), ~np.isnan(values)
    keys[membership.rows] = membership.assignment.assigned
    safe = safe_groups(keys[known].tolist())
    pooled = known & ~np.isin(keys, list(safe))
    hidden = ~np.isin(np.arange(membership.assignment.profiles), list(safe))
    return np.where(pooled, values[pooled].mean(), values) if pooled.any() else values, hidden


def _describe_mean(name: str, profile: int, count: int, means: ProfileMeans, plain: ProfileMeans) -> MemberFigure:
    if not means.known[profile]:
        return MemberFigure(name, profile + 1)
    low, high = (float(each[profile, 0]) for each in means.intervals)
    uncorrected = float(plain.values[profile, 0]) if plain.known[profile] else None
    return MemberFigure(name, profile + 1, count, float(means.values[profile, 0]), (low, high), uncorrected)


def _clear_gaps(means: ProfileMeans, figures: Sequence[MemberFigure], rate: float) -> list[MemberGap]:
    contrasts, gaps = means.contrasts, []
    for each in sorted(contrasts, key=lambda each: each.p):
        low, high = each.interval(rate / len(contrasts))
        if low > 0:
            gaps.append(MemberGap("", figures[each.first], figures[each.second], each.size, low, high))
        elif high < 0:
            gaps.append(MemberGap("", figures[each.second], figures[each.first], -each.size, -high, -low))
    return gaps
