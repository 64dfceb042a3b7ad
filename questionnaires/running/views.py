from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from .. import deleting
from ..access import get_belonging, get_questionnaire, get_round, may_admit, may_edit, may_run
from ..anonymity import count_stranded, release
from ..answering.starting import find_by_code
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Attempt, Round
from ..participants.roster import count_unserved_languages
from . import rounds
from .counts import count_attempts
from .filtering import get_filtered_round, link_in_view
from .forms import RoundForm
from .versions import describe_version


def render_round(request: HttpRequest, round_: Round, template: str, **context: object) -> HttpResponse:
    """One of the pages that share a round's heading and tabs."""
    shared = {
        "round": round_,
        "questionnaire": round_.questionnaire,
        "round_version": describe_version(round_),
        "may_edit": may_edit(request, round_.questionnaire),
        "may_run": may_run(request, round_.questionnaire),
        "may_admit": may_admit(request, round_.questionnaire),
    }
    return render(request, template, shared | context)


def add_round(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = RoundForm(request.POST or None, questionnaire=questionnaire)
    if form.is_valid():
        try:
            round_ = rounds.open_round(questionnaire, **form.settings)
            messages.info(request, form.notes)
            return redirect(round_)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"questionnaire": questionnaire, "form": form, "unserved": count_unserved_languages(questionnaire)}
    return render(request, "running/add_round.html", context)


def change_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    form = RoundForm(request.POST or None, questionnaire=round_.questionnaire, round_=round_)
    if form.is_valid():
        try:
            rounds.change_round(round_, **form.changes)
            messages.success(request, _("The settings were saved."))
            messages.info(request, form.notes)
            return redirect(round_)
        except InputError as error:
            form.add_error(None, str(error))
    return render_round(request, round_, "running/settings.html", form=form, has_trials=rounds.has_only_trials(round_))


def clear_trials(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    if not is_confirmed(request):
        return ask_to_confirm(
            request,
            question=_("Delete every attempt in “%(name)s”?") % {"name": round_.name},
            consequence=_("Do this only if all were your own trials. Attempts: %(count)d.")
            % {"count": round_.attempts.count()},
            action=_("Delete them"),
            back=reverse("change_round", args=[pk]),
        )
    try:
        rounds.clear_trials(round_)
        messages.success(request, _("The attempts were deleted. Every setting can be changed again."))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("change_round", pk)


@require_POST
def take_latest_version(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    try:
        rounds.take_latest_version(round_)
        round_.discard_downloads()
        messages.success(request, _("The round now asks the latest version. Its links and codes are the same."))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(round_)


@require_POST
def switch_round(request: HttpRequest, pk: int, is_open: bool) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    rounds.set_open(round_, is_open=is_open)
    return redirect(round_)


def seal_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    if is_confirmed(request):
        rounds.seal_round(round_)
        return redirect(round_)
    counts = count_attempts(round_)
    if stranded := count_stranded(round_):
        message = _(
            "If you close it for good now, the answers of %(count)d who have finished stay hidden. "
            "It takes five, asked in the same way, to keep them anonymous."
        )
        messages.error(request, message % {"count": stranded})
    return ask_to_confirm(
        request,
        question=_("Close “%(name)s” for good?") % {"name": round_.name},
        consequence=_(
            "Nobody can answer after this, and it cannot be opened again. "
            "Finished: %(finished)d. Unfinished: %(unfinished)d."
        )
        % vars(counts),
        action=_("Close for good"),
        back=round_.get_absolute_url(),
    )


@require_POST
def release_answers(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_run)
    if is_confirmed(request):
        release(round_)
        return redirect(round_)
    return ask_to_confirm(
        request,
        question=_("Show these answers now?"),
        consequence=_("A background answer that fewer than five of them share is then withheld for good."),
        action=_("Show them now"),
        back=round_.get_absolute_url(),
    )


def delete_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_belonging(request, Round.objects.all(), pk, own=True)
    if is_confirmed(request):
        deleting.delete_round(round_)
        messages.success(request, _("“%(name)s” was deleted.") % {"name": round_.name})
        return redirect(round_.questionnaire)
    return ask_to_confirm(
        request,
        question=_("Delete “%(name)s” for good?") % {"name": round_.name},
        consequence=_("All its answers go with it. Attempts: %(count)d.") % {"count": round_.attempts.begun().count()},
        action=_("Delete for good"),
        back=round_.get_absolute_url(),
    )


def get_named_attempt(round_: Round, attempt_id: str) -> Attempt:
    if not round_.named:
        raise Http404
    return get_object_or_404(round_.attempts_in_scope, pk=attempt_id)


@require_POST
def delete_attempt(request: HttpRequest, pk: int) -> HttpResponse:
    """An anonymous attempt is named by its student's resume code. If the teacher could pick a row, they
    could see which comments vanish with it."""
    round_ = get_round(request, pk, needs=may_run)
    if "attempt" in request.POST:
        attempt: Attempt | None = get_named_attempt(round_, request.POST["attempt"])
    else:
        found = find_by_code(round_, request.POST.get("code", ""))
        attempt = found[0] if found else None
    if attempt is None:
        messages.error(request, _("No attempt in this round has that resume code."))
        return redirect("change_round", pk)
    try:
        rounds.check_deletable(attempt)
        if is_confirmed(request):
            rounds.delete_attempt(attempt)
            messages.success(request, _("The attempt was deleted."))
            return redirect(round_)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("change_round", pk)
    return ask_to_confirm(
        request,
        question=_("Delete this attempt for good?"),
        consequence=_("All answers and comments by %(name)s go with it.") % {"name": attempt.name or _("this student")},
        action=_("Delete for good"),
        back=round_.get_absolute_url(),
    )


@require_safe
def project_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_filtered_round(request, pk)
    context: dict[str, object] = {"round": round_, "counts": count_attempts(round_)}
    if "HX-Request" in request.headers:
        return render(request, "running/projector.html#live", context)
    context["link"] = link_in_view(request, round_)
    if context["link"] is None:
        messages.info(request, _("Each group has its own link. Choose the group to show on the projector."))
        return redirect(round_)
    return render(request, "running/projector.html", context)


@require_safe
def show_counts(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "running/counts.html", {"counts": count_attempts(get_filtered_round(request, pk))})
