"""The tabs of a questionnaire, a round and a sample. What a teacher does not use yet is under More."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.translation import gettext as _

from questionnaires.models import Access, Membership, Questionnaire, Round, Sample
from questionnaires.participants.groups import visible_groups
from questionnaires.participants.roster import visible_people
from questionnaires.running.platforms import has_platforms

from ..reports.change_pairs import rounds_to_follow

register = template.Library()


@dataclass(frozen=True)
class Tab:
    label: str
    path: str
    is_offered: bool = True
    is_in_use: bool = True


@register.inclusion_tag("tabs.html", takes_context=True)
def questionnaire_tabs(context: Context, questionnaire: Questionnaire) -> dict[str, Any]:
    def at(name: str) -> str:
        return reverse(name, args=[questionnaire.pk])

    is_owner, may_edit = questionnaire.owner_id == context["user"].pk, context["may_edit"]
    is_published, sees_all = questionnaire.latest_version is not None, not questionnaire.scope.is_limited
    has_roster = visible_people(questionnaire).filter(membership=Membership.LASTING).exists()
    has_groups, can_follow = visible_groups(questionnaire).exists(), _can_follow(questionnaire)
    downloads = reverse("list_downloads", args=["questionnaires", questionnaire.pk])
    tabs = [
        Tab(_("Overview"), at("show_questionnaire")),
        Tab(_("Roster"), at("show_roster"), is_in_use=has_roster),
        Tab(_("Groups"), at("list_groups"), may_edit or has_groups, has_groups),
        Tab(_("Languages"), at("list_languages"), may_edit, may_edit and bool(questionnaire.draft.translations)),
        Tab(_("Change"), at("show_change"), is_published, can_follow),
        Tab(_("Earlier responses"), at("list_samples"), is_published and sees_all, questionnaire.samples.exists()),
        Tab(_("All responses"), downloads, is_published, False),
        Tab(_("Versions"), at("list_versions"), is_published, False),
        Tab(_("Colleagues"), at("share_questionnaire"), is_owner, is_owner and questionnaire.shares.exists()),
        Tab(_("Copy or delete") if is_owner else _("Copy"), at("offer_copies"), is_in_use=False),
    ]
    return _arrange(context, _("This questionnaire"), tabs)


@register.inclusion_tag("tabs.html", takes_context=True)
def round_tabs(context: Context, round_: Round) -> dict[str, Any]:
    def at(name: str) -> str:
        return reverse(name, args=[round_.pk])

    may_admit, has_groups = context["may_admit"], round_.groups_in_scope.exists()
    has_mail = may_admit and round_.uses_codes
    has_addresses = has_mail and round_.seats_in_scope.exclude(participant__email="").exists()
    has_courses = round_.access == Access.LMS or round_.course_links.filter(round_.scope.of_groups()).exists()
    can_follow = round_.named and round_.has_class_list and _can_follow(round_.questionnaire)
    change = reverse("show_change", args=[round_.questionnaire_id]) + f"?after={round_.pk}"
    tabs = [
        Tab(_("Results"), at("show_round")),
        Tab(_("Groups"), at("list_round_groups"), has_groups),
        Tab(_("Students"), at("list_students"), round_.named),
        Tab(_("Marks"), at("show_marks"), round_.definition.has_marks),
        Tab(_("Compare"), at("compare_groups"), is_in_use=has_groups),
        Tab(_("By profile"), at("show_members"), _may_have_profiles(round_), False),
        Tab(_("Change"), change, can_follow, False),
        Tab(_("Subscales"), at("show_subscales"), round_.definition.has_subscales, False),
        Tab(_("Wording"), at("show_wording"), is_in_use=False),
        Tab(_("Time"), at("show_savings"), is_in_use=False),
        Tab(_("Class list"), at("list_seats"), may_admit and round_.has_class_list),
        Tab(_("Links and mail"), at("show_mail"), has_mail, has_addresses),
        Tab(_("LMS"), at("show_courses"), may_admit and (has_courses or has_platforms()), has_courses),
        Tab(_("Downloads"), reverse("list_downloads", args=["rounds", round_.pk])),
        Tab(_("Settings"), at("change_round"), context["may_run"]),
    ]
    return _arrange(context, _("This round"), tabs) | {"group": _find_group(context, round_)}


@register.inclusion_tag("tabs.html", takes_context=True)
def sample_tabs(context: Context, sample: Sample) -> dict[str, Any]:
    tabs = [
        Tab(_("Results"), reverse("show_sample", args=[sample.pk])),
        Tab(_("Compare"), reverse("compare_sample", args=[sample.pk])),
        Tab(_("By profile"), reverse("show_sample_members", args=[sample.pk]), _may_have_profiles(sample)),
        Tab(_("Subscales"), reverse("show_sample_subscales", args=[sample.pk]), sample.definition.has_subscales),
        Tab(_("Downloads"), reverse("list_downloads", args=["samples", sample.pk])),
    ]
    return _arrange(context, _("This sample"), tabs)


def _may_have_profiles(source: Round | Sample) -> bool:
    return any(part.modelled and not part.keyed for part in source.definition.parts)


def _can_follow(questionnaire: Questionnaire) -> bool:
    return rounds_to_follow(questionnaire).count() > 1


def _find_group(context: Context, round_: Round) -> str:
    """The chosen one, which is kept also through tabs that it does not narrow."""
    wanted = context["request"].GET.get("group", "")
    is_known = wanted and wanted in map(str, round_.groups_in_scope.values_list("pk", flat=True))
    return wanted if is_known else ""


def _arrange(context: Context, name: str, tabs: list[Tab]) -> dict[str, Any]:
    here = context["request"].path
    offered = [tab for tab in tabs if tab.is_offered or tab.path == here]
    shown = [tab for tab in offered if tab.is_in_use or tab.path == here]
    return {"name": name, "here": here, "shown": shown, "more": [tab for tab in offered if tab not in shown]}
