"""The page on which a mailing is worded, previewed, tried and sent."""

from collections import Counter
from math import ceil

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from ..access import user_id
from ..errors import InputError
from ..models import Mailing
from ..running.views import render_round
from ..schema.definition import LANGUAGES
from ..throttling import Allowance
from . import queueing
from .audience import HOURS_BEFORE_A_REMINDER, MailPurpose, list_addressees
from .choosing import ChosenSeats, choose_seats, find_own_obstacle
from .forms import MailWordingForm
from .wording import choose_language, write_example

MOST_TRIALS, MOST_NAMES = 10, 20


@never_cache
def write_mail(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    chosen = choose_seats(request, pk)
    if kind not in MailPurpose.values:
        raise Http404
    round_, purpose = chosen.round, MailPurpose(kind)
    people = list_addressees(chosen.seats)
    wishes = Counter(each.language for each in people if each.gets(purpose))
    languages: Counter[str] = Counter()
    for wish, count in wishes.items():
        languages[choose_language(round_, wish)] += count
    mailing = Mailing(round=round_, sender_id=user_id(request), is_reminder=purpose == MailPurpose.REMINDERS)
    form = _make_form(request, mailing, languages)
    is_valid, obstacle = form.is_valid(), find_own_obstacle(request, round_)
    mailing.wording = form.wording
    if is_valid and not obstacle:
        if "send" in request.POST:
            return _send(request, mailing, chosen, purpose)
        if request.POST.get("trial") in LANGUAGES:
            _send_trial(request, mailing)
    unreachable = [each.name for each in people if not each.email and not each.finished]
    shown = languages.most_common() or [(round_.definition.language, 0)]
    return render_round(
        request,
        round_,
        "mailing/write.html",
        chosen=chosen,
        purpose=purpose,
        form=form,
        obstacle=obstacle,
        count=languages.total(),
        minutes=ceil(languages.total() / settings.MAIL_PER_MINUTE),
        previews=[(write_example(mailing, language), LANGUAGES[language], count) for language, count in shown],
        unreachable=unreachable[:MOST_NAMES],
        unreachable_count=len(unreachable),
        hours=HOURS_BEFORE_A_REMINDER,
    )


def _make_form(request: HttpRequest, mailing: Mailing, languages: Counter[str]) -> MailWordingForm:
    """It begins with the teacher's last wording, since the next group or a late-comer mostly gets the same."""
    own = mailing.round.mailings.filter(sender_id=mailing.sender_id, is_reminder=mailing.is_reminder)
    last = own.order_by("pk").last()
    wanted = [each for each in LANGUAGES if each in languages or f"words_{each}" in request.POST]
    others = [each for each in wanted if each != mailing.round.definition.language]
    return MailWordingForm(request.POST or None, other_languages=others, initial=last.wording if last else {})


def _send(request: HttpRequest, mailing: Mailing, chosen: ChosenSeats, purpose: MailPurpose) -> HttpResponse:
    if count := queueing.queue_mailing(mailing, chosen.seats, purpose):
        messages.success(request, _("Messages put in the queue: %(count)d.") % {"count": count})
    else:
        messages.warning(request, _("Nothing was sent: nobody is left who should get this."))
    return redirect(chosen.address)


def _send_trial(request: HttpRequest, mailing: Mailing) -> None:
    """Its reply is the form again and no redirect, so a second click has to be recognised here."""
    overall = Allowance(("trial mail", mailing.sender_id), MOST_TRIALS)
    this = Allowance(("trial mail", mailing.sender_id, request.path, request.POST.urlencode()), 1)
    try:
        if not this.is_spent:
            if overall.is_spent:
                raise InputError(_("You have sent %(most)d trials. Wait ten minutes.") % {"most": MOST_TRIALS})
            overall.strike()
            queueing.send_trial(mailing, request.POST["trial"])
            this.strike()
        messages.success(request, _("A trial was sent to you. Its link leads nowhere."))
    except InputError as error:
        messages.error(request, _("The trial was not sent. %(why)s") % {"why": error})
