"""How people join the site, and how they are shut out of it."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from questionnaires.errors import InputError
from questionnaires.mail import send_link

from .models import USERNAME_TAKEN, Invitation, User, digest_token

INVITATION_DAYS = 7


def start_set_up() -> str | None:
    """The path of a new set-up link, which replaces any earlier one; None once there is an administrator."""
    with transaction.atomic():
        Invitation.objects.filter(sender=None).delete()
        if User.objects.administrators().exists():
            return None
        return reverse("set_up", args=[_issue_token(makes_administrator=True)])


def invite_person(sender: User, *, email: str = "", makes_administrator: bool = False, token: str = "") -> str:
    """The path of the new link, which cannot be recovered later."""
    Invitation.objects.expired().delete()
    token = _issue_token(token, sender=sender, email=email, makes_administrator=makes_administrator)
    return reverse("join", args=[token])


def mail_invitation(sender: User, *, email: str, path: str) -> bool:
    """Sent at once, because a job would have to store the link."""
    return send_link(
        email,
        subject=_("You are invited to EDUFORM"),
        template="accounts/invitation.txt",
        path=path,
        sender=sender.get_full_name() or sender.username,
        days=INVITATION_DAYS,
    )


def accept_invitation(invitation: Invitation, user: User) -> None:
    """Save the new `user`, and use the invitation up."""
    user.is_superuser = invitation.makes_administrator
    try:
        with transaction.atomic():
            use_up(invitation)
            user.save()
    except IntegrityError as error:
        raise InputError(USERNAME_TAKEN) from error


def use_up(invitation: Invitation) -> None:
    valid = Invitation.objects.open() if invitation.sender_id else Invitation.objects.open_for_set_up()
    # Of two requests that bring the same link, only one deletes the row.
    if not valid.filter(pk=invitation.pk).delete()[0]:
        raise InputError(_("This link no longer works."))


@transaction.atomic
def set_active(person: User, *, is_active: bool, by: User) -> None:
    if person == by:
        raise InputError(_("Only another administrator can deactivate your account."))
    # Two administrators who shut each other out at the same moment would leave the site with none.
    if by not in User.objects.administrators().filter(is_active=True).order_by("pk").select_for_update():
        raise InputError(_("You are no longer an administrator."))
    person.is_active = is_active
    person.save(update_fields=["is_active"])
    if not is_active:
        person.invitations.all().delete()


def _issue_token(token: str = "", **terms: Any) -> str:
    token = token or secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=INVITATION_DAYS)
    Invitation.objects.create(digest=digest_token(token), expires_at=expires_at, **terms)
    return token
