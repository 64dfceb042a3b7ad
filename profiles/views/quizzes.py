"""A quiz model's page."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from scipy.special import expit

from ..engine.quiz.fitted import FittedQuiz, QuizSettings
from ..families.quiz import QuizModel
from ..models import StoredModel
from .graph import draw_graph
from .pages import render_model, start_tuning

PREDICTOR_NAMES = {"poks": _("POKS"), "best": _("An average of mixtures")}
GAIN_NAMES = PREDICTOR_NAMES | {"none": _("No inference, for comparison")}


class QuizForm(forms.Form):
    precision = forms.FloatField(
        label=_("Stop once the score is known to within this many points"),
        help_text=_("Either way, for nine students in ten. Fewer points take more questions."),
    )
    variety = forms.TypedChoiceField(
        label=_("Variety"),
        help_text=_("With variety, a class does not all see one sequence; the quiz gets a little longer."),
        choices=[
            (1, _("None: always the most informative question")),
            (3, _("One of the best three")),
            (6, _("One of the best six")),
        ],
        coerce=int,
    )
    predictor = forms.ChoiceField(
        label=_("Predictor"),
        choices=[("", _("Whichever did better on held-out students")), *PREDICTOR_NAMES.items()],
        required=False,
    )

    def __init__(self, data: Any, *, fitted: FittedQuiz) -> None:
        super().__init__(data, initial=asdict(fitted.settings) | {"precision": fitted.scorer.precision})
        self.least, self.most = min(0.5, fitted.points.each.min() / 2), max(250, fitted.points.total)

    def clean_precision(self) -> float:
        precision: float = self.cleaned_data["precision"]
        if not self.least <= precision <= self.most:
            message = _("Give a number from %(least)g to %(most)g.")
            raise forms.ValidationError(message % {"least": self.least, "most": self.most})
        return precision


def show_quiz(request: HttpRequest, stored: StoredModel, model: QuizModel) -> HttpResponse:
    fitted = model.fitted
    form = QuizForm(request.POST or None, fitted=fitted)
    outdated = model.marked_otherwise(stored.questionnaire.definition.by_code)
    if not outdated and form.is_valid() and (started := start_tuning(stored, form, QuizSettings(**form.cleaned_data))):
        return started
    figures = model.describe_questions(stored.latest_part)
    order = [model.columns[each.question.code] for each in figures]
    links = fitted.estimates.poks.links[np.ix_(order, order)]
    gains = [
        (name, fitted.gains[key], key == fitted.predictor) for key, name in GAIN_NAMES.items() if key in fitted.gains
    ]
    graph = draw_graph(links, expit(-fitted.estimates.poks.prior[order]))
    return render_model(
        request,
        stored,
        "quizzes/quiz.html",
        figures=figures,
        graph=graph,
        gains=gains,
        has_weights=stored.questionnaire.samples.exclude(packed_weights=b"").exists(),
        form=form,
        outdated=outdated,
        has_checked_keys=model.doubts is not None,
        editable=stored.questionnaire.draft.by_code,
    )
