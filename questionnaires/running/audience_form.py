"""The fields that say who can answer a round."""

from typing import Any

from django import forms
from django.db.models import Count
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from ..errors import InputError
from ..models import Access, Invited, Questionnaire, Round
from ..participants.lists import open_text, read_people
from ..participants.matching import RosterPlan, check_limits, plan_import
from ..reading.rosters.entries import name_rows
from ..schema.anonymising import SMALLEST_GROUP
from .platforms import has_platforms

MOST_PROBLEMS = 10
ALL_GROUPS = 0
NAMESAKES = [("same", _("They are the same people")), ("others", _("They are other people of the same name"))]
# Each choice of the form, as a round stores it.
AUDIENCES = {
    "link": (Access.LINK, Invited.LISTED),
    "everyone": (Access.CODES, Invited.EVERYONE),
    "groups": (Access.CODES, Invited.GROUPS),
    "codes": (Access.CODES, Invited.LISTED),
    "lms": (Access.LMS, Invited.LISTED),
}


class ClassListForm(forms.Form):
    names = forms.CharField(
        label=_("Class list"),
        help_text=_(
            "Paste the names, one on each line, or rows from a spreadsheet with ids, addresses or groups. "
            "They join the roster, and each gets a code and a personal link."
        ),
        strip=False,
        widget=forms.Textarea({"rows": 5}),
    )
    namesakes = forms.ChoiceField(
        label=_("Names that are on the roster already"),
        choices=NAMESAKES,
        required=False,
        widget=forms.HiddenInput,
    )

    def __init__(self, data: Any, *, questionnaire: Questionnaire, round_: Round | None, **options: Any) -> None:
        super().__init__(data, **options)
        self.questionnaire, self.round = questionnaire, round_
        self.plan: RosterPlan | None = None

    def clean(self) -> None:
        if "names" not in self.cleaned_data:
            return
        try:
            self.plan = self._plan(self.cleaned_data["names"], self.cleaned_data.get("namesakes"))
        except InputError as error:
            self.add_error("names", str(error))

    @property
    def notes(self) -> str:
        """There is no preview, so the teacher is told afterwards of any row that was left out."""
        return " ".join(self.plan.notes[:MOST_PROBLEMS]) if self.plan else ""

    def _plan(self, text: str, choice: str | None) -> RosterPlan:
        reading = read_people(open_text(text))
        plan = plan_import(self.questionnaire, reading, by_name=choice != "others", round_=self.round)
        is_in_doubt = bool(plan.namesakes or plan.unclear_names)
        if choice or is_in_doubt:
            self.fields["namesakes"].widget = forms.RadioSelect(choices=NAMESAKES)
        if is_in_doubt and not choice:
            names = ", ".join([*(match.entry.name for match in plan.namesakes), *plan.unclear_names])
            message = _("Say whether these are the people whom the roster has: %(names)s")
            self.add_error("namesakes", message % {"names": Truncator(names).chars(300)})
            return plan
        for problem in plan.problems[:MOST_PROBLEMS]:
            self.add_error("names", problem)
        if not (plan.entries or plan.problems):
            raise InputError(_("No names were found in it."))
        overwritten = [each for each in plan.changed if any(getattr(each.known, name) for name in each.changes)]
        if overwritten:
            message = _(
                "%(rows)s: this differs from what the roster says of %(name)s. Import the list under Roster, "
                "where you see the changes first."
            )
            rows = name_rows(each.entry.row for each in overwritten)
            raise InputError(message % {"rows": rows, "name": overwritten[0].known.name})
        check_limits(self.questionnaire, plan)
        return plan


