"""The OpenID Connect login by which an LMS vouches for a user: IMS Security Framework 1.0, section 5.1."""

import math
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.utils import timezone
from joserfc import jws, jwt
from joserfc.errors import JoseError

from questionnaires.errors import InputError

from ..accounts.models import digest_token
from . import claims as names
from .claims import LTI, Claims, CourseRole, LmsUser, read_id, read_list, read_section, read_words
from .models import PendingLogin, Platform
from .outgoing import check_address, is_allowed, origin_of
from .platform_keys import find_key

LOGIN_LIFETIME = timedelta(minutes=10)
SECONDS_OF_SKEW = 60
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,12}){0,4}")
# Platforms add headers of their own.
SIGNATURES = jws.JWSRegistry(algorithms=["RS256"], strict_check_header=False)


class LaunchRefused(InputError):
    """The message names the cause."""


@dataclass(frozen=True)
class Launch:
    """A message that has passed every check."""

    platform: Platform
    claims: Claims
    browser: str  # that asked for it

    def section(self, name: str) -> Claims:
        return read_section(self.claims.get(name))

    @property
    def is_picking(self) -> bool:
        return self.claims[LTI + "message_type"] == names.PICKING

    @property
    def deployment(self) -> str:
        return read_id(self.claims.get(LTI + "deployment_id"))

    @property
    def context(self) -> str:
        return read_id(self.section(LTI + "context").get("id"))

    @property
    def course_title(self) -> str:
        context = self.section(LTI + "context")
        return read_words(context.get("title")) or read_words(context.get("label"))

    @property
    def activity(self) -> str:
        return read_id(self.section(LTI + "resource_link").get("id"))

    @property
    def link_key(self) -> str:
        return read_id(self.section(LTI + "custom").get(names.LINK_PARAMETER)).strip()

    @property
    def role(self) -> CourseRole:
        return names.read_role(self.claims[LTI + "roles"])

    @property
    def user(self) -> LmsUser:
        student_id = self.section(LTI + "lis").get("person_sourcedid")
        return names.read_user(self.claims, subject=self.claims.get("sub"), student_id=student_id)

    @property
    def language(self) -> str:
        """With its region, which tells the two ways of writing Chinese apart. Moodle writes zh_tw."""
        locale = read_id(self.section(LTI + "launch_presentation").get("locale")) or read_id(self.claims.get("locale"))
        language = locale.replace("_", "-").lower()
        return language if LANGUAGE_TAG.fullmatch(language) else ""

    @property
    def line_item_url(self) -> str:
        grades = self.section(names.GRADES)
        return _if_allowed(grades.get("lineitem")) if names.SCORE_SCOPE in read_list(grades.get("scope")) else ""

    @property
    def roster_url(self) -> str:
        return _if_allowed(self.section(names.ROSTER).get("context_memberships_url"))


def _if_allowed(address: object) -> str:
    return address if isinstance(address, str) and is_allowed(address) else ""


def begin_login(given: Mapping[str, object], *, launch_url: str, browser: str) -> str:
    """The address at the platform to which the browser goes next."""
    for name in ("iss", "login_hint", "target_link_uri"):
        if not given.get(name):
            raise LaunchRefused(f"The login has no “{name}”. This address is opened by an LMS, from a course.")
    platform = _find_platform(read_id(given["iss"]), read_id(given.get("client_id")))
    _check_target(given["target_link_uri"], launch_url)
    address = urlsplit(check_address(platform.login_url, "The LMS’s authentication address"))
    state, nonce = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
    expires_at = timezone.now() + LOGIN_LIFETIME
    PendingLogin.objects.create(
        state=digest_token(state), nonce=nonce, platform=platform, browser=browser, expires_at=expires_at
    )
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": nonce,
        **{name: given[name] for name in ("login_hint", "lti_message_hint") if name in given},
    }
    return address._replace(query="&".join(filter(None, [address.query, urlencode(query)]))).geturl()


def _find_platform(issuer: str, client_id: str) -> Platform:
    platforms = Platform.objects.filter(issuer=issuer, is_active=True)
    found = list((platforms.filter(client_id=client_id) if client_id else platforms)[:2])
    if not found:
        client = f" and the client id “{client_id}”" if client_id else ""
        raise LaunchRefused(f"No LMS with the issuer “{issuer}”{client} is registered and switched on here.")
    if len(found) > 1:
        raise LaunchRefused(f"The login has no client id, and the issuer “{issuer}” is registered more than once.")
    return found[0]


def verify_launch(given: Mapping[str, object], *, launch_url: str) -> Launch:
    if error := read_words(given.get("error")):
        cause = read_words(f"{error} {given.get('error_description', '')}")
        raise LaunchRefused(f"The LMS refused the login: {cause}. You may have to sign in to it again.")
    token, state = given.get("id_token"), read_id(given.get("state"))
    if not (isinstance(token, str) and token and state):
        raise LaunchRefused("No LTI 1.3 launch came with this request. This address is opened by an LMS.")
    login = _spend_login(state)
    claims = _read_signed(token, login.platform)
    _check_parties(claims, login.platform)
    _check_times(claims)
    if claims.get("nonce") != login.nonce:
        raise LaunchRefused("The launch’s nonce is not that of this login.")
    launch = Launch(login.platform, claims, login.browser)
    _check_message(launch, launch_url)
    _check_deployment(launch)
    return launch


