"""A model in plain sentences, for everyone."""

from dataclasses import asdict

from questionnaires.percentages import whole_percent
from questionnaires.translating import gettext as _

from ..engine.mixture.aims import AimRun
from ..engine.mixture.dryrun import DryRun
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
