"""Which columns are not questions. They may identify people, so they are ignored by default."""

import re

from django.utils.translation import gettext as _

from ..definition import MOST_OPTIONS, fold
from .lexicon import find_step
from .scales import Seen
from .tables import Column
from .values import as_number

# Whole headers, without spaces and punctuation.
ABOUT_THE_RESPONSE = re.compile(
    r"(respondent|response|student|participant|subject|user|case|record|row|person|collector|session)"
    r"(id|number|no|nr|code|key)?|id|nr|index|unnamed0|token|seed"
    r"|(your|recipient)?(first|last|full|given|family|sur|user|student)?name|pupil|(your|recipient)?email(address)?|phone"
    r"|ip(address|addr)?|location(latitude|longitude)|externalreference"
    r"|(start|end|recorded|submit|completion|lastmodified)?(date|time)(stamp|started|submitted|lastaction|taken)?"
    r"|(submitted|started)on|completed|finished|status|state|progress|duration(inseconds)?|lastpage"
    r"|(start|user)language|distributionchannel|institution|department|course|totalpoints|(total)?score|grade\d+"
    r"|nimi|etunimi|sukunimi|sähköposti(osoite)?|aikaleima|nombre|apellidos?|correo(electrónico)?|marcatemporal"
    r"|vorname|nachname|emailadresse|zeitstempel|nom|prénom|adresseemail|horodateur"
)
PERSONAL_VALUE = re.compile(r"\S+@\S+\.\S+|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}.*|\d{1,2}:\d\d.*")


def reason_to_ignore(column: Column, seen: Seen) -> str:
    """Why the column does not look like a question, or "" if it does."""
    if ABOUT_THE_RESPONSE.fullmatch(re.sub(r"[\W_]", "", fold(column.header))):
        return _("it describes the respondent or the response")
    if not seen.counts:
        return _("it is empty")
    if len(seen.counts) > MOST_OPTIONS:
        return _("it has more than %(most)d different values") % {"most": MOST_OPTIONS}
    if sum(bool(PERSONAL_VALUE.fullmatch(key)) for key in seen.counts) * 2 > len(seen.counts):
        return _("it holds times or addresses")
    if not column.header:
        return _("it has no header")
    if _is_mostly_distinct(seen):
        return _("few rows share a value, as with names, numbers of students and free text")
    return ""


def _is_mostly_distinct(seen: Seen) -> bool:
    unknown = [key for key in seen.counts if find_step(key) is None and abs(as_number(key) or 0) > 999]
    unknown += [key for key in seen.counts if find_step(key) is None and as_number(key) is None and len(key) > 3]
    if len(unknown) * 2 <= len(seen.counts):
        return len(seen.counts) > max(11, 0.8 * seen.counts.total())
    return len(seen.counts) == seen.counts.total() > 4 or len(seen.counts) > max(7, seen.counts.total() / 3)