def _spend_login(state: str) -> PendingLogin:
    """Of two requests with one state, only one deletes the row."""
    same = PendingLogin.objects.filter(pk=digest_token(state), expires_at__gt=timezone.now())
    login = same.select_related("platform").first()
    if login is None or not same.delete()[0]:
        raise LaunchRefused("This launch has been used already or has expired, as after a reload or Back.")
    if not login.platform.is_active:
        raise LaunchRefused("This LMS has been switched off here.")
    return login


def _read_signed(token: str, platform: Platform) -> Claims:
    try:
        header = read_section(jws.extract_compact(token.encode(), registry=SIGNATURES).headers())
    except (JoseError, ValueError, TypeError):
        raise LaunchRefused("The launch’s token is not a signed JWT.") from None
    if header.get("alg") != "RS256":
        raise LaunchRefused(f"The launch’s algorithm is “{read_words(header.get('alg'))}”, and must be RS256.")
    if not (kid := read_id(header.get("kid"))):
        raise LaunchRefused("The launch does not name the key that signed it.")
    key = find_key(platform, kid)
    try:
        return jwt.decode(token, key, registry=SIGNATURES).claims
    except (JoseError, ValueError, TypeError):
        raise LaunchRefused("The launch’s signature is not valid.") from None


def _check_parties(claims: Claims, platform: Platform) -> None:
    if claims.get("iss") != platform.issuer:
        raise LaunchRefused("The launch’s issuer is not the LMS that began the login.")
    # An audience besides ours is one that we do not trust.
    if claims.get("aud") not in (platform.client_id, [platform.client_id]):
        raise LaunchRefused("The launch’s audience is not this site’s client id alone.")
    if claims.get("azp") not in (None, platform.client_id):
        raise LaunchRefused("The launch’s authorized party (azp) is not this site’s client id.")


def _check_times(claims: Claims) -> None:
    issued, expires = _read_time(claims.get("iat"), "issue time"), _read_time(claims.get("exp"), "expiry")
    begins, now = _read_time(claims.get("nbf", issued), "start time"), time.time()
    advice = "If this goes on, the clock of one of the two servers is wrong."
    if expires <= now - SECONDS_OF_SKEW:
        raise LaunchRefused(f"The launch has expired. {advice}")
    if max(issued, begins) > now + SECONDS_OF_SKEW:
        raise LaunchRefused(f"The launch was issued for a time in the future. {advice}")
    if issued < now - LOGIN_LIFETIME.total_seconds() - SECONDS_OF_SKEW:
        raise LaunchRefused(f"The launch was issued too long ago. {advice}")


def _read_time(value: object, what: str) -> float:
    is_number = type(value) is int or (isinstance(value, float) and math.isfinite(value))
    if not (is_number and isinstance(value, int | float)):
        raise LaunchRefused(f"The launch has no valid {what}.")
    return value


def _check_message(launch: Launch, launch_url: str) -> None:
    claims = launch.claims
    if (version := claims.get(LTI + "version")) != names.VERSION:
        raise LaunchRefused(f"The launch’s LTI version is “{read_words(version)}”, and must be {names.VERSION}.")
    if (kind := claims.get(LTI + "message_type")) not in (names.RESOURCE_LINK, names.PICKING):
        raise LaunchRefused(f"The message type “{read_words(kind)}” is not supported.")
    if not isinstance(claims.get(LTI + "roles"), list):
        raise LaunchRefused("The launch has no list of roles.")
    if not launch.is_picking or LTI + "target_link_uri" in claims:
        _check_target(claims.get(LTI + "target_link_uri"), launch_url)
    if not (launch.is_picking or launch.activity):
        raise LaunchRefused("The launch has no resource link id.")
    if not launch.context:
        raise LaunchRefused("The launch does not say which course it comes from.")


def _check_target(target: object, launch_url: str) -> None:
    """The site has one target, and never redirects to what a message names."""
    is_here = isinstance(target, str) and origin_of(target) == origin_of(launch_url)
    if not (is_here and urlsplit(str(target)).path.rstrip("/") == urlsplit(launch_url).path.rstrip("/")):
        raise LaunchRefused(f"The launch’s target is “{read_words(target)}”, and must be {launch_url}.")


def _check_deployment(launch: Launch) -> None:
    """Last, so that the administrator is shown only an id that the platform has signed."""
    if not launch.deployment:
        raise LaunchRefused("The launch has no deployment id.")
    if launch.deployment not in launch.platform.deployment_ids:
        Platform.objects.filter(pk=launch.platform.pk).update(unknown_deployment=launch.deployment)
        raise LaunchRefused(
            f"The deployment “{launch.deployment}” is not registered. EDUFORM’s administrator can add it under LMS."
        )
