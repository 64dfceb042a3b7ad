"""Reset links. Nothing is stored: a link is signed over the present password, so using it ends it."""

import re
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from questionnaires.errors import InputError
from questionnaires.mail import send_link

from .models import User

TOKEN = re.compile(r"(?P<user>[0-9]{1,18})-(?P<signature>[0-9a-z-]+)")
PAUSE_BETWEEN_MAILS = timedelta(minutes=5)


def reset_hours() -> int:
    return settings.PASSWORD_RESET_TIMEOUT // 3600


def make_reset_path(user: User) -> str:
    if not user.is_active:
        raise InputError(_("The account %(name)s is deactivated. Reactivate it first.") % {"name": user.username})
    return reverse("reset_password", args=[f"{user.pk}-{default_token_generator.make_token(user)}"])


def find_token_holder(token: str) -> User | None:
    if not (parts := TOKEN.fullmatch(token)):
        return None
    user = User.objects.filter(pk=parts["user"], is_active=True).first()
    return user if default_token_generator.check_token(user, parts["signature"]) else None


def replace_password(user: User, password: str) -> bool:
    """False if the password was replaced since `user` was loaded, as by a second use of one link."""
    unchanged = User.objects.filter(pk=user.pk, password=user.password, is_active=True)
    user.password = make_password(password)
    return bool(unchanged.update(password=user.password))


def request_reset(email: str) -> None:
    """A job is queued for any address, so that not even the time taken tells who has an account."""
    mail_reset_links.enqueue(list(User.objects.filter(email__iexact=email).values_list("pk", flat=True)))


@task(priority=10)
def mail_reset_links(user_ids: list[int]) -> None:
    now = timezone.now()
    due = User.objects.exclude(reset_mailed_at__gt=now - PAUSE_BETWEEN_MAILS)
    for user in User.objects.filter(pk__in=user_ids, is_active=True):
        if not due.filter(pk=user.pk).update(reset_mailed_at=now):
            continue
        if user.has_usable_password() or not hasattr(user, "identity"):
            _mail_reset_link(user)
        else:
            _mail_way_in(user)


def _mail_reset_link(user: User) -> None:
    send_link(
        user.email,
        subject=_("Choose a new EDUFORM password"),
        template="accounts/reset.txt",
        path=make_reset_path(user),
        username=user.username,
        hours=reset_hours(),
    )


def _mail_way_in(user: User) -> None:
    """A password would let them in after the provider has shut them out, and without its second factor."""
    send_link(
        user.email,
        subject=_("How to sign in to EDUFORM"),
        template="accounts/no_password.txt",
        path=reverse("sign_in"),
        username=user.username,
        provider=user.provider_name,
    )
