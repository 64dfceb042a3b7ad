from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ..access import get_belonging, get_questionnaire
from ..models import Round
from . import rounds
from .forms import RoundForm


def add_round(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = RoundForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(rounds.open_round(questionnaire, **form.cleaned_data))
    return render(request, "running/add_round.html", {"questionnaire": questionnaire, "form": form})


@require_POST
def switch_round(request: HttpRequest, pk: int, is_open: bool) -> HttpResponse:
    round_ = get_belonging(request, Round.objects.all(), pk, edit=True)
    rounds.set_open(round_, is_open=is_open)
    return redirect(round_)
