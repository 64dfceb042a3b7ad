"""Tying an instructor of an LMS to an account here.

It takes two steps that no link can make: whoever is signed in asks for a code, for a user of the LMS whom the page
names, and that user enters it in the LMS. The code is good for nobody else.
"""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from questionnaires.codes import read_code, spell_number
from questionnaires.errors import InputError

from ..accounts.models import User, digest_token
from .models import ConnectionCode, Instructor

CODE_MINUTES, CODE_LENGTH = 10, 12


def issue_code(user: User, *, platform_id: int, subject: str, secret: str) -> str:
    code = spell_number(int(secret, 16), CODE_LENGTH)
    expires_at = timezone.now() + timedelta(minutes=CODE_MINUTES)
    terms = {"platform_id": platform_id, "subject": subject, "user": user, "expires_at": expires_at}
    ConnectionCode.objects.get_or_create(digest=digest_token(code), defaults=terms)
    return code


@transaction.atomic
def redeem_code(typed: str, *, platform_id: int, subject: str, name: str) -> None:
    theirs = ConnectionCode.objects.filter(platform_id=platform_id, subject=subject)
    valid = theirs.filter(digest=digest_token(read_code(typed)), expires_at__gt=timezone.now(), user__is_active=True)
    if (code := valid.select_for_update(of=["self"]).first()) is None:
        raise InputError("This code is wrong or has expired. Check it, or get a new one.")
    theirs.delete()
    details = {"user_id": code.user_id, "name": name}
    Instructor.objects.update_or_create(platform_id=platform_id, subject=subject, defaults=details)


def find_account(platform_id: int, subject: str) -> User | None:
    return User.objects.filter(
        is_active=True, instructors__platform_id=platform_id, instructors__subject=subject
    ).first()
