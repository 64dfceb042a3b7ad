"""Opens every teacher's URL of the site: those that pages link to, and those that can be typed."""

import html
import io
import re
import zipfile
from collections import deque
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from urllib.parse import parse_qs, urljoin, urlsplit

from django.db import transaction
from django.urls import Resolver404, URLResolver, get_resolver, resolve

LINK = re.compile(r'(?:href|hx-get|formaction)="([^"]*)"')
FORM = re.compile(r"<form([^>]*)>(.*?)</form>", re.DOTALL)
PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
# These differ from one look to the next, or only repeat what was sent.
PASSING = re.compile(r'name="(csrfmiddlewaretoken|nonce|carried|attempt)" value="[^"]*"')
LEFT_OUT = ("/admin/", "/manual/", "/static/")


@dataclass(frozen=True)
class Reply:
    status: int
    text: str  # with the file's name, and where it leads


def read_reply(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            content = b"".join(file.read(name) for name in file.namelist() if name.startswith("xl/"))
    headers = [response.get(name, "") for name in ("Content-Disposition", "Location")]
    return Reply(response.status_code, PASSING.sub("", "\n".join([*headers, content.decode(errors="replace")])))


def send(client, address, data=None):
    """It leaves nothing behind, not even a message or a signing out."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        reply = read_reply(client.get(address) if data is None else client.post(address, data))
        transaction.set_rollback(True)
    client.cookies = cookies
    return reply


def _routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif getattr(pattern.callback, "login_required", True):
            yield prefix + str(pattern.pattern)


def type_addresses(ids, words):
    """Every route, filled in every way. `ids` are by the piece of the path that comes before a number, and `words`
    by the parameter's name. Both have what to try elsewhere under None."""
    for route in _routes(get_resolver().url_patterns):
        if not route.startswith(LEFT_OUT):
            yield from _fill(route, ids, words)


def _fill(route, ids, words):
    if not (found := PARAMETER.search(route)):
        yield route
        return
    before, after = route[: found.start()], route[found.end() :]
    known, key = (ids, before.split("/")[-2]) if found[1] == "int" else (words, found[2])
    for value in known.get(key, known[None]):
        yield from _fill(f"{before}{value}{after}", ids, words)


def follow_links(client):
    """From the home page, by links and by forms' choices. Addresses that differ only in their sorting, their student
    and the like are opened once."""
    replies, shapes, waiting = {}, set(), deque(["/"])
    while waiting:
        address = waiting.popleft()
        if (shape := _shape(address)) is None or shape in shapes:
            continue
        shapes.add(shape)
        replies[address] = reply = send(client, address)
        waiting.extend(urljoin(address, html.unescape(link)).split("#")[0] for link in find_links(reply.text))
    return replies


def find_links(text):
    yield from LINK.findall(text)
    for attributes, form in FORM.findall(text):
        if 'method="post"' not in attributes:
            kept = "".join(f"&group={pk}" for pk in re.findall(r'type="hidden" name="group" value="(\d+)"', form))
            for name, options in re.findall(r'<select[^>]* name="(by|group)"(.*?)</select>', form, re.DOTALL):
                yield from (f"?{name}={value}{kept}" for value in re.findall(r'value="([^"]+)"', options))


def _shape(address):
    parts = urlsplit(address)
    if parts.netloc or parts.path.startswith(LEFT_OUT) or parts.path.endswith((".sav", ".xlsx")):
        return None
    try:
        match = resolve(parts.path)
    except Resolver404:
        return address
    if not getattr(match.func, "login_required", True):
        return None
    query = parse_qs(parts.query)
    return match.route, *map(match.kwargs.get, ("kind", "pk", "table")), str([query.get("by"), query.get("group")])


def with_queries(addresses, queries):
    return [f"{address}?{query}" for address, query in product(addresses, queries)]