class AudienceForm(ClassListForm):
    access = forms.ChoiceField(
        label=_("Who can answer"),
        help_text=_(
            "An anonymous round with a link shows results five or more at a time, from the tenth student on. With "
            "several groups or languages, or background questions, it waits until you close it for good or ask for "
            "them. With the roster, a class list or an LMS, it shows none until you close it for good."
        ),
        initial="link",
        widget=forms.RadioSelect,
    )
    groups = forms.TypedMultipleChoiceField(  # type: ignore[call-arg]  # the stubs lack template_name
        label=_("Groups"),
        help_text=_("With a link, each group that you tick gets a link of its own, and its own results."),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        template_name="running/groups_field.html",
    )

    def __init__(self, data: Any, *, questionnaire: Questionnaire, round_: Round | None, **options: Any) -> None:
        super().__init__(data, questionnaire=questionnaire, round_=round_, **options)
        self.order_fields([*(self.field_order or ()), "access", "groups", "names", "namesakes"])
        self.fields["names"].required = False
        has_started = bool(round_ and round_.attempts.exists())
        # Whoever has only some rounds must not bring other students into them.
        is_fixed = questionnaire.scope.is_limited or bool(round_ and round_.sealed)
        if round_:
            self._show(round_)
        self._offer({} if is_fixed else self._count_people(), is_fixed=is_fixed)
        if round_ and (has_started or is_fixed):
            self._keep_access(round_, is_fixed=is_fixed)
        has_list = bool(round_ and round_.invited == Invited.LISTED and (round_.uses_codes or round_.seats.exists()))
        if has_list or self.fields["access"].disabled:
            del self.fields["names"], self.fields["namesakes"]

    def _show(self, round_: Round) -> None:
        self.initial["access"] = next(key for key, each in AUDIENCES.items() if each == (round_.access, round_.invited))
        chosen = round_.invited_groups if round_.has_class_list else round_.groups
        self.initial["groups"] = list(chosen.values_list("pk", flat=True))

    def _count_people(self) -> dict[int | None, int]:
        return dict(self.questionnaire.participants.on_roster().values_list("group").annotate(Count("pk")).order_by())

    def _offer(self, sizes: dict[int | None, int], *, is_fixed: bool) -> None:
        groups = [] if is_fixed else list(self.questionnaire.groups.all())
        labels = {
            "link": Access.LINK.label,
            "everyone": _("Everyone on the roster, each with a code or a personal link"),
            "groups": _("Chosen groups of the roster, each student with a code or a personal link"),
            "codes": Access.CODES.label,
            "lms": Access.LMS.label,
        }
        lacking = {"everyone": not sizes, "groups": not groups, "lms": not has_platforms()}
        offered = [key for key in labels if not lacking.get(key) or key == self.initial.get("access")]
        access: Any = self.fields["access"]
        access.choices = [(key, labels[key]) for key in offered]
        if small := [group.name for group in groups if 0 < sizes.get(group.pk, 0) < SMALLEST_GROUP]:
            message = _("A group of fewer than five gets no anonymous results of its own: %(names)s")
            access.help_text = f"{access.help_text} {message % {'names': Truncator(', '.join(small)).chars(200)}}"
        if groups:
            every = [(ALL_GROUPS, str(_("All of these")))] if len(groups) > 2 else []
            choices = [
                (each.pk, f"{each.name} ({sizes[each.pk]})" if each.pk in sizes else each.name) for each in groups
            ]
            self.fields["groups"].choices = every + choices  # type: ignore[attr-defined]
        else:
            del self.fields["groups"]

    def _keep_access(self, round_: Round, *, is_fixed: bool) -> None:
        """A class list can still grow or shrink, since students were promised nothing about that."""
        access: Any = self.fields["access"]
        if round_.uses_codes and not is_fixed:
            access.choices = [choice for choice in access.choices if AUDIENCES[choice[0]][0] == Access.CODES]
            access.help_text = _("Whoever has started stays on the class list.")
        else:
            access.disabled = True
            access.help_text = "" if is_fixed else _("Fixed, because a student has started.")

    def clean_groups(self) -> list[int]:
        if ALL_GROUPS in self.cleaned_data["groups"]:
            return list(self.questionnaire.groups.values_list("pk", flat=True))
        return self.cleaned_data["groups"]

    def clean(self) -> None:
        access, groups = self.cleaned_data.get("access"), self.cleaned_data.get("groups")
        if access == "groups" and groups == []:
            self.add_error("groups", _("Tick the groups that can answer."))
        elif access == "link" and self.round and groups is not None and "groups" in self.changed_data:
            answered = self.round.groups.exclude(pk__in=groups).filter(pk__in=self.round.attempts.values("group"))
            if group := answered.first():
                self.add_error("groups", _("Someone in “%(name)s” has started, so it stays.") % {"name": group.name})
        elif access == "codes" and "names" in self.cleaned_data:
            if self.cleaned_data["names"].strip():
                super().clean()
            else:
                self.add_error("names", _("Paste the class list, or let anyone with the link answer."))

    @property
    def audience(self) -> dict[str, Any]:
        """As `open_round` and `change_round` take it."""
        choice = self.cleaned_data["access"]
        access, invited = AUDIENCES[choice]
        audience = {"access": access, "invited": invited, "names": self.plan or ()}
        if choice in ("link", "groups") and "groups" in self.cleaned_data:
            audience["groups"] = self.cleaned_data["groups"]
        return audience
