"""Who a colleague is, and what they get."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from ..models import Group, Questionnaire, Role, Share
from ..schema.definition import fold
from ..schema.names import name_order

ALL, SOME = "all", "some"
MOST_LINES, MOST_ERRORS = 1000, 10


def _role_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.READER, widget=forms.RadioSelect)


class Colleagues:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self.by_username: dict[str, list[Any]] = {}
        self.by_name: dict[str, list[Any]] = {}
        # What was typed, and whose account says that of itself. Nothing verifies a name or an address.
        self.unverified: dict[str, Any] = {}
        for user in get_user_model().objects.filter(is_active=True).exclude(pk=questionnaire.owner_id):
            self.by_username.setdefault(fold(user.get_username()), []).append(user)
            for name in {fold(user.email), fold(user.get_full_name())} - {""}:
                self.by_name.setdefault(name, []).append(user)

    def find(self, typed: str) -> Any:
        """A username comes first, since anyone can give themselves a colleague's name or address."""
        found = self.by_username.get(fold(typed)) or self.by_name.get(fold(typed), [])
        if len(found) > 1:
            message = _("Several colleagues fit. Give one’s username: %(names)s.")
            raise forms.ValidationError(message % {"names": ", ".join(user.get_username() for user in found)})
        if not found:
            raise forms.ValidationError(_("No colleague has this name or address. An administrator can invite them."))
        if "@" in typed or fold(typed) not in self.by_username:
            self.unverified[typed] = found[0]
        return found[0]


class RightsForm(forms.Form):
    role = _role_field()

    def __init__(self, data: Any, *, questionnaire: Questionnaire, share: Share | None = None) -> None:
        super().__init__(data)
        self.questionnaire = questionnaire
        groups = sorted(questionnaire.groups.values_list("pk", "name"), key=lambda each: name_order(each[1]))
        rounds = list(questionnaire.rounds.values_list("pk", "name"))
        scope = share.scope if share else questionnaire.scope
        self.initial["role"] = share.role if share else Role.READER
        self._add_limit("groups", _("Groups"), [_("All groups"), _("Only some groups")], groups, scope.groups)
        self._add_limit("rounds", _("Rounds"), [_("All, later ones too"), _("Only some rounds")], rounds, scope.rounds)

    def _add_limit(
        self, name: str, label: Any, ways: list[Any], choices: Sequence[tuple[int, str]], given: frozenset[int] | None
    ) -> None:
        """Someone whose last group was deleted keeps the field, or saving their role would give them everything."""
        if not choices and given is None:
            return
        self.fields[f"which_{name}"] = forms.ChoiceField(
            label=label,
            choices=list(zip((ALL, SOME), ways, strict=True)),
            initial=ALL if given is None else SOME,
            required=given is not None,
            widget=forms.RadioSelect,
        )
        if not choices:
            return
        self.fields[name] = forms.TypedMultipleChoiceField(
            label=ways[1],
            choices=choices,
            coerce=int,
            initial=list(given or ()),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"invalid_choice": _("One of those that you ticked has just been deleted. Save again.")},
        )

    @property
    def limits(self) -> list[tuple[forms.BoundField, forms.BoundField | None]]:
        names = [name for name in ("groups", "rounds") if f"which_{name}" in self.fields]
        return [(self[f"which_{name}"], self[name] if name in self.fields else None) for name in names]

    def _is_limited(self, name: str) -> bool:
        """By what was sent, since the field is gone if the last group or round was deleted meanwhile."""
        return self.data.get(f"which_{name}", SOME if name in self.data else ALL) != ALL

    def clean(self) -> None:
        for name in ("groups", "rounds"):
            if self._is_limited(name) and self.cleaned_data.get(name) == []:
                self.add_error(name, _("Tick at least one."))

    @transaction.atomic
    def save(self, user: Any) -> Share:
        limits = {f"limits_{name}": self._is_limited(name) for name in ("groups", "rounds")}
        rights = {"role": self.cleaned_data["role"], **limits}
        share = self.questionnaire.shares.update_or_create(user=user, defaults=rights)[0]
        share.groups.set(self.cleaned_data.get("groups", ()) if share.limits_groups else ())
        share.rounds.set(self.cleaned_data.get("rounds", ()) if share.limits_rounds else ())
        return share


class ShareForm(RightsForm):
    username = forms.CharField(label=_("Colleague’s name, username or e-mail address"), max_length=254)

    field_order = ["username"]

    def clean_username(self) -> Any:
        self.colleagues = Colleagues(self.questionnaire)
        user = self.colleagues.find(self.cleaned_data["username"])
        if self.questionnaire.shares.filter(user=user).exists():
            raise forms.ValidationError(_("It is shared with them already. Press Change beside their name."))
        return user


class CourseTeachersForm(forms.Form):
    lines = forms.CharField(
        label=_("Colleagues and their groups"),
        help_text=_(
            "A line for each colleague and group, such as “ada@school.example, Biology 1”, or two columns from a "
            "spreadsheet. Each of them then sees just the groups that are listed for them here."
        ),
        max_length=500 * MOST_LINES,
        widget=forms.Textarea(attrs={"rows": 6}),
    )
    role = _role_field()

    def __init__(self, data: Any, *, questionnaire: Questionnaire) -> None:
        super().__init__(data, prefix="many")
        self.questionnaire = questionnaire

    def clean_lines(self) -> dict[Any, list[Group]]:
        lines = self.cleaned_data["lines"].splitlines()
        if len(lines) > MOST_LINES:
            raise forms.ValidationError(_("The limit is %(most)d lines at a time.") % {"most": MOST_LINES})
        self.colleagues, groups = Colleagues(self.questionnaire), list(self.questionnaire.groups.all())
        given: dict[Any, list[Group]] = {}
        errors = []
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    who, name = _split_line(line)
                    given.setdefault(self.colleagues.find(who), []).append(_find_group(groups, name))
            except forms.ValidationError as error:
                errors.append(_("Line %(number)d: %(problem)s") % {"number": number, "problem": error.messages[0]})
        if errors:
            raise forms.ValidationError(errors[:MOST_ERRORS])
        return given

    @transaction.atomic
    def save(self) -> int:
        """Whoever was limited to some rounds stays so."""
        rights = {"role": self.cleaned_data["role"], "limits_groups": True}
        for user, groups in self.cleaned_data["lines"].items():
            self.questionnaire.shares.update_or_create(user=user, defaults=rights)[0].groups.set(groups)
        return len(self.cleaned_data["lines"])


def _split_line(line: str) -> tuple[str, str]:
    """At the first tab or else the first comma or semicolon, since a group's name may have those too."""
    places = [line.index("\t")] if "\t" in line else [line.index(mark) for mark in ",;" if mark in line]
    if not places:
        raise forms.ValidationError(_("Put a comma between the colleague and the group."))
    return line[: min(places)].strip(), line[min(places) + 1 :].strip()


def _find_group(groups: Sequence[Group], name: str) -> Group:
    found = [each for each in groups if each.name == name] or [each for each in groups if fold(each.name) == fold(name)]
    if len(found) > 1:
        raise forms.ValidationError(_("Several groups are called “%(name)s”. Rename one.") % {"name": name})
    if not found:
        raise forms.ValidationError(_("No group is called “%(name)s”.") % {"name": name[:200]})
    return found[0]
