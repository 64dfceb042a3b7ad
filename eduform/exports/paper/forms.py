from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from profiles.catalogue import Catalogue
from profiles.families.mixture import MixtureModel
from profiles.models import StoredModel

from .variables import offer_covariates, offer_outcomes
from .writing import REPLICATES, ReportChoices

MOST_CHOSEN = 20


class ReportForm(forms.Form):
    """It has only the choices that this model and its questionnaire allow."""

    bootstrap = forms.BooleanField(required=False, label=_("Test the number of profiles by bootstrap"))
    covariates = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label=_("Covariates"),
        help_text=_("Background questions that may predict a respondent’s profile. They enter one regression."),
    )
    outcomes = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label=_("Outcomes"),
        help_text=_("Numbers and marks to compare between the profiles."),
    )
    other = forms.TypedChoiceField(required=False, coerce=int, empty_value=None, label=_("Another model to compare"))

    def __init__(self, data: Any, *, stored: StoredModel, model: MixtureModel) -> None:
        super().__init__(data)
        self.stored, definition, fitted = stored, stored.questionnaire.definition, model.fitted
        self.fields["bootstrap"].help_text = _(
            "%(fewer)d against %(count)d, with %(replicates)d replicates. On a large sample it takes minutes."
        ) % {"fewer": model.profiles - 1, "count": model.profiles, "replicates": REPLICATES}
        if model.profiles == 1 or fitted.from_theory or fitted.weighting:
            del self.fields["bootstrap"]
        for name, offered in (("covariates", offer_covariates(definition)), ("outcomes", offer_outcomes(definition))):
            self._offer(name, [(code, each.name) for code, each in offered.items() if model.profiles > 1])
        others = [
            (each.pk, _describe(each, each.model))
            for each in Catalogue(stored.questionnaire_id).newest_first
            if each.part == stored.part and each.pk != stored.pk and isinstance(each.model, MixtureModel)
        ]
        self._offer("other", [("", _("None")), *others] if others else [])

    def _offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        if choices and isinstance(field := self.fields[name], forms.ChoiceField):
            field.choices = choices
        else:
            del self.fields[name]

    def clean(self) -> None:
        for name in ("covariates", "outcomes"):
            if len(self.cleaned_data.get(name, ())) > MOST_CHOSEN:
                self.add_error(name, _("Choose at most %(count)d.") % {"count": MOST_CHOSEN})

    @property
    def choices(self) -> ReportChoices:
        data = self.cleaned_data
        return ReportChoices(
            model=self.stored.pk,
            bootstrap=data.get("bootstrap", False),
            covariates=list(dict.fromkeys(data.get("covariates", ()))),
            outcomes=list(dict.fromkeys(data.get("outcomes", ()))),
            other=data.get("other"),
        )


def _describe(stored: StoredModel, model: MixtureModel) -> str:
    origin = _("from theory") if model.fitted.from_theory else f"{model.fitted.mixture.kind}, n = {model.rows:,}"
    return _("Model %(id)d: %(count)d profiles, %(origin)s") % {
        "id": stored.pk,
        "count": model.profiles,
        "origin": origin,
    }
