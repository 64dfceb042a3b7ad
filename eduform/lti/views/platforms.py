"""The administrator's pages."""

import json

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from questionnaires.confirming import ask_to_confirm, is_confirmed

from ...accounts.access import get_administrator
from ...accounts.postings import make_secret_once
from .. import registering, tool_keys
from ..forms import PlatformForm
from ..models import Platform, ToolKey
from ..platform_keys import forget_keys
from .framing import tool_addresses


@require_safe
def list_platforms(request: HttpRequest) -> HttpResponse:
    get_administrator(request)
    keys = list(ToolKey.objects.defer("private"))
    context = {
        "platforms": Platform.objects.annotate(course_count=Count("courses__links__course", distinct=True)),
        "open_links": registering.open_links().filter(platform=None).count(),
        "keys": keys,
        "signer": tool_keys.choose_signer(keys) if keys else None,
        "tool": tool_addresses(request),
    }
    return render(request, "lti/platforms.html", context)


def edit_platform(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    get_administrator(request)
    platform = None if pk is None else get_object_or_404(Platform, pk=pk)
    form = PlatformForm(request.POST or None, instance=platform)
    if form.is_valid():
        saved = form.save(commit=False)
        saved.paused_until = None
        # The other fields are the worker's, and may have changed since they were read.
        saved.save(update_fields=[*form.fields, "paused_until"] if platform else None)
        forget_keys(saved)
        messages.success(request, f"{saved.name} is saved.")
        return redirect("list_platforms")
    tool = tool_addresses(request)
    canvas = json.dumps(registering.describe_for_canvas(tool), indent=1)
    return render(request, "lti/platform.html", {"form": form, "platform": platform, "tool": tool, "canvas": canvas})


@require_POST
def answer_deployment(request: HttpRequest, pk: int) -> HttpResponse:
    """Only the one that the page showed."""
    get_administrator(request)
    platform = get_object_or_404(Platform, pk=pk)
    if (deployment := platform.unknown_deployment) and deployment == request.POST.get("deployment"):
        if "accept" in request.POST and deployment not in platform.deployment_ids:
            platform.deployments = "\n".join([*platform.deployment_ids, deployment])
            messages.success(request, f"Launches from the deployment “{deployment}” are now accepted.")
        platform.unknown_deployment = ""
        platform.save(update_fields=["deployments", "unknown_deployment"])
    return redirect("list_platforms")


@require_POST
def delete_platform(request: HttpRequest, pk: int) -> HttpResponse:
    get_administrator(request)
    platform = get_object_or_404(Platform, pk=pk)
    if not is_confirmed(request):
        return ask_to_confirm(
            request,
            question=f"Remove {platform.name}?",
            consequence="Its courses’ activities stop working, and must be picked again if it is registered anew. "
            "Rosters and answers stay. To pause it, switch it off instead.",
            action="Remove it",
            back=platform.get_absolute_url(),
        )
    platform.delete()
    return redirect("list_platforms")


@require_POST
@never_cache
def make_registration_link(request: HttpRequest) -> HttpResponse:
    administrator = get_administrator(request)
    if "withdraw" in request.POST:
        registering.open_links().filter(platform=None).delete()
        return redirect("list_platforms")
    tool, (secret, _is_new) = tool_addresses(request), make_secret_once(request)
    link = tool.site + registering.issue_link(administrator, secret)
    return render(request, "lti/registration_link.html", {"link": link, "hours": registering.LINK_HOURS, "tool": tool})


@require_POST
def change_tool_keys(request: HttpRequest) -> HttpResponse:
    get_administrator(request)
    if "withdraw" not in request.POST:
        tool_keys.add_key()
    elif is_confirmed(request):
        ToolKey.objects.filter(kid=request.POST["withdraw"]).delete()
    else:
        return ask_to_confirm(
            request,
            question="Withdraw this key now?",
            consequence="Do this if the key or a backup may have been stolen. Until an LMS has fetched the keys "
            "again, it may refuse grades, which are retried, and picked rounds.",
            action="Withdraw it",
            back=reverse("list_platforms"),
        )
    return redirect("list_platforms")
