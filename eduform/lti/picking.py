"""Giving a round to a course: Deep Linking 2.0."""

import secrets
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from profiles.families.marking import tidy
from questionnaires.models import Group, Role, Round, Share

from ..accounts.models import User
from . import claims as names
from .claims import DEEP_LINKING, LTI, Claims, read_list
from .launching import Launch, LaunchRefused
from .models import Course, CourseLink, Passback
from .outgoing import check_address
from .seating import add_group, roster_lock
from .tool_keys import sign


@dataclass(frozen=True)
class PickRequest:
    return_url: str
    data: Any  # the platform's own, which it wants back
    takes_line_item: bool


def read_pick_request(launch: Launch) -> PickRequest:
    settings = launch.section(DEEP_LINKING + "deep_linking_settings")
    if "ltiResourceLink" not in read_list(settings.get("accept_types")):
        raise LaunchRefused("This place in the LMS takes no LTI links. Add EDUFORM as an activity or an assignment.")
    return PickRequest(
        return_url=check_address(settings.get("deep_link_return_url"), "The address to return to"),
        data=settings.get("data"),
        takes_line_item=settings.get("accept_lineitem") is not False,
    )


def list_rounds(user: User) -> QuerySet[Round]:
    """Those that they may admit students to. `access` has the last word on the one that is chosen."""
    allowed = Q(questionnaire__owner=user)
    for share in Share.objects.filter(user=user, role=Role.EDITOR):
        scope = share.scope
        allowed |= Q(questionnaire=share.questionnaire_id) & scope.of_rounds() & scope.of_groups("groups")
    rounds = Round.objects.filter(pk__in=Round.objects.filter(allowed).values("pk"), sealed=False)
    return rounds.select_related("questionnaire").defer("questionnaire__draft_content", "consent")


def list_groups(round_: Round) -> QuerySet[Group]:
    """A limited colleague cannot bring other groups into the round."""
    return round_.groups_in_scope if round_.scope.is_limited else round_.questionnaire.groups.all()


def find_own_group(course: Course, round_: Round) -> Group | None:
    """The one that was made for the course, perhaps for an earlier round."""
    return round_.questionnaire.groups.filter(course_links__course=course, course_links__is_own_group=True).first()


def link_course(course: Course, round_: Round, *, group: Group | None, passback: str, keeper: User) -> CourseLink:
    """Without a group, the course's own, which is made if need be."""
    with roster_lock(round_.questionnaire_id):
        own = find_own_group(course, round_)
        is_own = group is None or group == own
        group = group or own or add_group(round_.questionnaire, course.title)
        round_.groups.add(group)
        terms = {"round": round_, "group": group, "passback": passback}
        if_new = {"keeper": keeper, "is_own_group": is_own}
        return course.links.update_or_create(**terms, defaults={"keeper": keeper}, create_defaults=if_new)[0]


def write_answer(course: Course, asked: PickRequest, link: CourseLink | None, *, launch_url: str) -> str:
    """Without a link, that nothing was picked."""
    items = [_describe(link, asked, launch_url)] if link else []
    claims = {
        "iss": course.platform.client_id,
        "aud": course.platform.issuer,
        "nonce": secrets.token_urlsafe(24),
        LTI + "deployment_id": course.deployment,
        LTI + "message_type": "LtiDeepLinkingResponse",
        LTI + "version": names.VERSION,
        DEEP_LINKING + "content_items": items,
    }
    return sign(claims if asked.data is None else claims | {DEEP_LINKING + "data": asked.data})


def _describe(link: CourseLink, asked: PickRequest, launch_url: str) -> Claims:
    title = f"{link.round.definition.title}: {link.round.name}"[:255]
    item: Claims = {
        "type": "ltiResourceLink",
        "title": title,
        "url": launch_url,
        "custom": {names.LINK_PARAMETER: link.key},
    }
    if asked.takes_line_item and link.sends != Passback.NOTHING:
        item["lineItem"] = {"label": title, "scoreMaximum": _column_maximum(link)}
    return item


def _column_maximum(link: CourseLink) -> int:
    """Moodle takes only a whole number. The LMS scales each score to it."""
    if link.sends == Passback.COMPLETION:
        return 1
    total = tidy(sum(question.points for part in link.round.definition.parts for question in part.keyed))
    return total if isinstance(total, int) else 100
