"""What an LMS must know of the site, and telling it by Dynamic Registration 1.0."""

import time
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from questionnaires.errors import InputError

from ..accounts.models import User, digest_token
from . import claims as names
from .claims import LONGEST_ADDRESS, Claims, read_id, read_section
from .models import Platform, RegistrationLink
from .outgoing import PlatformFailure, ask, check_address, origin_of

LINK_HOURS = 24
SECONDS_FOR_EACH_REQUEST, SECONDS_BETWEEN_LOOKS = 10.0, 0.1
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
NAME, DESCRIPTION = "EDUFORM", "Adaptive questionnaires and quizzes"
SCOPES = [names.SCORE_SCOPE, names.ROSTER_SCOPE]
CANVAS_PLACEMENTS = ["assignment_selection", "link_selection"]


@dataclass(frozen=True)
class ToolAddresses:
    site: str

    @property
    def login(self) -> str:
        return self.site + reverse("lti_login")

    @property
    def launch(self) -> str:
        return self.site + reverse("lti_launch")

    @property
    def keys(self) -> str:
        return self.site + reverse("lti_keys")

    @property
    def domain(self) -> str:
        return urlsplit(self.site).netloc


def describe_for_canvas(tool: ToolAddresses) -> Claims:
    """What its form for a developer key takes."""
    picker = {"message_type": names.PICKING, "target_link_uri": tool.launch, "selection_height": 640}
    settings = {"text": NAME, "placements": [{"placement": name} | picker for name in CANVAS_PLACEMENTS]}
    canvas = {"platform": "canvas.instructure.com", "domain": tool.domain, "privacy_level": "public"}
    return {
        "title": NAME,
        "description": DESCRIPTION,
        "oidc_initiation_url": tool.login,
        "target_link_uri": tool.launch,
        "public_jwk_url": tool.keys,
        "scopes": SCOPES,
        "extensions": [canvas | {"settings": settings}],
    }


def _is_canvas(configuration: Claims) -> bool:
    platform = read_section(configuration.get("https://purl.imsglobal.org/spec/lti-platform-configuration"))
    return platform.get("product_family_code") == "canvas"


def _read_token_audience(configuration: Claims) -> str:
    """Canvas names its bare host, but expects the token address."""
    return "" if _is_canvas(configuration) else read_id(configuration.get("authorization_server"), LONGEST_ADDRESS)


def _describe_for_registration(tool: ToolAddresses, configuration: Claims) -> Claims:
    picker: Claims = {"type": names.PICKING, "target_link_uri": tool.launch, "label": NAME}
    own: Claims = {
        "domain": tool.domain,
        "description": DESCRIPTION,
        "target_link_uri": tool.launch,
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email", "locale"],
        "messages": [picker],
    }
    if _is_canvas(configuration):
        picker["placements"] = CANVAS_PLACEMENTS
        own["https://canvas.instructure.com/lti/privacy_level"] = "public"
    offered = names.read_list(configuration.get("scopes_supported", SCOPES))
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "initiate_login_uri": tool.login,
        "redirect_uris": [tool.launch],
        "client_name": NAME,
        "jwks_uri": tool.keys,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scope for scope in SCOPES if scope in offered),
        TOOL_CONFIGURATION: own,
    }


def issue_link(maker: User, secret: str) -> str:
    """Its path, which cannot be recovered later."""
    terms = {"maker": maker, "expires_at": timezone.now() + timedelta(hours=LINK_HOURS)}
    RegistrationLink.objects.get_or_create(digest=digest_token(secret), defaults=terms)
    return reverse("lti_register", args=[secret])


def open_links() -> QuerySet[RegistrationLink]:
    return RegistrationLink.objects.filter(
        expires_at__gt=timezone.now(), maker__is_active=True, maker__is_superuser=True
    )


def check_link(secret: str) -> None:
    if not open_links().filter(digest=digest_token(secret), taken_by="").exists():
        raise InputError(
            "This registration address has been used or has expired. Make a new one in EDUFORM, under LMS."
        )


def register(secret: str, tool: ToolAddresses, *, configuration_url: str, token: str) -> Platform:
    """A repeat gets the same platform. After a failure the link can be tried again."""
    link, request = open_links().filter(digest=digest_token(secret)), digest_token(repr((configuration_url, token)))
    deadline = time.monotonic() + 2 * SECONDS_FOR_EACH_REQUEST + 1
    while not link.filter(taken_by="").update(taken_by=request):
        first = link.filter(taken_by=request).select_related("platform").first()
        if first and first.platform:
            return first.platform
        if first is None or time.monotonic() > deadline:
            check_link(secret)
        time.sleep(SECONDS_BETWEEN_LOOKS)
    try:
        platform = _exchange(tool, configuration_url, token)
        with transaction.atomic():
            platform.save()
            link.update(platform=platform)
    except IntegrityError:
        raise InputError("This LMS is registered already, with the same client id.") from None
    finally:
        link.filter(platform=None).update(taken_by="")
    return platform


def _exchange(tool: ToolAddresses, configuration_url: str, token: str) -> Platform:
    """The token goes to the server that it came with, and to the endpoint which that server names."""
    options: Claims = {"token": token, "seconds": SECONDS_FOR_EACH_REQUEST, "headers": {"Accept": "application/json"}}
    configuration = ask("GET", configuration_url, **options).read()
    issuer = read_id(configuration.get("issuer"))
    if origin_of(issuer) != origin_of(configuration_url):
        raise PlatformFailure(f"The configuration names the issuer “{issuer}”, but comes from another server.")
    login_url, token_url, keys_url, endpoint = (
        check_address(configuration.get(name), f"The LMS’s {name}")
        for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint")
    )
    answer = ask("POST", endpoint, json=_describe_for_registration(tool, configuration), **options).read()
    if not (client_id := read_id(answer.get("client_id"))):
        raise PlatformFailure("The LMS’s answer has no client id.")
    deployment = read_section(answer.get(TOOL_CONFIGURATION)).get("deployment_id") or answer.get("deployment_id")
    return Platform(
        name=urlsplit(issuer).netloc[:200],
        issuer=issuer,
        client_id=client_id,
        deployments=read_id(deployment),
        login_url=login_url,
        token_url=token_url,
        token_audience=_read_token_audience(configuration),
        keys_url=keys_url,
    )
