"""Why some who have finished an anonymous round are not among the rows in view."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from questionnaires.anonymity import explain_holding
from questionnaires.models import Round
from questionnaires.running.filtering import attempts_in_view, is_narrowed, rows_in_view


@dataclass(frozen=True)
class Absence:
    count: int
    reason: str


def list_absences(round_: Round) -> list[Absence]:
    """Ask for the rows first, since that releases what is due."""
    if round_.named:
        return []
    finished = attempts_in_view(round_).finished()
    absences = [Absence(finished.filter(released_at=None).count(), _explain_waiting(round_))]
    if is_narrowed(round_):
        pooled = finished.filter(released_at__isnull=False, safe_group=None).count()
        absences.append(Absence(pooled, _explain_pooling()))
    return [each for each in absences if each.count]


def explain_withholding(round_: Round) -> str:
    """Why there are only counts for the groups in view, or "" if they have answers that may be seen."""
    if round_.named or rows_in_view(round_).exists():
        return ""
    if not is_narrowed(round_):
        return explain_holding(round_)
    if absences := list_absences(round_):
        return " ".join(each.reason for each in absences)
    return _("None of these students finished.") if round_.sealed else _explain_waiting(round_)


def _explain_waiting(round_: Round) -> str:
    if round_.sealed or round_.scope.groups is None:
        return explain_holding(round_)
    if round_.has_class_list:
        return _(
            "Their answers are not released yet: watching them arrive would tell you whose they are. "
            "They appear once whoever runs the round closes it for good."
        )
    return _(
        "Their answers are not released yet. In an anonymous round they appear five or more at a time, "
        "at the latest when whoever runs the round closes it for good."
    )


def _explain_pooling() -> str:
    return _(
        "Answers are pooled, without their group, where fewer than five of a group are released together, and a few "
        "from larger groups may be needed to fill the pool. Pooled answers count only in the whole round’s results."
    )
