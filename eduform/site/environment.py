"""Reading the operator's configuration. A value that makes no sense stops start-up."""

import csv
import difflib
import ipaddress
import os
import re
import secrets
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from eduform.accounts.oidc.configuration import IdentityProvider, JoiningRule

WEB_PORTS = {"http": 80, "https": 443}
MAIL_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
OIDC_NEEDED = [f"EDUFORM_OIDC_{name}" for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "NAME")]
OIDC_OPTIONAL = [f"EDUFORM_OIDC_{name}" for name in ("SCOPES", "JOIN_DOMAINS", "JOIN_CLAIM", "JOIN_VALUES")]


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str


def read_flag(name: str) -> bool:
    value = os.environ.get(name) or "0"
    if value not in ("0", "1"):
        raise ImproperlyConfigured(f"{name} is {value!r}; it must be 0 or 1.")
    return value == "1"


def read_count(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not (value.isdecimal() and int(value)):
        raise ImproperlyConfigured(f"{name} is {value!r}; it must be a whole number from 1.")
    return int(value)


def read_public_url() -> SplitResult | None:
    """As a browser spells it, since that is what the Host and Origin headers are compared with."""
    value = os.environ.get("EDUFORM_PUBLIC_URL", "").rstrip("/")
    if not value:
        return None
    with suppress(ValueError):
        url = urlsplit(value)
        extras = url.path or url.query or url.fragment or "@" in url.netloc
        if url.scheme in WEB_PORTS and url.hostname and url.port != 0 and not extras:
            port = "" if url.port in (None, WEB_PORTS[url.scheme]) else f":{url.port}"
            return url._replace(netloc=spell_host(url.hostname) + port)
    raise ImproperlyConfigured(
        f"EDUFORM_PUBLIC_URL is {value!r}; it must look like https://forms.example.edu, with no path."
    )


def spell_host(host: str) -> str:
    if ":" in host:
        spelt = f"[{ipaddress.IPv6Address(host).compressed}]"
    else:
        # The "idna" codec follows an older standard than browsers do, and turns "ß" into "ss".
        labels = unicodedata.normalize("NFKC", host).lower().removesuffix(".").split(".")
        spelt = ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
    if not re.fullmatch(r"[a-z0-9.-]+|\[[a-f0-9:.]+\]", spelt):
        raise ValueError(f"{host!r} is not a host name.")
    return spelt


def read_hsts_reach() -> tuple[bool, bool]:
    """Whether HSTS covers subdomains, and whether browsers may preload it."""
    subdomains, preload = read_flag("EDUFORM_HSTS_SUBDOMAINS"), read_flag("EDUFORM_HSTS_PRELOAD")
    if preload and not subdomains:
        raise ImproperlyConfigured("EDUFORM_HSTS_PRELOAD needs EDUFORM_HSTS_SUBDOMAINS=1 too: browsers require it.")
    return subdomains, preload


def read_mail_server() -> MailServer | None:
    value = os.environ.get("EDUFORM_EMAIL_URL")
    if not value:
        return None
    url = _split_mail_url(value)
    if not read_public_url():
        raise ImproperlyConfigured("EDUFORM_EMAIL_URL needs EDUFORM_PUBLIC_URL too: mailed links are built on it.")
    username, password = unquote(url.username or ""), unquote(url.password or "")
    if bool(username) != bool(password):
        raise ImproperlyConfigured("EDUFORM_EMAIL_URL must have both a user and a password, or neither.")
    if password and url.scheme == "smtp":
        raise ImproperlyConfigured(
            "EDUFORM_EMAIL_URL would send its password unencrypted; it must begin with smtp+starttls:// or smtps://."
        )
    port = url.port or MAIL_PORTS[url.scheme]
    return MailServer(url.scheme, url.hostname or "", port, username, password, _read_mail_sender())


def _split_mail_url(value: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(value)
        extras = url.path.strip("/") or url.query or url.fragment
        if url.scheme in MAIL_PORTS and url.hostname and url.port != 0 and not extras:
            return url
    # The value is not repeated, because it may hold a password.
    raise ImproperlyConfigured(
        "EDUFORM_EMAIL_URL must look like smtp+starttls://user:password@mail.example.edu:587 (or smtps://, or "
        "smtp://), with any punctuation in the user and password percent-encoded."
    )


def _read_mail_sender() -> str:
    value = os.environ.get("EDUFORM_EMAIL_FROM", "")
    if not value.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1]):
        raise ImproperlyConfigured(f"EDUFORM_EMAIL_FROM is {value!r}; it must look like eduform@example.edu.")
    return value


