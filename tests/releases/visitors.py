"""Teachers and students of a real server, who know only its addresses and what its pages show."""

import csv
import io
import re
from dataclasses import dataclass
from email.message import Message
from html import unescape
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPRedirectHandler, ProxyHandler, build_opener

from tests.student import Page, Student

PASSWORD = "a dummy password"
SECRET_KEY = "a-dummy-key-for-a-site-of-simulated-data-and-nothing-else"


@dataclass(frozen=True)
class Response:
    status_code: int
    headers: Message
    content: bytes

    def __getitem__(self, name):
        return self.headers[name]


class NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments):
        return None


class Browser:
    """As much of Django's test client as a `Student` needs, over HTTP."""

    def __init__(self, site_address):
        self.site_address = site_address
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor, NoRedirects)

    def get(self, address):
        return self._open(address, None)

    def post(self, address, data):
        return self._open(address, urlencode(data).encode())

    def _open(self, address, body):
        try:
            response = self.opener.open(self.site_address + address, body, timeout=60)
        except HTTPError as error:
            response = error
        with response:
            return Response(response.status, response.headers, response.read())


def sign_in(client, username):
    form = read_page(client, "/sign-in/").fields
    response = client.post("/sign-in/", form | {"username": username, "password": PASSWORD})
    assert response.status_code == 302, f"{username} could not sign in"
    return client


def read_page(client, address):
    page = Page(client.get(address), address)
    assert page.status == 200, f"{address} answered {page.status}"
    return page


def read_table(client, address):
    response = client.get(address)
    assert response.status_code == 200, f"{address} answered {response.status_code}"
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def find_links(page, *beginnings):
    """Each link's words, by its address."""
    links = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', page.html, re.DOTALL)
    return {unescape(address): strip_tags(words) for address, words in links if address.startswith(beginnings)}


def strip_tags(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def find_student_path(client, round_address):
    return re.search(r"/r/\w+/", read_page(client, round_address).html)[0]


def read_student_pages(client, round_address):
    """The teacher's page of each student in a named round, by name."""
    address = f"{round_address}students/"
    links = find_links(read_page(client, address), address)
    return {name: read_page(client, link) for link, name in links.items() if link != address}


def submit(client, address, data):
    """Send a teacher's form with the hidden fields that its page has. Returns where it leads."""
    response = client.post(address, read_page(client, address).fields | data)
    assert response.status_code == 302, Page(response, address).text
    return response["Location"]


def open_round(client, questionnaire_address, name, **settings):
    usual = {"name": name, "named": "True", "access": "link", "show_profile": "during", "full_form_percent": 0}
    return submit(client, f"{questionnaire_address}rounds/new/", usual | settings)


def enter(client, student_path, **entry):
    student = Student(client=client)
    student.post(student_path, {"nonce": student.get(student_path).fields["nonce"]} | entry)
    return student


def resume(client, resume_address):
    student = Student(client=client)
    student.get(resume_address)
    return student


def finish(student, answers):
    """Stop as soon as it is offered. Returns the questions on each page from the pending one; an offer has none."""
    pages = []
    while student.page.actions:
        assert student.page.status == 200, student.page.text
        assert len(pages) < 100, "The attempt does not end."
        pages.append(student.page.questions)
        student.send("leave" if student.page.is_offer else "next", answers.get)
    return pages
