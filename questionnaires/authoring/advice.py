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
from ..schema.definition import Question, group_by_subscale

ADVICE_FIELDS = ("is_shown", "low_below", "high_above", "low", "middle", "high")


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

    def __init__(self, data: Any, *, advice: SubscaleAdvice, questions: tuple[Question, ...]) -> None:
        # A form that was opened before an edit must not put one subscale's words under another.
        super().__init__(data, instance=advice, prefix=sha256(advice.subscale.encode()).hexdigest()[:8])
        values = [value for question in questions for value in question.values]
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
        return redirect(questionnaire)
    context = {"questionnaire": questionnaire, "forms": advice_forms, "is_refused": bool(bound)}
    return render(request, "authoring/advice.html", context)


def _forms(request: HttpRequest, questionnaire: Questionnaire) -> list[AdviceForm]:
    """For the draft's subscales, and for those that only the published version still has."""
    subscales = group_by_subscale(questionnaire.definition.questions) | group_by_subscale(questionnaire.draft.questions)
    stored = {advice.subscale: advice for advice in questionnaire.advice.all()}
    found = []
    for name, questions in subscales.items():
        advice = stored.get(name) or SubscaleAdvice(questionnaire=questionnaire, subscale=name)
        form = AdviceForm(None, advice=advice, questions=questions)
        is_posted = form.add_prefix("low") in request.POST
        found.append(AdviceForm(request.POST, advice=advice, questions=questions) if is_posted else form)
    return found


@transaction.atomic
def _save(questionnaire: Questionnaire, advice_forms: list[AdviceForm]) -> None:
    """Only what this teacher changed, so that a colleague's words for another score stay."""
    for form in advice_forms:
        if changes := {name: form.cleaned_data[name] for name in form.changed_data}:
            questionnaire.advice.update_or_create(subscale=form.instance.subscale, defaults=changes)
