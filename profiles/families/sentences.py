"""A model in words: one plain sentence for everyone, and a paragraph for a publication."""

from questionnaires.percentages import whole_percent
from questionnaires.translating import gettext as _

from ..engine.mixture.aims import AimRun
from ..engine.mixture.dryrun import DryRun
from ..engine.mixture.fitted import FittedMixture
from ..engine.mixture.search import SMALLEST_SHARE
from ..engine.mixture.stability import RESAMPLES
from ..engine.quiz.fitted import FittedQuiz


def summarise_mixture(fitted: FittedMixture) -> str:
    dry_run, missing = fitted.validation.dry_run, fitted.validation.missing_rows
    if fitted.profiles == 1 and fitted.rule.goal is None:
        return _("There is only one profile, so every question is asked.")
    if missing:
        return _(
            "Every question is asked: it takes about %(count)d more complete responses "
            "to show that stopping early is safe."
        ) % {"count": -(-missing // 10) * 10}
    if fitted.rule.goal and (
        run := next((run for run in fitted.validation.aims if run.aim == fitted.stopping.aim), None)
    ):
        return _summarise_aim(run, len(fitted.mixture.sizes), dry_run)
    if dry_run is None:
        return _("The raw posterior decides the stop. There are too few responses to check how often it is right.")
    sentence = _("About %(asked)d of %(all)d questions; the same profile as the full form for %(agreed)d in 100.") % {
        "asked": round(dry_run.asked),
        "all": len(fitted.mixture.sizes),
        "agreed": whole_percent(dry_run.told_agreement),
    }
    if dry_run.capped:
        message = _("That leaves out the %(capped)d in 100 who reach the maximum, and are told no profile.")
        sentence += " " + message % {"capped": whole_percent(dry_run.capped)}
    if fitted.stopping.confidence == "posterior":
        sentence += " " + _("The raw posterior claims %(claimed)d in 100.") % {
            "claimed": whole_percent(dry_run.told_claimed)
        }
    return sentence


def _summarise_aim(run: AimRun, questions: int, dry_run: DryRun | None) -> str:
    sentence = _("About %(asked)d of %(all)d questions; %(sure)d in 100 scores are then as precise as you asked.") % {
        "asked": round(run.asked),
        "all": questions,
        "sure": whole_percent(sum(run.precise) / len(run.precise)),
    }
    if dry_run is None or not run.told:
        return sentence
    message = _("%(told)d in 100 students are told a profile, and for %(agreed)d in 100 of them it is the full form’s.")
    return f"{sentence} " + message % {"told": whole_percent(run.told), "agreed": whole_percent(dry_run.told_agreement)}


def summarise_quiz(fitted: FittedQuiz, questions: int) -> str:
    if fitted.missing_rows or fitted.stops is None:
        message = _(
            "Every question is asked: it takes about %(count)d more complete results "
            "to know how precise a shorter quiz is."
        )
        return message % {"count": fitted.missing_rows}
    return _(
        "About %(asked)d of %(all)d questions; the score’s range is %(width).1f points wide, "
        "and holds the full score for %(covered)d in 100."
    ) % {
        "asked": round(fitted.stops.asked),
        "all": questions,
        "width": fitted.stops.width,
        "covered": whole_percent(fitted.stops.coverage),
    }


def methods_paragraph(fitted: FittedMixture) -> str:
    """In English, as journals want it."""
    if fitted.from_theory:
        text = (
            f"{fitted.profiles} profiles were defined a priori by their typical answers to {len(fitted.mixture.sizes)} "
            "items, and each respondent was assigned to the profile under which their answers were most likely."
        )
    else:
        text = _estimation(fitted)
    run = fitted.validation.dry_run
    if not (run and fitted.rule.stops_early):
        return f"{text} All items were presented to every respondent."
    stop = (
        "the calibrated probability that the full form would give the leading profile"
        if fitted.confidence_kind == "calibrated"
        else "the posterior probability of the leading profile"
    )
    conditions = [f"{stop} exceeded {fitted.rule.threshold:.2f}"] if fitted.rule.needs_confidence else []
    ways = ["by expected Kullback–Leibler divergence"] if fitted.rule.needs_confidence else []
    if fitted.rule.goal:
        conditions.insert(0, "every subscale score’s 90% interval was within the chosen precision")
        ways.insert(0, "to lower the variance of the subscale scores")
    if fitted.rule.pools is not None:
        ways.insert(0, "one at random from each subscale" if fitted.subscales.count else "one at random")
    return (
        f"{text} Items were presented adaptively in EDUFORM, {' and then '.join(ways)}, and respondents "
        f"could stop once {' and '.join(conditions)}. In five-fold cross-validation on "
        f"{run.rows} full forms this took {run.asked:.1f} items on average and gave the full form’s profile in "
        f"{run.told_agreement:.1%} of the cases that were given one "
        f"(95% CI {run.interval[0]:.1%} to {run.interval[1]:.1%})."
    )


def _estimation(fitted: FittedMixture) -> str:
    chosen, counts = fitted.chosen, [candidate.profiles for candidate in fitted.candidates]
    best = max((each for each in fitted.candidates if not each.flaw), key=lambda each: each.merit, default=chosen)
    prior = f"Dirichlet priors (pseudo-count {fitted.prior:g})" if fitted.prior else "no prior"
    score = "the Cheeseman–Stutz approximation of the marginal likelihood" if fitted.prior else "BIC"
    choice = "was retained" if chosen == best else f"was chosen over the best-scoring one, which had {best.profiles}"
    text = (
        f"Latent class models with {min(counts)} to {max(counts)} classes were fitted to "
        f"{fitted.rows} respondents’ answers "
        f"to {len(fitted.mixture.sizes)} items by EM with {prior}, "
        f"from {chosen.starts} random starts (seed {fitted.seed}); "
        f"missing answers were left out of the likelihood. Solutions were compared by {score}, excluding those with a "
        f"class under {SMALLEST_SHARE:.0%} or with indistinguishable classes. "
        f"The {chosen.profiles}-class solution {choice} "
        f"(log-likelihood {chosen.log_likelihood:.1f}, {chosen.parameters} parameters, BIC {chosen.bic:.1f}"
    )
    if chosen.entropy is None or not fitted.stability:
        return f"{text})."
    return (
        f"{text}, entropy {chosen.entropy:.2f}). Over {RESAMPLES} bootstrap refits, the classes’ mean Jaccard "
        f"similarity to their best match was {min(fitted.stability):.2f} to {max(fitted.stability):.2f}."
    )
