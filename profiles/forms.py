from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from questionnaires.definition import Definition, fold

from .engine.search import DEFAULT_PROFILES
from .model import FitOptions
from .models import StoredModel


class FitForm(forms.Form):
    profiles = forms.TypedChoiceField(
        label=_("Number of profiles"),
        choices=[("", _("Let the data decide")), *((count, str(count)) for count in DEFAULT_PROFILES[1:])],
        coerce=int,
        required=False,
    )

    def __init__(self, data: Any, *, definition: Definition) -> None:
        super().__init__(data)
        if len(definition.parts) > 1:
            choices = [("", _("Every part")), *((part.code, part.title) for part in definition.parts)]
            self.fields["part"] = forms.ChoiceField(label=_("Part"), choices=choices, required=False)

    @property
    def options(self) -> FitOptions:
        count = self.cleaned_data["profiles"]
        return FitOptions(profiles=(count,)) if count else FitOptions()


class NamingForm(forms.Form):
    def __init__(self, data: Any, *, stored: StoredModel) -> None:
        super().__init__(data)
        self.count = stored.model.profiles
        for index in range(self.count):
            text = stored.texts[index] if stored.texts else {}
            self.fields[f"name{index}"] = forms.CharField(
                label=_("Name"), max_length=80, required=False, initial=text.get("name")
            )
            self.fields[f"explanation{index}"] = forms.CharField(
                label=_("What a student with this profile is told"),
                max_length=2000,
                required=False,
                initial=text.get("explanation"),
                widget=forms.Textarea(attrs={"rows": 4}),
            )

    def clean(self) -> None:
        seen = set()
        for index in range(self.count):
            name = fold(self.cleaned_data.get(f"name{index}", ""))
            if name in seen:
                self.add_error(f"name{index}", _("Another profile has this name."))
            elif name:
                seen.add(name)

    def pair(self, index: int) -> list[forms.BoundField]:
        return [self[f"name{index}"], self[f"explanation{index}"]]

    @property
    def texts(self) -> list[dict[str, str]]:
        return [
            {
                "name": self.cleaned_data[f"name{index}"],
                "explanation": self.cleaned_data[f"explanation{index}"],
            }
            for index in range(self.count)
        ]
