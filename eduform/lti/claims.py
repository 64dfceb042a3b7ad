"""LTI's names, and the reading of values that an LMS wrote."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
VERSION, RESOURCE_LINK, PICKING = "1.3.0", "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
LINK_PARAMETER = "eduform_link"

LONGEST_ID, LONGEST_ADDRESS = 255, 2000

Claims = dict[str, Any]

# No database stores the first or the last of these, and a page has no use for the others.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# The principal role of a context role, in its full, its older and its short form. A sub-role may follow.
CONTEXT_ROLE = re.compile(
    r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/]|urn:lti:role:ims/lis/)?([A-Za-z]+)(?:[#/][A-Za-z]+)?"
)
TEACHING_ROLES = {"Instructor", "TeachingAssistant", "ContentDeveloper", "Administrator", "Manager"}


class CourseRole(Enum):
    INSTRUCTOR = "instructor"
    LEARNER = "learner"
    OTHER = "other"


def read_role(roles: object) -> CourseRole:
    """Only roles in the course count: a teacher of the school may be a student here. Whoever has both teaches."""
    matches = [CONTEXT_ROLE.fullmatch(role) for role in read_list(roles) if isinstance(role, str)]
    principal = {match[1] for match in matches if match}
    if principal & TEACHING_ROLES:
        return CourseRole.INSTRUCTOR
    return CourseRole.LEARNER if "Learner" in principal else CourseRole.OTHER


def read_section(value: object) -> Claims:
    return value if isinstance(value, dict) else {}


def read_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def read_words(value: object, most: int = 200) -> str:
    """For showing."""
    return " ".join(UNPRINTABLE.sub(" ", value).split())[:most] if isinstance(value, str) else ""


def read_id(value: object, most: int = LONGEST_ID) -> str:
    """Exactly as it is, or empty, since two ids must never become one. Some platforms write theirs as numbers."""
    text = str(value) if type(value) is int else value
    return text if isinstance(text, str) and len(text) <= most and not UNPRINTABLE.search(text) else ""


def read_email(value: object) -> str:
    try:
        validate_email(address := read_id(value, 254).strip())
    except ValidationError:
        return ""
    return address


@dataclass(frozen=True)
class LmsUser:
    """A platform may withhold all but the subject."""

    subject: str
    name: str = ""
    email: str = ""
    student_id: str = ""


def read_user(details: Claims, *, subject: object, student_id: object) -> LmsUser:
    parts = f"{read_words(details.get('given_name'))} {read_words(details.get('family_name'))}"
    number = read_id(student_id, 200).strip()
    return LmsUser(
        subject=read_id(subject),
        name=read_words(details.get("name")) or read_words(parts),
        email=read_email(details.get("email")),
        # A variable that the platform could not fill comes as its own name, which is the same for everyone.
        student_id="" if number.startswith("$") else number,
    )
