"""The first page: what it says, and the form that lets a student in."""

import secrets
from math import ceil
from statistics import median
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ..guiding import guides
from ..models import Round
from ..schema.definition import Definition
from .languages import StudentLanguage
from .saving import digest
from .starting import Arrival, Entry, PromiseChanged

SECONDS_PER_PROBLEM = 40


class EntryForm(forms.Form):
    nonce = forms.RegexField(r"^[0-9a-f]{32}$", widget=forms.HiddenInput)
    promise = forms.CharField(widget=forms.HiddenInput, required=False)
    code = forms.CharField(
        label=_("Your code"),
        max_length=40,
        widget=forms.TextInput({"autocapitalize": "characters", "spellcheck": "false"}),
        error_messages={"required": _("Enter the code that your teacher gave you.")},
    )
    name = forms.CharField(label=_("Your name"), max_length=200, error_messages={"required": _("Enter your name.")})
    consent = forms.BooleanField(
        label=_("I have read this, and I agree"), error_messages={"required": _("To take part, you need to agree.")}
    )

    def __init__(self, data: Any, *, round_: Round, arrival: Arrival, language: StudentLanguage) -> None:
        promise = digest(repr(round_.promise | {"consent": language.consent(round_)}))
        super().__init__(data, initial={"nonce": secrets.token_hex(16), "promise": promise})
        self.language = language.stored
        is_known = arrival.seat is not None
        wanted = {
            "code": round_.has_class_list and not is_known,
            "name": round_.named and not (round_.has_class_list or is_known),
            "consent": round_.consent,
        }
        self.fields = {name: field for name, field in self.fields.items() if wanted.get(name, True)}

    def clean(self) -> None:
        if self.cleaned_data.pop("promise", "") not in ("", self.initial["promise"]):
            self.errors.clear()  # They may be of fields that the student has not seen.
            self.add_error(None, str(PromiseChanged()))
            self.data = {name: value for name, value in self.data.items() if name != "consent"}

    def renew(self) -> None:
        """Before it is shown again, since a browser may keep the page for whoever comes next."""
        self.data = {**dict(self.data.items()), **self.initial}

    @property
    def entry(self) -> Entry:
        typed = {name: " ".join(value.split()) for name, value in self.cleaned_data.items() if name != "consent"}
        return Entry(typed["nonce"], typed.get("code", ""), typed.get("name", ""), self.language)


def welcome_context(round_: Round, definition: Definition) -> dict[str, Any]:
    has_quiz = any(part.is_quiz for part in definition.parts)
    kinds = {"has_test": has_quiz and not round_.practice, "has_practice": has_quiz and round_.practice}
    return kinds | _estimate_minutes(round_, definition)


def _estimate_minutes(round_: Round, definition: Definition) -> dict[str, int]:
    """For a typical student, and for one who answers everything."""
    plan = guides().plan(round_.questionnaire_id, definition, version_id=round_.version_id)
    usual = most = 0.0
    for part in (part for part in definition.parts if part.questions):
        seconds = [SECONDS_PER_PROBLEM if question.key else question.kind.seconds for question in part.questions]
        spared = len(seconds) - guides().load(plan[part.code], part).advise({}).left
        most += sum(seconds)
        usual += sum(seconds) - spared * median(seconds)
    return {"minutes": ceil((most if round_.full_form_percent == 100 else usual) / 60), "most_minutes": ceil(most / 60)}
