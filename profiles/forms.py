from collections import Counter
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from questionnaires.definition import fold
from questionnaires.models import Attempt, Origin, Questionnaire

from .engine.search import DEFAULT_PROFILES
from .model import FitOptions, Model, Stopping
from .models import StoredModel


class FitForm(forms.Form):
    profiles = forms.TypedChoiceField(
        label=_("Number of profiles"),
        choices=[("", _("Let the data decide")), *((count, str(count)) for count in DEFAULT_PROFILES[1:])],
        coerce=int,
        required=False,
    )

    with_attempts = forms.BooleanField(label=_("Include the answers collected in rounds"), required=False)

    def __init__(self, data: Any, *, questionnaire: Questionnaire) -> None:
        super().__init__(data)
        definition = questionnaire.latest_version.definition
        collected = Attempt.objects.finished().filter(round__questionnaire=questionnaire).exists()
        self.has_data = collected or questionnaire.samples.exists()
        if collected:
            self.initial["with_attempts"] = not questionnaire.samples.filter(origin=Origin.SIMULATED).exists()
        else:
            del self.fields["with_attempts"]
        if len(definition.parts) > 1:
            choices = [("", _("Every part")), *((part.code, part.title) for part in definition.parts)]
            self.fields["part"] = forms.ChoiceField(label=_("Part"), choices=choices, required=False)

    @property
    def options(self) -> FitOptions:
        count = self.cleaned_data["profiles"]
        return FitOptions(profiles=(count,)) if count else FitOptions()


class StoppingForm(forms.Form):
    threshold = forms.IntegerField(
        label=_("Offer the stop above this confidence, in percent"),
        help_text=_(
            "Higher means more questions, and fewer students told a profile that the full form would not give."
        ),
        min_value=50,
        max_value=99,
    )
    minimum = forms.IntegerField(label=_("Fewest answers before the stop"), min_value=1)
    maximum = forms.IntegerField(
        label=_("Most questions that anyone is asked"),
        help_text=_("Leave it empty for no limit. A student who reaches it while still unclear is told no profile."),
        min_value=1,
        required=False,
    )
    per_subscale = forms.IntegerField(label=_("Fewest answers from each subscale"), min_value=0, max_value=100)
    confidence = forms.ChoiceField(
        label=_("Kind of confidence"),
        choices=[
            ("calibrated", _("Calibrated (recommended)")),
            ("posterior", _("Raw posterior: overconfident, for replicating the 2001 paper")),
        ],
    )

    def __init__(self, data: Any, *, model: Model) -> None:
        super().__init__(data, initial=asdict(model.stopping) | {"threshold": round(100 * model.stopping.threshold)})
        self.questions = len(model.questions)
        self.subscales = Counter(question.subscale for question in model.questions if question.subscale)
        if not self.subscales:
            del self.fields["per_subscale"]

    def clean(self) -> None:
        if self.errors:
            return
        chosen = self.stopping
        if chosen.minimum > self.questions:
            self.add_error("minimum", _("The part has only %(count)d questions.") % {"count": self.questions})
        least = max(chosen.minimum, sum(min(chosen.per_subscale, size) for size in self.subscales.values()))
        if chosen.maximum and chosen.maximum < least:
            self.add_error("maximum", _("Your minimums need at least %(count)d questions.") % {"count": least})

    @property
    def stopping(self) -> Stopping:
        return Stopping(**self.cleaned_data | {"threshold": self.cleaned_data["threshold"] / 100})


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
