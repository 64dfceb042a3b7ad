"""A model's dry run in one plain sentence, for the pages and the commands."""

from django.utils.translation import gettext as _

from ..model import Model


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
        "agreed": int(100 * dry_run.agreement),
    }
    if model.stopping.confidence == "posterior":
        sentence += " " + _("The raw posterior claims %(claimed)d in 100.") % {"claimed": round(100 * dry_run.claimed)}
    return sentence
