"""The Colleagues page."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from ..access import get_questionnaire
from ..confirming import is_confirmed
from ..models import Questionnaire, Round
from .share_forms import Colleagues, CourseTeachersForm, RightsForm, ShareForm
from .views import render_questionnaire


def share_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, own=True)
    if (removed := request.POST.get("remove", "")).isdecimal():
        questionnaire.shares.filter(pk=int(removed)).delete()
        return redirect("share_questionnaire", pk)
    is_of_many = "many-lines" in request.POST
    form = ShareForm(None if is_of_many else request.POST or None, questionnaire=questionnaire)
    many = CourseTeachersForm(request.POST if is_of_many else None, questionnaire=questionnaire)
    sent = many if is_of_many else form
    if sent.is_valid() and sent.colleagues.unverified and not is_confirmed(request):
        return _ask_if_meant(request, questionnaire, sent.colleagues)
    if form.is_valid():
        share = form.save(form.cleaned_data["username"])
        return _say_saved(request, questionnaire, _("Shared with %(name)s.") % {"name": share.user.get_username()})
    if many.is_valid():
        message = _("Colleagues who were given their groups: %(count)d.") % {"count": many.save()}
        return _say_saved(request, questionnaire, message)
    rounds = Prefetch("rounds", Round.objects.only("name"))
    shares = questionnaire.shares.select_related("user").prefetch_related("groups", rounds).order_by("user__username")
    return render_questionnaire(request, questionnaire, "authoring/share.html", form=form, many=many, shares=shares)


def _ask_if_meant(request: HttpRequest, questionnaire: Questionnaire, colleagues: Colleagues) -> HttpResponse:
    posted = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
    found = list(colleagues.unverified.items())
    return render_questionnaire(request, questionnaire, "authoring/confirm_share.html", found=found, posted=posted)


def change_share(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, own=True)
    share = get_object_or_404(questionnaire.shares.select_related("user"), pk=number)
    form = RightsForm(request.POST or None, questionnaire=questionnaire, share=share)
    if form.is_valid():
        form.save(share.user)
        return _say_saved(request, questionnaire, _("Saved for %(name)s.") % {"name": share.user.get_username()})
    return render_questionnaire(request, questionnaire, "authoring/change_share.html", form=form, share=share)


def _say_saved(request: HttpRequest, questionnaire: Questionnaire, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("share_questionnaire", questionnaire.pk)
