"""Looking at one of a round's groups at a time."""

from django.http import Http404, HttpRequest

from ..access import get_round
from ..anonymity import released
from ..models import Round
from ..models.attempts import AttemptQuerySet
from ..models.scopes import GroupFilter
from ..schema.names import name_order
from .links import Link, student_link


def get_filtered_round(request: HttpRequest, pk: int) -> Round:
    round_ = get_round(request, pk)
    choose_group(round_, request.GET.get("group", ""))
    return round_


def choose_group(round_: Round, wanted: str) -> None:
    """By its id, or "" for none. A group outside the scope is as unknown as one that does not exist."""
    offered = {str(group.pk): group for group in sorted(round_.groups_in_scope, key=lambda each: name_order(each.name))}
    if wanted and wanted not in offered:
        raise Http404
    round_.group_filter = GroupFilter(list(offered.values()), offered.get(wanted), round_.scope.groups is None)


def is_narrowed(round_: Round) -> bool:
    """To some of its groups, by the scope or by the filter."""
    return round_.scope.groups is not None or round_.group_filter.chosen is not None


def rows_in_view(round_: Round) -> AttemptQuerySet:
    return released(round_).filter(round_.group_filter.of_group("shown_group"))


def attempts_in_view(round_: Round) -> AttemptQuerySet:
    """By their true groups, and so only for counting."""
    return round_.attempts_in_scope.filter(round_.group_filter.of_group())


def link_in_view(request: HttpRequest, round_: Round) -> Link | None:
    """The one by which students come into the groups in view. None if each of those has its own."""
    if round_.has_class_list or not is_narrowed(round_):
        return student_link(request, round_)
    group = round_.group_filter.only
    return student_link(request, round_, group) if group else None