def read_identity_provider() -> IdentityProvider | None:
    """The provider is not asked, so that the site starts while it is down."""
    _refuse_misspelt_oidc_names()
    given = [name for name in (*OIDC_NEEDED, *OIDC_OPTIONAL) if _read_line(name)]
    if not given:
        return None
    if missing := [name for name in OIDC_NEEDED if name not in given]:
        raise ImproperlyConfigured(f"{given[0]} is set, so signing in with a provider also needs {', '.join(missing)}.")
    return IdentityProvider(
        name=_read_line("EDUFORM_OIDC_NAME"),
        issuer=_read_issuer(),
        client_id=_read_line("EDUFORM_OIDC_CLIENT_ID"),
        client_secret=_read_line("EDUFORM_OIDC_CLIENT_SECRET"),
        extra_scopes=_read_words("EDUFORM_OIDC_SCOPES"),
        rule=_read_joining_rule(),
    )


def _refuse_misspelt_oidc_names() -> None:
    """Half of a rule that went unread would let in more people than were meant."""
    known = [name.removeprefix("EDUFORM_") for name in (*OIDC_NEEDED, *OIDC_OPTIONAL)]
    for name, value in os.environ.items():
        rest = name.upper().removeprefix("EDUFORM_")
        if not value or not name.upper().startswith("EDUFORM_") or name in (*OIDC_NEEDED, *OIDC_OPTIONAL):
            continue
        if nearest := difflib.get_close_matches(rest, known, 1, cutoff=0 if rest.startswith("OIDC") else 0.8):
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean EDUFORM_{nearest[0]}?")


def _read_line(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value.isprintable():
        raise ImproperlyConfigured(f"{name} must be one line of printable text.")
    return value


def _read_words(name: str) -> tuple[str, ...]:
    return tuple(_read_line(name).replace(",", " ").split())


def _read_issuer() -> str:
    value = _read_line("EDUFORM_OIDC_ISSUER")
    with suppress(ValueError):
        url = urlsplit(value)
        is_safe = url.scheme == "https" or (url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1"))
        extras = url.query or url.fragment or "@" in url.netloc or " " in value or "/.well-known" in url.path
        if is_safe and spell_host(url.hostname or "") and url.port != 0 and not extras:
            return value
    raise ImproperlyConfigured(
        "EDUFORM_OIDC_ISSUER must look like https://login.example.edu/realms/staff, without "
        "/.well-known/openid-configuration. Only localhost may have http://."
    )


def _read_joining_rule() -> JoiningRule:
    claim = _read_line("EDUFORM_OIDC_JOIN_CLAIM")
    # As CSV, since a directory's group names have commas in them.
    listed = next(csv.reader([_read_line("EDUFORM_OIDC_JOIN_VALUES")], skipinitialspace=True))
    values = frozenset(each.strip() for each in listed) - {""}
    if bool(claim) != bool(values):
        raise ImproperlyConfigured(
            "EDUFORM_OIDC_JOIN_CLAIM and EDUFORM_OIDC_JOIN_VALUES need each other: a claim's name, such as groups, "
            "and the values that let someone join, such as teachers,staff."
        )
    return JoiningRule(frozenset(map(_spell_domain, _read_words("EDUFORM_OIDC_JOIN_DOMAINS"))), claim, values)


def _spell_domain(domain: str) -> str:
    with suppress(ValueError):
        if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", spelt := spell_host(domain)):
            return spelt
    raise ImproperlyConfigured(
        f"EDUFORM_OIDC_JOIN_DOMAINS has {domain!r}; it must look like staff.example.edu,example.org, with no @ or *."
    )


def make_data_dir() -> Path:
    folder = Path(os.environ.get("EDUFORM_DATA_DIR") or "~/.local/share/eduform").expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {folder} as EDUFORM_DATA_DIR: {error.strerror}.") from error
    return folder


def read_secret_key(folder: Path) -> str:
    """The configured key, or one that is generated on first use."""
    if key := os.environ.get("EDUFORM_SECRET_KEY"):
        if len(key) < 50:
            raise ImproperlyConfigured("EDUFORM_SECRET_KEY must have at least 50 random characters.")
        return key
    path = folder / "secret-key"
    if not path.exists():
        # Linking is atomic and never replaces, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text("utf-8").strip()
