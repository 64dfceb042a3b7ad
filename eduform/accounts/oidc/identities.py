"""Which account is a person's, and who may have a new one."""

from itertools import count

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from questionnaires.errors import InputError

from .. import people
from ..models import Invitation, ProviderIdentity, User, digest_token, fold_username
from .claims import VouchedPerson
from .configuration import IdentityProvider
from .protocol import ProviderFailure

TRIES = 3


def find_invitation(token: str) -> Invitation | None:
    """An administrator is never made through the provider."""
    return Invitation.objects.open().filter(digest=digest_token(token), makes_administrator=False).first()


def admit_person(
    provider: IdentityProvider, person: VouchedPerson, *, invitation_token: str, time_zone: str
) -> tuple[User, bool]:
    """Their account, and whether it is new."""
    for _try in range(TRIES):
        try:
            with transaction.atomic():
                if identity := _find_identity(person):
                    return _readmit(provider, person, identity, invitation_token), False
                return _make_account(provider, person, invitation_token, time_zone), True
        except IntegrityError:
            continue  # Another tab has just made the account, or a namesake has taken the username.
    raise InputError(_("Your account could not be made just now. Try again."))


def connect_account(provider: IdentityProvider, person: VouchedPerson, user: User) -> None:
    try:
        with transaction.atomic():
            ProviderIdentity.objects.filter(user=user).exclude(issuer=person.issuer).delete()
            identity, _is_new = ProviderIdentity.objects.get_or_create(
                issuer=person.issuer, subject=person.subject, defaults={"user": user}
            )
    except IntegrityError:
        problem = _("Your account is already connected to another %(provider)s account. Disconnect that first.")
        raise InputError(problem % {"provider": provider.name}) from None
    if identity.user != user:
        problem = _(
            "That %(provider)s account already signs in here as %(name)s, and must be disconnected there first."
        )
        raise InputError(problem % {"provider": provider.name, "name": identity.user.username})


def disconnect_account(user: User) -> None:
    if not user.has_usable_password():
        raise InputError(_("Your account has no password, so you could not sign in again. It stays connected."))
    ProviderIdentity.objects.filter(user=user).delete()


def _find_identity(person: VouchedPerson) -> ProviderIdentity | None:
    return ProviderIdentity.objects.select_related("user").filter(issuer=person.issuer, subject=person.subject).first()


def _readmit(provider: IdentityProvider, person: VouchedPerson, identity: ProviderIdentity, token: str) -> User:
    if not identity.user.is_active:
        raise InputError(_("Your account here is deactivated. An administrator can reactivate it."))
    if identity.depends_on_rule and token and (invitation := find_invitation(token)):
        people.use_up(invitation)
        identity.depends_on_rule = False
        identity.save(update_fields=["depends_on_rule"])
    if identity.depends_on_rule and not _meets_rule(provider, person):
        problem = _(
            "Your %(provider)s account is no longer among those that may use this site. Your questionnaires are "
            "kept. To get back in, ask an administrator for an invitation."
        )
        raise InputError(problem % {"provider": provider.name})
    return identity.user


def _make_account(provider: IdentityProvider, person: VouchedPerson, token: str, time_zone: str) -> User:
    if token:
        if not (invitation := find_invitation(token)):
            raise InputError(_("Your invitation no longer works. Ask an administrator for a new one."))
        people.use_up(invitation)
    elif not _meets_rule(provider, person):
        problem = _(
            "No account here is connected to your %(provider)s account. If you have one, sign in with its password "
            "and connect it on the Account page. If not, ask an administrator for an invitation. Students need no "
            "account, only their teacher’s link."
        )
        raise InputError(problem % {"provider": provider.name})
    if person.claimed_email and User.objects.filter(email__iexact=person.claimed_email).exists():
        problem = _(
            "An account here already has your e-mail address. Sign in with its password, and connect %(provider)s "
            "on the Account page. If you cannot, or it is not yours, ask an administrator."
        )
        raise InputError(problem % {"provider": provider.name})
    first_name, last_name = person.names
    user = User.objects.create_user(
        _free_username(person.wanted_username),
        email=person.verified_email,
        first_name=first_name,
        last_name=last_name,
        time_zone=time_zone or "UTC",
    )
    ProviderIdentity.objects.create(user=user, issuer=person.issuer, subject=person.subject, depends_on_rule=not token)
    return user


def _meets_rule(provider: IdentityProvider, person: VouchedPerson) -> bool:
    if provider.rule.admits(person.verified_email, person.claims):
        return True
    if person.lacks_userinfo and (provider.rule.domains or provider.rule.claim):
        raise ProviderFailure("without its user info, it is not known whether the person may join")
    return False


def _free_username(wanted: str) -> str:
    alike = User.objects.filter(folded_username__startswith=fold_username(wanted))
    taken = set(alike.values_list("folded_username", flat=True))
    candidates = (wanted if number == 1 else f"{wanted}{number}" for number in count(1))
    return next(name for name in candidates if fold_username(name) not in taken)
