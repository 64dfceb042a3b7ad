from dataclasses import asdict
from typing import Any

import numpy as np
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from questionnaires.access import get_belonging, may_edit
from questionnaires.errors import InputError
from questionnaires.schema.definition import Part

from ..families.marking import describe_questions
from ..families.quiz import Quiz, QuizSettings
from ..jobs import start_quiz_fit
from ..models import StoredQuiz
from .graph import draw_graph

PREDICTOR_NAMES = {"poks": _("POKS"), "best": _("An average of mixtures")}
GAIN_NAMES = PREDICTOR_NAMES | {"none": _("No inference, for comparison")}


class QuizForm(forms.Form):
    precision = forms.FloatField(
        label=_("Stop once the score is known to within this many points"),
        help_text=_("Either way, for nine students in ten. Fewer points take more questions."),
        min_value=0.5,
        max_value=250,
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

    def __init__(self, data: Any, *, quiz: Quiz) -> None:
        super().__init__(data, initial=asdict(quiz.settings) | {"precision": quiz.scorer.precision})


def show_quiz(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_belonging(request, StoredQuiz.objects.defer("content"), pk, edit=request.method == "POST")
    quiz, questionnaire = stored.quiz, stored.questionnaire
    form = QuizForm(request.POST or None, quiz=quiz)
    if form.is_valid():
        try:
            return redirect(start_quiz_fit(stored, QuizSettings(**form.cleaned_data)))
        except InputError as error:
            form.add_error(None, str(error))
    parts = (part for part in questionnaire.definition.parts if part.code == stored.part and quiz.suits(part))
    part = next(parts, Part(stored.part, questionnaire.title, quiz.questions))
    figures, order = describe_questions(quiz, part), np.array([quiz.columns[question.code] for question in part.keyed])
    context = {
        "stored": stored,
        "quiz": quiz,
        "part": part,
        "figures": figures,
        "graph": draw_graph(quiz.poks.links[np.ix_(order, order)], np.array([each.difficulty for each in figures])),
        "gains": [
            (name, quiz.gains[key], key == quiz.predictor) for key, name in GAIN_NAMES.items() if key in quiz.gains
        ],
        "form": form,
        "questionnaire": questionnaire,
        "may_edit": may_edit(request, questionnaire),
    }
    return render(request, "quizzes/quiz.html", context)
