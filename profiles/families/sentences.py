"""A model in words: one plain sentence for everyone, and a paragraph for a publication."""

from questionnaires.translating import gettext as _

from ..engine.mixture.search import SMALLEST_SHARE
from ..engine.mixture.stability import RESAMPLES
from .mixture import Model


def summary(model: Model) -> str:
    dry_run, missing = model.validation.dry_run, model.validation.missing_rows
    if model.profiles == 1:
        return _("There is only one profile, so every question is asked.")
    if missing:
        return _(
            "Every question is asked: it takes about %(count)d more complete responses "
            "to show that stopping early is safe."
        ) % {"count": -(-missing // 10) * 10}
    if dry_run is None:
        return _("The raw posterior decides the stop. There are too few responses to check how often it is right.")
    sentence = _("About %(asked)d of %(all)d questions; the same profile as the full form for %(agreed)d in 100.") % {
        "asked": round(dry_run.asked),
        "all": len(model.questions),
        "agreed": round(100 * dry_run.told_agreement),
    }
    if dry_run.capped:
        message = _("That leaves out the %(capped)d in 100 who reach the maximum, and are told no profile.")
        sentence += " " + message % {"capped": max(1, round(100 * dry_run.capped))}
    if model.stopping.confidence == "posterior":
        sentence += " " + _("The raw posterior claims %(claimed)d in 100.") % {
            "claimed": round(100 * dry_run.told_claimed)
        }
    return sentence


def methods_paragraph(model: Model) -> str:
    """In English, as journals want it."""
    if model.from_theory:
        text = (
            f"{model.profiles} profiles were defined a priori by their typical answers to {len(model.questions)} "
            "items, and each respondent was assigned to the profile under which their answers were most likely."
        )
    else:
        text = _estimation(model)
    run = model.validation.dry_run
    if not (run and model.rule.stops_early):
        return f"{text} All items were presented to every respondent."
    stop = (
        "the calibrated probability that the full form would give the leading profile"
        if model.confidence_kind == "calibrated"
        else "the posterior probability of the leading profile"
    )
    return (
        f"{text} Items were presented adaptively in EDUFORM, by expected Kullback–Leibler divergence, and respondents "
        f"could stop once {stop} exceeded {model.rule.threshold:.2f}. In five-fold cross-validation on "
        f"{run.rows} full forms this took {run.asked:.1f} items on average and gave the full form’s profile in "
        f"{run.told_agreement:.1%} of the cases that were given one "
        f"(95% CI {run.interval[0]:.1%} to {run.interval[1]:.1%})."
    )


def _estimation(model: Model) -> str:
    chosen, counts = model.chosen, [candidate.profiles for candidate in model.candidates]
    best = max((each for each in model.candidates if not each.flaw), key=lambda each: each.merit, default=chosen)
    prior = f"Dirichlet priors (pseudo-count {model.prior:g})" if model.prior else "no prior"
    score = "the Cheeseman–Stutz approximation of the marginal likelihood" if model.prior else "BIC"
    choice = "was retained" if chosen == best else f"was chosen over the best-scoring one, which had {best.profiles}"
    text = (
        f"Latent class models with {min(counts)} to {max(counts)} classes were fitted to "
        f"{model.rows} respondents’ answers "
        f"to {len(model.questions)} items by EM with {prior}, from {chosen.starts} random starts (seed {model.seed}); "
        f"missing answers were left out of the likelihood. Solutions were compared by {score}, excluding those with a "
        f"class under {SMALLEST_SHARE:.0%} or with indistinguishable classes. "
        f"The {chosen.profiles}-class solution {choice} "
        f"(log-likelihood {chosen.log_likelihood:.1f}, {chosen.parameters} parameters, BIC {chosen.bic:.1f}"
    )
    if chosen.entropy is None or not model.stability:
        return f"{text})."
    return (
        f"{text}, entropy {chosen.entropy:.2f}). Over {RESAMPLES} bootstrap refits, the classes’ mean Jaccard "
        f"similarity to their best match was {min(model.stability):.2f} to {max(model.stability):.2f}."
    )
