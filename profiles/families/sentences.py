"""A model in words: one plain sentence for everyone, and a paragraph for a publication."""

from dataclasses import asdict

from questionnaires.percentages import whole_percent
from questionnaires.translating import gettext as _

from ..engine.mixture.aims import AimRun
from ..engine.mixture.dryrun import DryRun
from ..engine.mixture.finding.candidates import SMALL_SHARE, TINY_COUNT, TINY_SHARE
from ..engine.mixture.finding.stability import REPLICATES, RESAMPLES
from ..engine.mixture.fitted import FittedMixture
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


def describe_kind(fitted: FittedMixture) -> list[str]:
    """What the profiles are made of: opinions, or also how people use a scale."""
    if len(fitted.mixture.style_weights) > 1:
        kind = _("How strongly someone puts things is kept apart from these profiles (an ordinal mixture).")
    elif fitted.mixture.styles:
        kind = _(
            "These profiles differ in how high they answer; no styles of answering stood out (an ordinal mixture)."
        )
    else:
        kind = _("These profiles may differ in any way, also in how strongly they put things (a categorical mixture).")
    if (check := fitted.style_check) is None:
        return [kind]
    figures = _(
        "They explain %(explained)d%% of the differences in the answers, and %(extremeness)d%% of those in using the "
        "ends of the scale. With the same opinions put more mildly, %(kept)d in 100 would keep their profile."
    )
    return [kind, figures % {name: whole_percent(share) for name, share in asdict(check).items()}]


def describe_number(fitted: FittedMixture) -> list[str]:
    """Why there are no more profiles, where the score would have had more."""
    if len(fitted.candidates) < 2:
        return []
    sentences, best = [], max(fitted.candidates, key=lambda each: each.merit)
    if fitted.is_still_rising:
        message = _(
            "The score was still rising at %(count)d profiles, the most that were tried: "
            "there may be more groups, or people may differ by degrees."
        )
        sentences.append(message % {"count": best.profiles})
    passed_over = [each for each in fitted.candidates if each.merit > fitted.chosen.merit]
    if passed_over and all(each.flaw for each in passed_over):
        sentences.append(
            _("Fits with a better score were passed over: a profile was small, the twin of another, or unstable.")
        )
    if fitted.chosen.flaw:
        sentences.append(_("One of these profiles is small, the twin of another, or unstable."))
    return sentences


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
    prior = f"Dirichlet priors (pseudo-count {fitted.prior:g})" if fitted.prior else "no prior"
    if fitted.prior and fitted.mixture.styles:
        prior += f" and normal priors (precision {fitted.prior:g}) on the classes’ effects"
    number = f"{min(counts)} to {max(counts)}" if len(counts) > 1 else counts[0]
    text = (
        f"Latent class models with {number} classes were fitted to {fitted.rows} respondents’ answers "
        f"to {len(fitted.mixture.sizes)} items by EM with {prior}, "
        f"from {chosen.starts} random starts (seed {fitted.seed}); missing answers were left out of the likelihood. "
        f"{_measurement(fitted)}{_selection(fitted)} "
        f"(log-likelihood {chosen.log_likelihood:.1f}, {chosen.parameters} parameters, BIC {chosen.bic:.1f}"
    )
    if chosen.entropy is None or not fitted.stability:
        return f"{text})."
    return (
        f"{text}, entropy {chosen.entropy:.2f}). Over {RESAMPLES} bootstrap refits, the classes’ mean Jaccard "
        f"similarity to their best match was {min(fitted.stability):.2f} to {max(fitted.stability):.2f}."
    )


def _measurement(fitted: FittedMixture) -> str:
    text, styles = "", len(fitted.mixture.style_weights)
    if fitted.mixture.styles:
        text = "Rating scales followed an adjacent-category logit model"
        if styles > 1:
            text += f", with {styles} latent response styles that were symmetric and independent of the classes"
        text += ". "
    if evidence := fitted.held_out:
        text += (
            f"The {evidence.better} model was chosen by its cross-validated log-likelihood per respondent "
            f"(ordinal {evidence.ordinal:.2f}, categorical {evidence.categorical:.2f}). "
        )
    return text


def _selection(fitted: FittedMixture) -> str:
    chosen, solution = fitted.chosen, f"The {fitted.profiles}-class solution"
    if len(fitted.candidates) == 1:
        return f"{solution} was taken as fitted"
    score = "the Cheeseman–Stutz approximation of the marginal likelihood" if fitted.prior else "BIC"
    reasons = {
        "tiny": f"a class under {TINY_SHARE:.0%} or of fewer than {TINY_COUNT} respondents",
        "small": f"a class under {SMALL_SHARE:.0%}",
        "twins": "indistinguishable classes",
        "unstable": f"a class whose bootstrap Jaccard similarity was under {REPLICATES}",
    }
    better = [each for each in fitted.candidates if each.merit > chosen.merit]
    text = f"Solutions were compared by {score}"
    if better:
        text += f"; the best-scoring one had {max(better, key=lambda each: each.merit).profiles} classes"
    if flaws := [reason for flaw, reason in reasons.items() if any(each.flaw == flaw for each in better)]:
        text += f", and solutions with {' or '.join(flaws)} were passed over"
    if chosen.flaw in reasons:
        return f"{text}. {solution} was retained although it had {reasons[chosen.flaw]}"
    return f"{text}. {solution} was {'retained' if all(each.flaw for each in better) else 'chosen by hand'}"
