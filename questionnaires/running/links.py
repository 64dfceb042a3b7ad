"""A round's link, its QR code, and whether students' phones can reach it."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString

from ..models import Round


@dataclass(frozen=True)
class Link:
    address: str

    @property
    def short(self) -> str:
        return self.address.removeprefix("https://").removeprefix("http://").rstrip("/")

    @property
    def port(self) -> int:
        return urlsplit(self.address).port or 8000

    @property
    def reach(self) -> str:
        """Who can open it: this "machine", this "network", or "anyone"."""
        host = urlsplit(self.address).hostname or ""
        try:
            number = ip_address(host)
        except ValueError:
            if host == "localhost" or host.endswith(".localhost"):
                return "machine"
            return "network" if "." not in host or host.endswith(".local") else "anyone"
        return "machine" if number.is_loopback or number.is_unspecified else "anyone" if number.is_global else "network"

    @property
    def qr_code(self) -> SafeString:
        code = segno.make_qr(self.address, error="m")
        return SafeString(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))


def student_link(request: HttpRequest, round_: Round) -> Link:
    if settings.PUBLIC_URL:
        return Link(settings.PUBLIC_URL + round_.student_path)
    return Link(request.build_absolute_uri(round_.student_path))
