"""Reading the operator's configuration. A value that makes no sense stops start-up."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured


def read_flag(name: str) -> bool:
    value = os.environ.get(name, "0")
    if value not in ("0", "1"):
        raise ImproperlyConfigured(f"{name} is {value!r}; it must be 0 or 1.")
    return value == "1"


def read_public_url() -> SplitResult | None:
    value = os.environ.get("EDUFORM_PUBLIC_URL", "").rstrip("/")
    if not value:
        return None
    url = urlsplit(value)
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
        raise ImproperlyConfigured(
            f"EDUFORM_PUBLIC_URL is {value!r}; it must look like https://forms.example.edu, with no path."
        )
    return url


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
        return key
    path = folder / "secret-key"
    if not path.exists():
        # Linking is atomic and never replaces, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
