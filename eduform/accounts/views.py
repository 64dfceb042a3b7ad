from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from questionnaires.errors import InputError

from . import forms, passwords, people
from .access import get_administrator, get_user, secret_link_view
from .models import Invitation, User, digest_token
from .postings import make_secret_once


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = forms.SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(provider=_provider_name(), **context)


@secret_link_view
def join(request: HttpRequest, token: str, is_set_up: bool = False) -> HttpResponse:
    valid = Invitation.objects.open_for_set_up() if is_set_up else Invitation.objects.open()
    invitation = valid.filter(digest=digest_token(token)).first()
    if not invitation:
        return _refuse_link(request, "set_up" if is_set_up else "invitation")
    form = forms.JoinForm(_posted(request), initial={"email": invitation.email})
    if form.is_valid():
        try:
            people.accept_invitation(invitation, form.save(commit=False))
        except InputError as error:
            form.add_error(None, str(error))
        else:
            login(request, form.instance)
            messages.success(request, _("Your account is ready."))
            return redirect("show_people" if is_set_up else "home")
    context = {"form": form, "invitation": invitation, "is_set_up": is_set_up, "token": token}
    return render(request, "accounts/join.html", context | {"provider": _provider_name()})


def edit_account(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    form = forms.AccountForm(_posted(request), instance=user)
    if form.is_valid():
        # Saving the whole row could undo a deactivation that happened meanwhile.
        user.save(update_fields=list(form.fields))
        messages.success(request, _("Your account is saved."))
        return redirect("edit_account")
    return render(request, "accounts/account.html", {"form": form, "provider": _provider_name()})


@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    if not user.has_usable_password():
        return render(request, "accounts/change_password.html")
    form = forms.ChangePasswordForm(user, _posted(request))
    if form.is_valid() and passwords.replace_password(user, form.cleaned_data["new_password1"]):
        update_session_auth_hash(request, user)
        messages.success(request, _("Your password is changed, and you are signed out everywhere else."))
        return redirect("edit_account")
    return render(request, "accounts/change_password.html", {"form": form})


@login_not_required
def request_reset(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_CONFIGURED:
        return render(request, "accounts/request_reset.html", {"provider": _provider_name()})
    form = forms.ForgottenPasswordForm(_posted(request))
    if form.is_valid():
        passwords.request_reset(form.cleaned_data["email"])
        messages.info(request, _("If an account has that address, a link is on its way. It can take a few minutes."))
        return redirect("sign_in")
    return render(request, "accounts/request_reset.html", {"form": form, "provider": _provider_name()})


@secret_link_view
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    holder = passwords.find_token_holder(token)
    if not holder:
        return _refuse_link(request, "reset")
    form = forms.NewPasswordForm(holder, _posted(request))
    if not form.is_valid():
        return render(request, "accounts/reset_password.html", {"form": form, "holder": holder})
    if not passwords.replace_password(holder, form.cleaned_data["new_password1"]):
        return _refuse_link(request, "reset")
    login(request, holder)
    messages.success(request, _("Your password is changed, and you are signed out everywhere else."))
    return redirect("home")


def show_people(request: HttpRequest) -> HttpResponse:
    get_administrator(request)
    context = {
        "accounts": User.objects.select_related("identity").order_by("-is_active", "folded_username"),
        "invitations": Invitation.objects.open().select_related("sender").order_by("pk"),
    }
    return render(request, "accounts/people.html", context)


@never_cache
def invite_person(request: HttpRequest) -> HttpResponse:
    sender = get_administrator(request)
    form = forms.InvitationForm(_posted(request))
    if not form.is_valid():
        return render(request, "accounts/invite.html", {"form": form, "provider": _provider_name()})
    (token, is_new), email = make_secret_once(request), form.cleaned_data["email"]
    path = people.invite_person(sender, token=token, **form.cleaned_data) if is_new else reverse("join", args=[token])
    if is_new and email and settings.MAIL_CONFIGURED:
        if people.mail_invitation(sender, email=email, path=path):
            messages.success(request, _("The link was mailed to %(email)s.") % {"email": email})
        else:
            messages.warning(request, _("The mail could not be sent. Pass the link on yourself."))
    return _show_link(request, "accounts/invitation_link.html", path, days=people.INVITATION_DAYS)


@require_POST
def withdraw_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    get_administrator(request)
    if Invitation.objects.filter(pk=pk).delete()[0]:
        messages.success(request, _("The invitation is withdrawn."))
    else:
        messages.warning(request, _("That invitation had already been used or withdrawn."))
    return redirect("show_people")


@require_POST
def switch_account(request: HttpRequest, pk: int, is_active: bool) -> HttpResponse:
    administrator = get_administrator(request)
    person = get_object_or_404(User, pk=pk)
    try:
        people.set_active(person, is_active=is_active, by=administrator)
    except InputError as error:
        messages.error(request, str(error))
    else:
        done = _("%(name)s can sign in again.") if is_active else _("%(name)s can no longer sign in.")
        messages.success(request, done % {"name": person.username})
    return redirect("show_people")


@require_POST
@never_cache
def make_reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    administrator = get_administrator(request)
    person = get_object_or_404(User, pk=pk)
    if person == administrator:
        return redirect("change_password")
    try:
        path = passwords.make_reset_path(person)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("show_people")
    return _show_link(request, "accounts/reset_link.html", path, person=person, hours=passwords.reset_hours())


def _provider_name() -> str:
    return settings.OIDC_PROVIDER.name if settings.OIDC_PROVIDER else ""


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _refuse_link(request: HttpRequest, kind: str) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"kind": kind}, status=404)


def _show_link(request: HttpRequest, template: str, path: str, **context: Any) -> HttpResponse:
    """The reply to the POST itself: carrying the link over a redirect would mean storing it."""
    link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return render(request, template, context | {"link": link, "is_local": not settings.PUBLIC_URL})
