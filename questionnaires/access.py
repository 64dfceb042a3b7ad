"""Who may see and change a questionnaire and all that belongs to it.

An outsider gets 404, so that they learn nothing; a reader who tries to change something gets 403.
"""

from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from .models import Group, Questionnaire, Role, Round, Share, Upload
from .models.scopes import Scope

Belonging = TypeVar("Belonging", bound=models.Model)
Right = Callable[[HttpRequest, Questionnaire], bool]


def user_id(request: HttpRequest) -> int:
    if request.user.pk is None:
        raise PermissionDenied
    return request.user.pk


def _find_share(request: HttpRequest, questionnaire: Questionnaire) -> Share | None:
    """None for the owner. It is read once, so that all of a reply follows the same rights."""
    if questionnaire.owner_id == user_id(request):
        return None
    found = request.META.setdefault("eduform.shares", {})
    if questionnaire.pk not in found:
        found[questionnaire.pk] = get_object_or_404(questionnaire.shares, user_id=user_id(request))
    return found[questionnaire.pk]


def find_scope(questionnaire: Questionnaire, teacher_id: int) -> Scope | None:
    """For a job that works on a teacher's behalf. None if they have lost their access."""
    if questionnaire.owner_id == teacher_id:
        return Scope()
    share = questionnaire.shares.filter(user_id=teacher_id).first()
    return share.scope if share else None


def list_rounds(request: HttpRequest) -> models.QuerySet[Round]:
    """Those within their scopes, in all questionnaires, each with whether they `see_some_groups` only."""
    teacher_id = user_id(request)
    shares = Share.objects.filter(user_id=teacher_id, questionnaire=OuterRef("questionnaire"))
    rounds = Round.objects.filter(questionnaire__in=Questionnaire.objects.visible_to(teacher_id))
    return (
        rounds.annotate(see_some_groups=Exists(shares.filter(limits_groups=True)))
        .filter(Q(see_some_groups=False) | Q(pk__in=_given_groups(request).values("rounds")))
        .filter(~Exists(shares.filter(limits_rounds=True)) | Exists(shares.filter(rounds=OuterRef("pk"))))
    )


def of_own_groups(request: HttpRequest) -> Q:
    """Of the attempts or seats of `list_rounds`, those within their scopes."""
    limited = Share.objects.filter(user_id=user_id(request), limits_groups=True).values("questionnaire")
    return ~Q(round__questionnaire__in=limited) | Q(group__in=_given_groups(request))


def _given_groups(request: HttpRequest) -> models.QuerySet[Group]:
    return Group.objects.filter(shares__user_id=user_id(request))


def may_edit(request: HttpRequest, questionnaire: Questionnaire) -> bool:
    """What an editor changes bears on everyone's students, so this is not for one who has only some."""
    share = _find_share(request, questionnaire)
    return share is None or (share.role == Role.EDITOR and not (share.limits_groups or share.limits_rounds))


def may_run(request: HttpRequest, questionnaire: Questionnaire) -> bool:
    """Whether they may open, close and change the rounds that they see."""
    share = _find_share(request, questionnaire)
    return share is None or (share.role == Role.EDITOR and not share.limits_groups)


def may_admit(request: HttpRequest, questionnaire: Questionnaire) -> bool:
    """Whether they may have the codes and links of the students whom they see, and send them."""
    share = _find_share(request, questionnaire)
    return share is None or share.role == Role.EDITOR


def get_questionnaire(
    request: HttpRequest, pk: int, *, edit: bool = False, own: bool = False, scoped: bool = False
) -> Questionnaire:
    """With `scoped`, the caller promises to keep to its `scope`. Without, whoever has a limited one is refused."""
    questionnaire = get_object_or_404(Questionnaire.objects.visible_to(user_id(request)), pk=pk)
    if share := _find_share(request, questionnaire):
        questionnaire.scope = share.scope
        questionnaire.hides_draft = share.role != Role.EDITOR or questionnaire.scope.is_limited
        if own or (edit and questionnaire.hides_draft) or (questionnaire.scope.is_limited and not scoped):
            raise PermissionDenied
    return questionnaire


def get_belonging(
    request: HttpRequest,
    objects: models.QuerySet[Belonging],
    pk: int | str,
    *,
    edit: bool = False,
    own: bool = False,
    scoped: bool = False,
) -> Belonging:
    """A sample, a fit or anything else that has a `questionnaire`, and is made of everyone's students."""
    found = get_object_or_404(objects, pk=pk)
    found.questionnaire = get_questionnaire(request, found.questionnaire_id, edit=edit, own=own, scoped=scoped)  # type: ignore[attr-defined]
    return found


def get_round(request: HttpRequest, pk: int, *, needs: Right | None = None) -> Round:
    """With its scope. A round outside that is hidden."""
    round_ = get_object_or_404(Round, pk=pk)
    round_.questionnaire = questionnaire = get_questionnaire(request, round_.questionnaire_id, scoped=True)
    if questionnaire.scope.is_limited and not questionnaire.rounds_in_scope.filter(pk=pk).exists():
        raise Http404
    if needs and not needs(request, questionnaire):
        raise PermissionDenied
    return round_


def get_upload(request: HttpRequest, pk: int) -> Upload:
    """Only whoever uploaded a file sees it, and only while they may still import it."""
    upload = get_object_or_404(Upload.objects.pending(), pk=pk, owner_id=user_id(request))
    if upload.questionnaire_id:
        upload.questionnaire = get_questionnaire(request, upload.questionnaire_id, edit=True)
    return upload
