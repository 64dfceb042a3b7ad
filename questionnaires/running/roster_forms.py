"""The forms for one person, for groups, and for finding people."""

from typing import Any, TypeVar

from django import forms
from django.db.models import Model, QuerySet
from django.utils.translation import gettext_lazy as _

from ..authoring.forms import LinesField
from ..models import Group, Participant, Questionnaire
from ..reading.rosters.entries import LONGEST_TEXT
from ..schema.definition import fold
from ..schema.languages import ENGLISH_LANGUAGE_NAMES

NO_GROUP, REMOVED = "none", "removed"
Listed = TypeVar("Listed", bound=Model)


class OneLineField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_TEXT, **options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class ParticipantForm(forms.Form):
    name = OneLineField(label=_("Name"))
    student_id = OneLineField(label=_("Id"), help_text=_("The school’s own, such as a student number."), required=False)
    email = forms.EmailField(label=_("E-mail address"), max_length=LONGEST_TEXT, required=False)
    group_id = forms.TypedChoiceField(label=_("Group"), coerce=int, empty_value=None, required=False)
    language = forms.ChoiceField(label=_("Language"), required=False)

    def __init__(self, data: Any, *, questionnaire: Questionnaire, person: Participant | None = None) -> None:
        super().__init__(data, initial=vars(person) if person else {})
        fields: Any = self.fields
        fields["group_id"].choices = [("", _("None")), *questionnaire.groups.values_list("pk", "name")]
        languages = ({person.language: person.language} if person and person.language else {}) | ENGLISH_LANGUAGE_NAMES
        fields["language"].choices = [("", _("Not known")), *sorted(languages.items(), key=lambda each: each[1])]
        if person:
            fields["group_id"].help_text = _("Rounds that are closed keep the group that they had.")
            fields["email"].help_text = _("Changing it gives them a new code and personal link. The old ones stop.")
            # The page carries what it showed, so that only what this teacher changed is saved.
            for field in self.fields.values():
                field.show_hidden_initial = True

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class GroupsForm(forms.Form):
    names = LinesField(label=_("New groups"), help_text=_("One on each line."), rows=4)

    def clean_names(self) -> list[str]:
        if any(len(name) > LONGEST_TEXT for name in self.cleaned_data["names"]):
            raise forms.ValidationError(_("A name can have at most %(most)d characters.") % {"most": LONGEST_TEXT})
        return self.cleaned_data["names"]


class GroupNameForm(forms.Form):
    name = OneLineField(label=_("Name of the group"), help_text=_("It changes in every round. Links keep working."))


class PeopleSearchForm(forms.Form):
    q = forms.CharField(label=_("Name, id or address"), required=False, widget=forms.SearchInput)
    group = forms.ChoiceField(label=_("Group"), required=False)

    def __init__(self, data: Any, *, groups: QuerySet[Group], has_removed: bool = False) -> None:
        super().__init__(data, auto_id="search-%s")
        named = list(groups.values_list("pk", "name"))
        choices = [*named, *[(NO_GROUP, _("In no group"))] * bool(named)]
        choices += [(REMOVED, _("Removed from the roster"))] * has_removed
        self.fields["group"].choices = [("", _("All")), *choices]  # type: ignore[attr-defined]
        if not choices:
            del self.fields["group"]

    @property
    def chosen_group(self) -> str:
        return self.cleaned_data.get("group", "") if self.is_valid() else ""

    def in_group(self, rows: QuerySet[Listed]) -> QuerySet[Listed]:
        if not self.is_valid():
            return rows.none()
        if self.chosen_group in ("", REMOVED):
            return rows
        return rows.filter(group=None if self.chosen_group == NO_GROUP else self.chosen_group)

    def find(self, rows: QuerySet[Any], prefix: str = "") -> list[int]:
        """The ids of those who fit, by name. SQLite knows the case of English letters only, so this is done here."""
        words = fold(self.cleaned_data["q"]).split() if self.is_valid() else []
        people = self.in_group(rows).values_list("pk", f"{prefix}name", f"{prefix}student_id", f"{prefix}email")
        found = []
        for pk, name, student_id, email in people:
            text = fold(f"{name} {student_id} {email}") if words else ""
            if all(word in text for word in words):
                found.append((name.casefold(), pk))
        return [pk for _name, pk in sorted(found)]
