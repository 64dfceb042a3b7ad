"""Every request that the site makes to an LMS."""

import json
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings

from questionnaires.errors import InputError

from .claims import LONGEST_ADDRESS, Claims, read_id, read_words

SECONDS_TO_ANSWER = 15.0
MOST_BYTES = 2**20
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TOO_BUSY = (429, 502, 503, 504)


class PlatformFailure(InputError):
    """The LMS did not do what was asked."""


class PlatformOutage(PlatformFailure):
    """Nor would it do anything else just now."""


@dataclass(frozen=True)
class PlatformReply:
    content: bytes
    next_page: str

    def read(self) -> Claims:
        try:
            found = json.loads(self.content)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise PlatformFailure("The LMS answered with something other than a JSON object.")
        return found


def origin_of(address: str) -> tuple[str, str, int] | None:
    """None for what is no plain web address. Parsers disagree about those with a user name or a backslash."""
    try:
        parts = urlsplit(address)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        return None
    is_plain = read_id(address, LONGEST_ADDRESS) and not set(parts.netloc) & set("@\\ ")
    return (parts.scheme, parts.hostname, port) if is_plain and parts.hostname else None


def is_allowed(address: str) -> bool:
    if (origin := origin_of(address)) is None:
        return False
    scheme, host, _port = origin
    is_local_trial = scheme == "http" and host in LOOPBACK and not settings.PUBLIC_URL.startswith("https:")
    return scheme == "https" or is_local_trial


def check_address(value: object, what: str) -> str:
    if not (isinstance(value, str) and is_allowed(value)):
        raise PlatformFailure(f"{what} must be an https address, and is “{read_words(value)}”.")
    return value


def ask(
    method: str, address: str, *, token: str = "", seconds: float = 0, most_bytes: int = MOST_BYTES, **options: Any
) -> PlatformReply:
    """A timeout of `requests` starts again with every byte, so a thread makes the request and this one keeps time."""
    check_address(address, "The address in the LMS")
    if not (token.isascii() and token.isprintable()):
        raise PlatformFailure("The LMS gave a token that cannot be sent in a header.")
    seconds, outcome = seconds or SECONDS_TO_ANSWER, Future[PlatformReply]()

    def make_request() -> None:
        try:
            outcome.set_result(_exchange(method, address, token, seconds, most_bytes, options))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=make_request, daemon=True).start()
    host = urlsplit(address).hostname
    try:
        return outcome.result(seconds)
    except (TimeoutError, requests.Timeout):
        raise PlatformOutage(f"{host} did not answer within {seconds:g} seconds.") from None
    except requests.exceptions.SSLError:
        raise PlatformOutage(f"The TLS certificate of {host} could not be verified.") from None
    except PlatformFailure:
        raise
    except (requests.RequestException, ValueError):
        raise PlatformOutage(f"{host} could not be reached.") from None


def _exchange(
    method: str, address: str, token: str, seconds: float, most_bytes: int, options: dict[str, Any]
) -> PlatformReply:
    def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given even without a token, so that `requests` adds nothing from a .netrc file."""
        if token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request

    deadline, content = time.monotonic() + seconds, bytearray()
    with requests.request(
        method, address, auth=authorise, timeout=seconds, allow_redirects=False, stream=True, **options
    ) as response:
        for piece in response.iter_content(4096):
            content += piece
            if len(content) > most_bytes:
                raise PlatformFailure(f"The LMS answered with more than {most_bytes // 2**20} MB.")
            if time.monotonic() > deadline:
                raise TimeoutError
    if not 200 <= response.status_code < 300:
        kind = PlatformOutage if response.status_code in TOO_BUSY else PlatformFailure
        raise kind(_describe_refusal(response, bytes(content)))
    return PlatformReply(bytes(content), response.links.get("next", {}).get("url", ""))


def _describe_refusal(response: requests.Response, content: bytes) -> str:
    """Canvas gives its reason in the body, and Moodle in the status line."""
    if response.is_redirect:
        return f"The LMS answered {response.status_code} with a redirect, which is not followed."
    is_page = "html" in response.headers.get("Content-Type", "")
    body = "" if is_page else read_words(content[:2000].decode(errors="replace"))
    return f"The LMS answered {response.status_code} {read_words(response.reason)}" + (f": {body}" if body else ".")
