"""A round's link, its QR code, and whether students' phones can reach it."""

import io
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString

from ..models import Group, Round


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

    @property
    def qr_original(self) -> SafeString:
        """For a page that shows it many times, by `<use href="#qr">`."""
        code = segno.make_qr(self.address, error="m")
        return SafeString(code.svg_inline(omitsize=True, light="#fff", svgid="qr", svgclass=None, lineclass=None))

    @property
    def qr_file(self) -> bytes:
        segno.make_qr(self.address, error="m").save(file := io.BytesIO(), kind="svg", scale=8, light="#fff")
        return file.getvalue()


def student_link(request: HttpRequest, round_: Round, group: Group | None = None) -> Link:
    path = round_.group_path(group) if group else round_.student_path
    return Link(settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path))
