"""A model's methods paragraph, in English, as journals want it. It says only what is known to have been done."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..engine.mixture.finding.candidates import SMALL_SHARE, TINY_COUNT, TINY_SHARE
from ..engine.mixture.finding.stability import MOST_ROWS, REPLICATES, RESAMPLES
from ..engine.mixture.fitted import FittedMixture
from ..engine.mixture.validation import FOLDS, FULL_SHARE

FLAWS = {
    "tiny": f"a class under {TINY_SHARE:.0%} or of fewer than {TINY_COUNT} respondents",
    "small": f"a class under {SMALL_SHARE:.0%}",
    "twins": "indistinguishable classes",
    "unstable": f"a class whose bootstrap Jaccard similarity was under {REPLICATES}",
}


@dataclass(frozen=True)
class RowOrigins:
    """How many respondents are known to have come each way. A model itself does not know."""

    imported: int = 0
    in_full: int = 0
    adaptive: int = 0

    @property
    def sentence(self) -> str:
        ways = [
            (self.imported, "came from imported data"),
            (self.in_full, "had the full form in EDUFORM"),
            (self.adaptive, "had items chosen adaptively in EDUFORM, in one or more parts of the questionnaire"),
        ]
        said = [f"{count:,} {way}" for count, way in ways if count]
        return f"Of the respondents, {_join(said)}." if said else ""


def methods_paragraph(fitted: FittedMixture, origins: RowOrigins | None = None) -> str:
    sentences = [origins.sentence if origins else ""]
    if fitted.from_theory:
        sentences.append(
            f"{fitted.profiles} profiles were defined a priori by their typical answers to {len(fitted.mixture.sizes)} "
            "items. A full form belongs to the profile under which its answers are most likely."
        )
    else:
        sentences = [_estimation(fitted), *sentences, _weighting(fitted), *_measurement(fitted)]
        sentences += [_selection(fitted), _stability(fitted)]
    return " ".join(filter(None, [*sentences, _simulation(fitted)]))


def _estimation(fitted: FittedMixture) -> str:
    counts = sorted(candidate.profiles for candidate in fitted.candidates)
    numbers = _join([str(count) for count in counts])
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        numbers = f"{counts[0]} to {counts[-1]}"
    subject = f"Latent class models with {numbers} classes were"
    if len(counts) == 1:
        subject = f"A latent class model with {numbers} class{'es' * (counts[0] > 1)} was"
    aim = "maximum likelihood"
    if fitted.prior:
        aim = f"the posterior mode under Dirichlet priors (pseudo-count {fitted.prior:g})"
    if fitted.prior and fitted.mixture.styles:
        aim += f" and normal priors (precision {fitted.prior:g}) on the classes’ effects"
    return (
        f"{subject} fitted to {fitted.rows:,} respondents’ answers to {len(fitted.mixture.sizes)} items by EM, for "
        f"{aim}; missing answers were left out of the likelihood.{_search(fitted)}"
    )


def _search(fitted: FittedMixture) -> str:
    """A single class needs no search, and the numbers that might have been chosen got a longer one."""
    starts = sorted({each.starts for each in fitted.candidates if each.profiles > 1})
    if not starts:
        return ""
    if len(starts) == 1:
        effort = f"{starts[0]} random start{'s' * (starts[0] > 1)}{' for each number' * (len(fitted.candidates) > 1)}"
    else:
        effort = f"at least {starts[0]} random starts for each number"
        effort += f", and {fitted.chosen.starts} for the one retained" if fitted.profiles > 1 else ""
    return f" The search had {effort} (seed {fitted.seed})."


def _weighting(fitted: FittedMixture) -> str:
    if not (weighting := fitted.weighting):
        return ""
    return (
        "Survey weights, scaled to a mean of 1, entered as a pseudo-likelihood, and the criteria were adjusted by "
        f"Kish’s design effect ({weighting.design_effect:.2f}; effective sample size {weighting.effective_rows:,.0f}). "
        "Strata and clusters were not taken into account."
    )


def _measurement(fitted: FittedMixture) -> list[str]:
    sentences, styles = [], len(fitted.mixture.style_weights)
    if fitted.mixture.styles:
        of_styles = f", with {styles} latent response styles that were symmetric and independent of the classes"
        sentences.append(f"Rating scales followed an adjacent-category logit model{of_styles * (styles > 1)}.")
    else:
        sentences.append("Items were treated as unordered categories.")
    if evidence := fitted.held_out:
        sentences.append(
            f"The {evidence.better} model was chosen by its log-likelihood per held-out respondent "
            f"(ordinal {evidence.ordinal:.2f}, categorical {evidence.categorical:.2f})."
        )
    return sentences


def _selection(fitted: FittedMixture) -> str:
    chosen = fitted.chosen
    figures = f"log-likelihood {chosen.log_likelihood:.1f}, {chosen.parameters} parameters, BIC {chosen.bic:.1f}"
    figures += "" if chosen.entropy is None else f", entropy {chosen.entropy:.2f}"
    if len(fitted.candidates) == 1:
        return f"The number of classes was fixed in advance of this fit ({figures})."
    score = "the Cheeseman–Stutz approximation of the marginal likelihood" if fitted.prior else "BIC"
    better = [each for each in fitted.candidates if each.merit > chosen.merit]
    text = f"Solutions were compared by {score}"
    if better:
        most = max(better, key=lambda each: each.merit).profiles
        text += f"; the best-scoring one had {most} class{'es' * (most > 1)}"
    if flaws := [reason for flaw, reason in FLAWS.items() if any(each.flaw == flaw for each in better)]:
        text += f", and solutions with {' or '.join(flaws)} were passed over"
    how = "retained" if all(each.flaw for each in better) else "chosen by hand"
    despite = f" although it had {FLAWS[chosen.flaw]}" if chosen.flaw in FLAWS else ""
    return f"{text}. The {fitted.profiles}-class solution was {how}{despite} ({figures})."


def _stability(fitted: FittedMixture) -> str:
    if fitted.profiles == 1 or not fitted.stability:
        return ""
    size = f" of {MOST_ROWS:,} respondents" if fitted.rows > MOST_ROWS else ""
    return (
        f"Over refits to {RESAMPLES} bootstrap samples{size}, the classes’ mean Jaccard similarity to their best "
        f"match was {min(fitted.stability):.2f} to {max(fitted.stability):.2f}."
    )


def _simulation(fitted: FittedMixture) -> str:
    """The dry run: nobody need have been asked that way."""
    run, rule = fitted.validation.dry_run, fitted.rule
    if not (run and rule.stops_early):
        return ""
    stop = (
        "the calibrated probability that the full form would give the leading profile"
        if fitted.confidence_kind == "calibrated"
        else "the posterior probability of the leading profile"
    )
    conditions = [f"{stop} exceeded {rule.threshold:.2f}"] if rule.needs_confidence else []
    ways = ["by expected Kullback–Leibler divergence"] if rule.needs_confidence else []
    if rule.goal:
        conditions.insert(0, "every subscale score’s 90% interval was within the chosen precision")
        ways.insert(0, "to lower the variance of the subscale scores")
    chosen = f"Items were chosen {' and then '.join(ways)}"
    if rule.pools is not None:
        drawn = "One item from each subscale" if fitted.subscales.count else "One item"
        chosen = f"{drawn} was drawn at random, and the others were chosen {' and then '.join(ways)}"
    limits = f", but not before {rule.minimum} answers" if rule.minimum > 1 else ""
    limits += f", or at {rule.maximum} items" if rule.maximum else ""
    return (
        f"A short form was simulated, with {FOLDS}-fold cross-validation, by replaying the recorded answers of "
        f"{run.rows:,} respondents who had answered at least {FULL_SHARE:.0%} of the items"
        f"{' (unweighted)' if fitted.weighting else ''}. {chosen}, until "
        f"{' and '.join(conditions)}{limits}. The simulation took {run.asked:.1f} items on average and gave the full "
        f"form’s profile in {run.told_agreement:.1%} of the cases that were given one "
        f"(95% CI {run.interval[0]:.1%} to {run.interval[1]:.1%})."
    )


def _join(things: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))
