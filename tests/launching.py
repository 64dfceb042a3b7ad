"""What people do in an LMS's frame, with script off and no cookie."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from django.test import Client

from eduform.lti import working
from tests.lms import Person, read_claims, signer
from tests.student import Page, Student

TEACHER = Person("t1", "Tess Teacher", "tess@school.example", role="staff")
ADA = Person("s1", "Ada Example", "ada@school.example", "1001")
BO = Person("s2", "Bo Sample", "bo@school.example", "1002")
GONE = object()


def authenticate(lms, person, place):
    """The fields that the LMS has the browser post."""
    response = Client().get(lms.login_url(person, place))
    assert (response.status_code, dict(response.cookies)) == (303, {}), response.text
    return lms.authenticate(dict(parse_qsl(urlsplit(response["Location"]).query)))


def alter(lms, fields, changes):
    claims = {name: value for name, value in (read_claims(fields["id_token"]) | changes).items() if value is not GONE}
    return fields | {"id_token": signer(lms.kids[-1]).encode_and_sign(claims)}


class Visitor(Student):
    def __init__(self, lms, person, place, changes=None):
        super().__init__()
        fields = authenticate(lms, person, place)
        self.post("/lti/launch/", alter(lms, fields, changes) if changes else fields)
        assert not self.client.cookies

    def press(self, **fields):
        kept = {
            name: value for name, value in self.page.fields.items() if name not in ("round", "code") or "add" in fields
        }
        return self.post("/lti/frame/", kept | fields)

    def start(self):
        return self.post(self.page.address, {"nonce": self.page.fields["nonce"]})

    @property
    def connecting_address(self):
        return unescape(re.search(r'href="(/lti/connect/[^"]+)"', self.page.html)[1])

    def connect(self, account):
        return self.press(code=get_code(account, self.connecting_address))

    @property
    def groups(self):
        return {
            unescape(name): value for value, name in re.findall(r'<option value="(\w+)"[^>]*>([^<]*)', self.page.html)
        }

    @property
    def rounds(self):
        return [int(pk) for pk in re.findall(r'name="round" value="(\d+)"', self.page.html)]


def get_code(account, address):
    return re.search(r'id="connection-code">([^<]+)', account.post(address).text)[1]


def open_picker(lms, account, course="bio", teacher=TEACHER):
    visitor = Visitor(lms, teacher, course)
    if "Connect your EDUFORM account" in visitor.page.text:
        visitor.connect(account)
    return visitor


def pick(lms, account, round_, course="bio", teacher=TEACHER, **terms):
    """The new activity. What is not given is left as the picker offers it."""
    visitor = open_picker(lms, account, course, teacher)
    page = visitor.press(round=round_.pk)
    offered = re.search(r'<option value="(\w+)" selected', page.html)
    page = visitor.press(add="", **{"group": offered[1] if offered else ""} | terms)
    assert "JWT" in page.fields, page.text
    [activity] = lms.take_pick(course, page.fields["JWT"])
    return activity


def answer(lms, person, activity, choose="2"):
    visitor = Visitor(lms, person, activity)
    visitor.start()
    return visitor.finish(choose)


def work():
    """One look of the worker's, in this thread."""
    for platform_id in working.find_work():
        working.work_for(platform_id)


def fetch(owner, round_):
    address = f"/rounds/{round_.pk}/lms/"
    owner.post(address, {"roster": round_.course_links.latest("pk").pk})
    work()
    return Page(owner.get(address), address).text
