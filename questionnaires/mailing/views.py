"""A round's “Links and mail”, and one person's."""

from collections import Counter

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..access import get_questionnaire, user_id
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Letter, Seat
from ..participants.roster import save_person
from ..participants.seats import replace_links
from ..running.links import student_link
from ..running.views import render_round
from ..schema.definition import fold
from . import pacing, queueing
from .audience import HOURS_BEFORE_A_REMINDER, Addressee, MailPurpose, MailStatus, list_addressees
from .choosing import choose_seats, find_own_obstacle, get_listed_round
from .forms import MailAddressForm

PEOPLE_ON_A_PAGE = 50


@require_safe
@never_cache
def show_mail(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = choose_seats(request, pk)
    people = list_addressees(chosen.seats)
    counts = Counter(each.status for each in people)
    page = Paginator(_narrow(people, request), PEOPLE_ON_A_PAGE).get_page(request.GET.get("page"))
    letters = Letter.objects.filter(seat__in=[each.seat_id for each in page]).select_related("mailing")
    last_letters = {letter.seat_id: letter for letter in letters.order_by("pk")}
    return render_round(
        request,
        chosen.round,
        "mailing/overview.html",
        chosen=chosen,
        total=len(people),
        statuses=[(status, counts[status]) for status in MailStatus],
        waiting=counts[MailStatus.WAITING],
        failed=counts[MailStatus.FAILED],
        would_get={purpose.value: sum(each.gets(purpose) for each in people) for purpose in MailPurpose},
        page=page,
        rows=[(each, last_letters.get(each.seat_id)) for each in page],
        link=student_link(request, chosen.round),
        is_set_up=queueing.is_mail_set_up(),
        has_public_url=bool(settings.PUBLIC_URL),
        obstacle=find_own_obstacle(request, chosen.round),
        trouble=pacing.read_trouble(),
        pace=settings.MAIL_PER_MINUTE,
        hours=HOURS_BEFORE_A_REMINDER,
    )


def _narrow(people: list[Addressee], request: HttpRequest) -> list[Addressee]:
    if status := request.GET.get("status"):
        people = [each for each in people if each.status == status]
    if sought := fold(request.GET.get("q", "")):
        people = [each for each in people if sought in fold(f"{each.name} {each.email}")]
    return people


@require_POST
def cancel_mail(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = choose_seats(request, pk)
    messages.success(request, _("Messages cancelled: %(count)d.") % {"count": queueing.cancel_mail(chosen.seats)})
    return redirect(chosen.address)


@never_cache
def show_seat_mail(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    round_ = get_listed_round(request, pk)
    same = round_.seats_in_scope.on_roster().filter(pk=number)
    seat = get_object_or_404(same.select_related("participant", "group"))
    here = reverse("show_seat_mail", args=[pk, number])
    form = MailAddressForm(request.POST if "email" in request.POST else None, initial={"email": seat.participant.email})
    if form.is_bound:
        # The address also serves rounds that a limited colleague may not see.
        get_questionnaire(request, round_.questionnaire_id, edit=True)
        if form.is_valid():
            try:
                save_person(round_.questionnaire, seat.participant_id, email=form.cleaned_data["email"])
                messages.success(request, _("The address was saved. A link sent to an earlier one no longer works."))
                return redirect(here)
            except InputError as error:
                form.add_error("email", str(error))
    elif "replace" in request.POST:
        return _replace_link(request, seat, here)
    elif "cancel" in request.POST:
        messages.success(request, _("Messages cancelled: %(count)d.") % {"count": queueing.cancel_mail(same)})
        return redirect(here)
    elif "send" in request.POST:
        _send_again(request, seat)
        return redirect(here)
    return render_round(
        request,
        round_,
        "mailing/person.html",
        seat=seat,
        person=list_addressees(same)[0],
        form=form,
        letters=list(seat.letters.select_related("mailing").order_by("-pk")),
        personal_link=personal_link(request, seat),
        obstacle=find_own_obstacle(request, round_),
        trouble=pacing.read_trouble(),
    )


def personal_link(request: HttpRequest, seat: Seat) -> str:
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + seat.personal_path


def _send_again(request: HttpRequest, seat: Seat) -> None:
    seen = request.POST["send"]
    try:
        if obstacle := find_own_obstacle(request, seat.round):
            raise InputError(obstacle)
        queueing.queue_again(seat, sender_id=user_id(request), seen=int(seen[:18]) if seen.isdecimal() else 0)
        messages.success(request, _("Their link is in the queue."))
    except InputError as error:
        messages.error(request, str(error))


def _replace_link(request: HttpRequest, seat: Seat, back: str) -> HttpResponse:
    if not is_confirmed(request):
        if seat.round.named:
            then = _("So does the resume code of an attempt under way; the new link goes on with that attempt.")
        else:
            then = _("Whoever has started with them can still finish, since nothing tells which attempt is theirs.")
        return ask_to_confirm(
            request,
            question=_("Replace the link of %(name)s?") % {"name": seat.participant.name},
            consequence=_("Their link and their code stop working.") + " " + then,
            action=_("Replace the link"),
            back=back,
        )
    replace_links(Seat.objects.filter(pk=seat.pk))
    messages.success(request, _("The old link no longer works. Give or send them the new one."))
    return redirect(back)
