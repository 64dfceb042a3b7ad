"""What a provider says about a person. Only the subject identifies them; the rest may be of their own typing."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

LONGEST_NAME, LONGEST_USERNAME, LONGEST_EMAIL = 150, 60, 254


@dataclass(frozen=True)
class VouchedPerson:
    issuer: str
    subject: str
    in_token: dict[str, Any] = field(repr=False)
    in_userinfo: dict[str, Any] = field(repr=False)
    lacks_userinfo: bool = False

    @property
    def claims(self) -> dict[str, Any]:
        return self.in_userinfo | self.in_token

    @property
    def claimed_email(self) -> str:
        return self.verified_email or _email_in(self.claims)

    @property
    def verified_email(self) -> str:
        """One source's word that its address is verified says nothing of the other's address."""
        for source in (self.in_token, self.in_userinfo):
            verified = source.get("email_verified")
            if (verified is True or verified == "true") and (email := _email_in(source)):
                return email
        return ""

    @property
    def names(self) -> tuple[str, str]:
        """First and last. Colleagues are picked by name or address, so a name may not pose as an address."""
        given, family, whole = (
            "" if "@" in text else text[:LONGEST_NAME]
            for text in map(self._text, ("given_name", "family_name", "name"))
        )
        return (given, family) if given or family else (whole, "")

    @property
    def wanted_username(self) -> str:
        for text in (self._text("preferred_username"), self.verified_email, ".".join(self.names)):
            if username := re.sub(r"[^\w.+-]+", ".", text.partition("@")[0]).strip("."):
                return username[:LONGEST_USERNAME]
        return "teacher"

    def _text(self, claim: str) -> str:
        value = self.claims.get(claim)
        words = unicodedata.normalize("NFKC", value).split() if isinstance(value, str) else []
        return "".join(filter(str.isprintable, " ".join(words)))


def _email_in(claims: dict[str, Any]) -> str:
    email = claims.get("email")
    if not isinstance(email, str) or len(email) > LONGEST_EMAIL or not email.isprintable():
        return ""
    try:
        validate_email(email)
    except ValidationError:
        return ""
    return email
