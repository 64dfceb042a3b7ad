"""What was found, in the few sentences with which a page opens."""

from collections.abc import Iterator, Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from profiles.engine.scores.differences import Estimate
from questionnaires.filters import percent, wording

from .results import PartResults

MOST_NAMED = 4


def list_findings(results: PartResults) -> list[SafeString]:
    sentences = [*_of_profiles(results), *_of_quiz(results), *_of_scores(results)]
    return [*map(escape, sentences), *_of_questions(results)]


def _of_profiles(results: PartResults) -> Iterator[str]:
    for spread in results.spreads[-1:]:
        most = max(bar.share for bar in spread.bars if bar.number)
        largest = [bar for bar in spread.bars if bar.number and bar.share == most]
        figures = {"names": _quoted([bar.name for bar in largest]), "count": largest[0].count, "total": spread.total}
        if most and largest[0].interval:
            yield _("With the weights, the commonest profile is %(names)s, at %(share)s.") % (
                figures | {"share": percent(most)}
            )
        elif most and len(largest) == 1:
            yield _("The commonest profile is %(names)s: %(count)d of %(total)d.") % figures
        elif most:
            yield _("The commonest profiles are %(names)s, each with %(count)d of %(total)d.") % figures


def _of_quiz(results: PartResults) -> Iterator[str]:
    if not (quiz := results.quiz):
        return
    if quiz.mark:
        message = _("The mean mark is about %(mark).1f of %(most)s.")
        if quiz.mark.measured == 1:
            message = _("The mean mark is %(mark).1f of %(most)s.")
        yield message % {"mark": quiz.mark.value, "most": quiz.total}
    if quiz.doubtful:
        yield _("Keys that are worth checking: %(count)d, listed with the scores.") % {"count": len(quiz.doubtful)}
    levels = {row.name: row.mastery.value for row in quiz.skills if row.mastery}
    if len(set(levels.values())) > 1:
        weakest = min(levels, key=levels.__getitem__)
        yield _("The weakest skill is “%(name)s”, at %(share)s.") % {"name": weakest, "share": percent(levels[weakest])}


def _of_scores(results: PartResults) -> Iterator[str]:
    yield from _extremes({row.name: row.mean for row in results.scores if row.mean})
    differing = [
        (row.name, row.mean, row.in_sample) for row in results.scores if row.differs and row.mean and row.in_sample
    ]
    for name, mean, in_sample in sorted(differing, key=lambda each: -abs(each[1].value - each[2].value))[:MOST_NAMED]:
        message = _("“%(name)s” is clearly lower than in the sample: %(mean).1f against %(sample).1f.")
        if mean.value > in_sample.value:
            message = _("“%(name)s” is clearly higher than in the sample: %(mean).1f against %(sample).1f.")
        yield message % {"name": name, "mean": mean.value, "sample": in_sample.value}
    if len(differing) > MOST_NAMED:
        yield _("Other subscales that clearly differ from it: %(count)d.") % {"count": len(differing) - MOST_NAMED}


def _of_questions(results: PartResults) -> Iterator[SafeString]:
    """Nothing but the wordings, which are already HTML, comes from a user."""
    if not results.scores:
        rated = (each for each in results.questions if each.question.modelled)
        yield from map(SafeString, _extremes({wording(each.question): each.mean for each in rated if each.mean}))


def _extremes(means: dict[str, Estimate]) -> Iterator[str]:
    """Among those on the commonest scale, since others cannot be ranked with them."""
    spans = [mean.span for mean in means.values()]
    values = {name: mean.value for name, mean in means.items() if mean.span == max(spans, key=spans.count)}
    if len({round(value, 1) for value in values.values()}) > 1:
        highest, lowest = max(values, key=values.__getitem__), min(values, key=values.__getitem__)
        message = _(
            "The highest mean is for “%(highest)s” (%(most).1f), and the lowest for “%(lowest)s” (%(least).1f)."
        )
        yield message % {"highest": highest, "most": values[highest], "lowest": lowest, "least": values[lowest]}


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
