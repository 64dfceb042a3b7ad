"""The teacher's advice for low, middle and high scores."""

from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from ..access import get_questionnaire
from ..models import Questionnaire, SubscaleAdvice
from ..models.advice import ADVICE_FIELDS
from ..schema.definition import Part
from .languages.views import warn_of_live_gaps


class AdviceForm(forms.ModelForm):
    class Meta:
        model = SubscaleAdvice
        fields = ADVICE_FIELDS
        labels = {
            "is_shown": _("Show students this score"),
            "low_below": _("Low is below"),
            "high_above": _("High is above"),
            "low": _("For a low score"),
            "middle": _("For a score in the middle"),
            "high": _("For a high score"),
        }
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("low", "middle", "high")}

    def __init__(self, data: Any, *, advice: SubscaleAdvice, part: Part) -> None:
        # A form that was opened before an edit must not put one subscale's words under another.
        prefix = sha256(f"{part.code} {advice.subscale}".encode()).hexdigest()[:8]
        super().__init__(data, instance=advice, prefix=prefix)
        self.part = part
        values = [value for question in part.subscales[advice.subscale] for value in question.values]
        self.span = min(values), max(values)
        for name, cut in zip(("low_below", "high_above"), SubscaleAdvice().cuts(self.span), strict=True):
            self.fields[name].widget.attrs["placeholder"] = f"{cut:g}"
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> None:
        cuts = {name: self.cleaned_data.get(name) for name in ("low_below", "high_above")}
        lower, upper = SubscaleAdvice(**cuts).cuts(self.span)
        if not self.span[0] <= lower <= upper <= self.span[1]:
            message = _("The limits must rise, and lie on the scale from %(lowest)g to %(highest)g.")
            self.add_error("low_below", message % {"lowest": self.span[0], "highest": self.span[1]})


def edit_advice(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    advice_forms = _forms(request, questionnaire)
    bound = [form for form in advice_forms if form.is_bound]
    if bound and all(form.is_valid() for form in bound):
        _save(questionnaire, bound)
        messages.success(request, _("The advice was saved."))
        warn_of_live_gaps(request, questionnaire)
        return redirect(questionnaire)
    context = {"questionnaire": questionnaire, "forms": advice_forms, "is_refused": bool(bound)}
    return render(request, "authoring/advice.html", context)


def _forms(request: HttpRequest, questionnaire: Questionnaire) -> list[AdviceForm]:
    """For the draft's subscales, and for those that only the published version still has."""
    parts = (*questionnaire.definition.parts, *questionnaire.draft.parts)
    subscales = {(part.code, name): part for part in parts for name in part.subscales}
    stored = {(advice.part, advice.subscale): advice for advice in questionnaire.advice.all()}
    found = []
    for (code, name), part in subscales.items():
        advice = stored.get((code, name)) or SubscaleAdvice(questionnaire=questionnaire, part=code, subscale=name)
        form = AdviceForm(None, advice=advice, part=part)
        found.append(
            AdviceForm(request.POST, advice=advice, part=part) if form.add_prefix("low") in request.POST else form
        )
    return found


@transaction.atomic
def _save(questionnaire: Questionnaire, advice_forms: list[AdviceForm]) -> None:
    """Only what this teacher changed, so that a colleague's words for another score stay."""
    for form in advice_forms:
        if changes := {name: form.cleaned_data[name] for name in form.changed_data}:
            questionnaire.advice.update_or_create(
                part=form.part.code, subscale=form.instance.subscale, defaults=changes
            )
