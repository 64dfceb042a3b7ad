"""A round's class list."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ..access import get_round, may_admit
from ..errors import InputError
from ..models import Round, Seat
from ..participants import seats
from .forms import SeatsForm
from .links import student_link
from .views import render_round


@never_cache
def list_seats(request: HttpRequest, pk: int) -> HttpResponse:
    """For editors only, because whoever has a code can answer with it."""
    round_ = get_round(request, pk, needs=may_admit)
    if (seat := request.POST.get("reissue", "")).isdecimal():
        return _reissue(request, round_, get_object_or_404(round_.seats_in_scope, pk=seat))
    form = SeatsForm(request.POST or None)
    if form.is_valid():
        seats.add_seats(round_, form.cleaned_data["names"])
        return redirect("list_seats", pk)
    waiting, done = seats.split_seats(round_)
    return render_round(request, round_, "running/seats.html", form=form, waiting=waiting, done=done)


def _reissue(request: HttpRequest, round_: Round, seat: Seat) -> HttpResponse:
    try:
        seats.reissue_code(round_, seat)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("list_seats", round_.pk)


@require_safe
@never_cache
def print_codes(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_admit)
    unused = round_.seats_in_scope.filter(used=False).select_related("participant")
    context = {"round": round_, "link": student_link(request, round_), "seats": unused}
    return render(request, "running/codes.html", context)
