"""Survey weights in words, for the pages and the commands."""

from questionnaires.translating import gettext as _

from ..engine.core.weights import Weighting


def describe_weighting(weighting: Weighting | None) -> list[str]:
    if weighting is None:
        return []
    worth = _(
        "With their survey weights, the rows are worth about %(rows)d unweighted ones (design effect %(effect).2f)."
    )
    sentences = [worth % {"rows": round(weighting.effective_rows), "effect": weighting.design_effect}]
    if weighting.is_very_uneven:
        warning = _(
            "The weights are very uneven, so a few rows decide much: the largest is %(largest).0f times the mean. "
            "Nothing is trimmed here; check them, and consider trimming them in the file."
        )
        sentences.append(warning % {"largest": weighting.largest})
    return sentences


def describe_weighted_fit(weighting: Weighting | None) -> list[str]:
    if weighting is None:
        return []
    return [
        _("The profiles and their sizes are weighted; in the dry run everyone counts once."),
        *describe_weighting(weighting),
    ]
