from typing import Any

from django import forms

from questionnaires.models import Group, Round, Showing

from . import picking
from .models import Course, Passback, Platform
from .models.courses import has_personal_marks, has_seats
from .outgoing import is_allowed
from .seating import name_new_group

NEW_GROUP = "new"


def _check_https(address: str) -> None:
    if not is_allowed(address):
        raise forms.ValidationError("Enter a whole address that begins with https://.")


class PlatformForm(forms.ModelForm):
    class Meta:
        model = Platform
        fields = [
            "name",
            "issuer",
            "client_id",
            "deployments",
            "login_url",
            "token_url",
            "keys_url",
            "token_audience",
            "is_active",
        ]
        labels = {
            "client_id": "Client id",
            "deployments": "Deployment ids",
            "login_url": "Authentication request address",
            "token_url": "Access token address",
            "keys_url": "Public keyset address",
            "token_audience": "Audience of token requests",
            "is_active": "Switched on",
        }
        help_texts = {
            "name": "As teachers know it, such as “School Moodle”.",
            "issuer": "Moodle calls it the platform ID. It must match to the last character.",
            "deployments": "One on each line. Launches from any other are refused.",
            "token_audience": "Leave it empty unless the LMS names one. Moodle and Canvas need none.",
        }
        widgets = {"deployments": forms.Textarea(attrs={"rows": 2})}
        error_messages = {
            "__all__": {"unique_together": "An LMS with this issuer and client id is registered already."}
        }

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in ("login_url", "token_url", "keys_url"):
            self.fields[name].validators.append(_check_https)


class PickForm(forms.Form):
    group = forms.ChoiceField(label="The course’s students join the group")
    passback = forms.ChoiceField(label="The gradebook gets", widget=forms.RadioSelect)

    def __init__(self, data: Any, *, course: Course, round_: Round) -> None:
        super().__init__(data)
        self.groups = {str(group.pk): group for group in picking.list_groups(round_)}
        groups = [(value, group.name) for value, group in self.groups.items()]
        own = picking.find_own_group(course, round_)
        if round_.scope.groups is None and not (own and str(own.pk) in self.groups):
            label = own.name if own else f"A new group: {name_new_group(round_.questionnaire, course.title)}"
            groups.insert(0, (NEW_GROUP, label))
        # A form that is sent again asks for a new group, which its first sending has made.
        if own and str(own.pk) in self.groups and self.data.get("group") == NEW_GROUP:
            self.data = {**dict(self.data.items()), "group": str(own.pk)}
        passbacks = _list_passbacks(round_)
        self.fields["group"].choices = groups  # type: ignore[attr-defined]
        self.fields["passback"].choices = passbacks  # type: ignore[attr-defined]
        earlier = course.links.filter(group__in=self.groups.values()).order_by("pk").last()
        self.initial = {"group": earlier.group_id if earlier else NEW_GROUP, "passback": passbacks[0][0]}

    @property
    def chosen_group(self) -> Group | None:
        return self.groups.get(self.cleaned_data["group"])


def _list_passbacks(round_: Round) -> list[tuple[str, str]]:
    """The first is the default."""
    nothing = (Passback.NOTHING.value, "Nothing")
    completion = (Passback.COMPLETION.value, "Completion: 1 of 1 for whoever finishes")
    if not has_seats(round_):
        return [nothing]
    if not has_personal_marks(round_):
        return [completion, nothing]
    if round_.show_profile != Showing.NEVER:
        return [(Passback.MARKS.value, "Marks, which students can see there"), completion, nothing]
    return [
        (Passback.MARKS.value, "Marks, but only once the round shows students their scores"),
        (Passback.HIDDEN_MARKS.value, "Marks at once: students can see them there, unless you hide the column"),
        completion,
        nothing,
    ]
