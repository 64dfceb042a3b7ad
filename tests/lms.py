"""An LMS on this machine, which can also refuse, fail and hang.

Open edX's own platform code (lti-consumer-xblock, unchanged) begins logins, checks authentication requests, writes and
signs launches, checks deep-linking answers and client assertions, and issues and checks access tokens. What it leaves
to the rest of Open edX is written here: the pages, the gradebook, the roster's pages and dynamic registration. Those
follow Moodle where it is the strictest.
"""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from joserfc.jwk import RSAKey
from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.lti_1p3.constants import LTI_1P3_CONTEXT_ROLE_MAP
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer
from lti_consumer.lti_1p3.key_handlers import PlatformKeyHandler
from lti_consumer.utils import get_data_from_cache

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
HANG, DRIP = "hang", "drip"


@cache
def private_key(kid):
    return RSAKey.generate_key(2048).as_pem(private=True).decode()


@cache
def signer(kid):
    return PlatformKeyHandler(private_key(kid), kid)


@dataclass
class Person:
    id: str
    name: str | None = None
    email: str | None = None
    student_id: str | None = None
    role: str = "student"
    locale: str | None = None
    status: str = "Active"


@dataclass
class Activity:
    id: str
    course: str
    item: dict
    scores: list = field(default_factory=list)  # all that were taken

    @property
    def gradebook(self):
        return {score["userId"]: score for score in self.scores}


class Lms:
    """`tool` is the site's address. Without `tool_key`, a public PEM, the site's keys are fetched from it."""

    def __init__(self, address, tool, tool_key=None):
        self.address, self.tool, self.tool_key = address, tool, tool_key
        self.client_id, self.deployment, self.kids = "client-1", "deployment-1", ["first"]
        self.titles, self.people, self.members, self.activities = {}, {}, {}, {}
        self.page_size, self.next_page_at, self.registration, self.configuration = 2, address, None, {}
        # By the first word of a path: a status, HANG, DRIP, or a whole reply as (status, body, headers).
        self.faults = {}
        self.requests = []  # each one's first word and Authorization header
        self.stopping = threading.Event()

    @property
    def details(self):
        """What an administrator enters in the site."""
        return {
            "name": "School LMS",
            "issuer": self.address,
            "client_id": self.client_id,
            "deployments": self.deployment,
            "login_url": f"{self.address}/auth",
            "token_url": f"{self.address}/token",
            "keys_url": f"{self.address}/keys",
            "is_active": True,
        }

    def add_course(self, course, title, *people):
        self.titles[course], self.members[course] = title, list(people)
        self.people |= {person.id: person for person in people}

    def add_activity(self, course, item):
        activity = Activity(f"activity-{len(self.activities) + 1}", course, item)
        self.activities[activity.id] = activity
        return activity

    def count(self, word):
        return sum(each == word for each, _authorization in self.requests)

    def consumer(self, course=None):
        launch = f"{self.tool}/lti/launch/"
        keys = {"tool_key": self.tool_key} if self.tool_key else {"tool_keyset_url": f"{self.tool}/lti/jwks/"}
        consumer = LtiAdvantageConsumer(
            self.address,
            f"{self.tool}/lti/login/",
            launch,
            self.client_id,
            self.deployment,
            None,
            None,
            [launch],
            **keys,
        )
        consumer.key_handler = signer(self.kids[-1])
        consumer.enable_deep_linking(launch, f"{self.address}/picked?course={course}")
        return consumer

    def login_url(self, person, place):
        """`place` is an activity, or the id of a course in which to pick one."""
        self.people[person.id], is_picking = person, isinstance(place, str)
        data = Lti1p3LaunchData(
            user_id=person.id,
            user_role=person.role,
            config_id=self.client_id,
            resource_link_id=f"picking-{place}" if is_picking else place.id,
            context_id=place if is_picking else place.course,
            message_type="LtiDeepLinkingRequest" if is_picking else "LtiResourceLinkRequest",
        )
        return self.consumer().prepare_preflight_url(data)

    def page_url(self, person, place):
        """Of a page with the tool in a frame."""
        return self.frame_url(self.login_url(person, place))

    def frame_url(self, inner):
        return f"{self.address}/page?{urlencode({'frame': inner})}"

    def registration_url(self, link):
        given = {"openid_configuration": f"{self.address}/configuration", "registration_token": "let-in"}
        return f"{link}?{urlencode(given)}"

    def authenticate(self, query):
        """The fields of the launch, made by the steps of Open edX's own view."""
        data = get_data_from_cache(query["lti_message_hint"])
        person, course, consumer = self.people[query["login_hint"]], data.context_id, self.consumer(data.context_id)
        consumer.set_user_data(person.id, person.role, full_name=person.name, email_address=person.email)
        consumer.set_resource_link_claim(data.resource_link_id)
        consumer.set_context_claim(course, context_title=self.titles[course])
        consumer.enable_nrps(f"{self.address}/members/{course}")
        if activity := self.activities.get(data.resource_link_id):
            consumer.set_dl_content_launch_parameters(activity.item.get("url"), activity.item.get("custom"))
            column = f"{self.address}/columns/{activity.id}?type_id=1" if "lineItem" in activity.item else None
            consumer.enable_ags(f"{self.address}/columns", column)
        consumer.set_extra_claim({LTI + "lis": {"person_sourcedid": person.student_id}, "locale": person.locale})
        return consumer.generate_launch_request(query)

    def take_pick(self, course, token):
        items = self.consumer(course).check_and_decode_deep_linking_token(token)
        claims = read_claims(token)
        assert (claims["iss"], claims["aud"]) == (self.client_id, self.address)
        assert (claims[LTI + "deployment_id"], claims[LTI + "version"]) == (self.deployment, "1.3.0")
        return [self.add_activity(course, item) for item in items]

    def serve_page(self, request):
        listen = "addEventListener('message', event => { document.title = event.data.subject })"
        frame = f'<iframe name="tool" title="Tool" src="{escape(request.query["frame"])}"></iframe>'
        style = "<style>body { margin: 0 } iframe { display: block; border: 0; width: 100%; height: 100vh }</style>"
        return 200, f"<!doctype html><title>Course</title>{style}<script>{listen}</script>{frame}"

    def serve_auth(self, request):
        fields = self.authenticate(request.query).items()
        inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields)
        form = f'<form method="post" action="{escape(request.query["redirect_uri"])}">{inputs}</form>'
        return 200, f"{form}<script>document.forms[0].submit()</script>"

    def serve_picked(self, request):
        added = self.take_pick(request.query["course"], dict(parse_qsl(request.body))["JWT"])
        return 200, f"<h1>Activities added: {len(added)}</h1>"

    def serve_keys(self, request):
        return 200, {"keys": [key for kid in self.kids for key in signer(kid).get_public_jwk()["keys"]]}

    def serve_token(self, request):
        form = dict(parse_qsl(request.body))
        claims = read_claims(form["client_assertion"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == (
            self.client_id,
            self.client_id,
            f"{self.address}/token",
        )
        return 200, self.consumer().access_token(form)

    def _allows(self, request, scope):
        return self.consumer().check_token(request.headers["Authorization"].removeprefix("Bearer "), [scope])

    def serve_columns(self, request):
        assert (request.words[2:], request.query) == (["scores"], {"type_id": "1"})
        assert request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        if not self._allows(request, SCORE):
            return 403, {"error": "scope"}
        activity, score = self.activities[request.words[1]], json.loads(request.body)
        if (earlier := activity.gradebook.get(score["userId"])) and _seconds(earlier) >= _seconds(score):
            return 409, {"error": "Refusing a score with an earlier timestamp"}
        activity.scores.append(score)
        return 200, {}

    def serve_members(self, request):
        assert request.headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        if not self._allows(request, MEMBERS):
            return 403, {"error": "scope"}
        course, start = request.words[1], int(request.query.get("from", 0))
        end = start + self.page_size
        members = [_as_member(person) for person in self.members[course][start:end]]
        more = {"Link": f'<{self.next_page_at}/members/{course}?from={end}>; rel="next"'}
        return 200, {"context": {"id": course}, "members": members}, more if self.members[course][end:] else {}

    def serve_configuration(self, request):
        endpoints = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        addresses = {name: f"{self.address}/{word}" for name, word in endpoints.items()}
        own = {"issuer": self.address, "registration_endpoint": f"{self.address}/register"}
        return 200, addresses | own | {"scopes_supported": ["openid", SCORE, MEMBERS]} | self.configuration

    def serve_register(self, request):
        if request.headers["Authorization"] != "Bearer let-in":
            return 401, {"error": "invalid token"}
        asked = self.registration = json.loads(request.body)
        return 200, asked | {"client_id": self.client_id, TOOL: asked[TOOL] | {"deployment_id": self.deployment}}


def read_claims(token):
    return jwt.decode(token, options={"verify_signature": False})


def _seconds(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


def _as_member(person):
    details = {"name": person.name, "email": person.email, "lis_person_sourcedid": person.student_id}
    known = {"user_id": person.id, "status": person.status, "roles": LTI_1P3_CONTEXT_ROLE_MAP[person.role]}
    return known | {name: value for name, value in details.items() if value}


class LmsRequest(BaseHTTPRequestHandler):
    def answer(self):
        lms, address = self.server.lms, urlsplit(self.path)
        self.words, self.query = address.path.strip("/").split("/"), dict(parse_qsl(address.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        lms.requests.append((self.words[0], self.headers.get("Authorization")))
        fault = lms.faults.get(self.words[0])
        with suppress(ConnectionError):
            if fault == HANG:
                lms.stopping.wait()
            elif fault == DRIP:
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not lms.stopping.wait(0.05):
                    self.wfile.write(b".")
            else:
                self.reply(*(fault, {"error": "simulated"}) if isinstance(fault, int) else fault or self.serve(lms))

    do_GET = do_POST = answer

    def serve(self, lms):
        try:
            return getattr(lms, f"serve_{self.words[0]}")(self)
        except Exception as error:
            return 400, {"error": repr(error)}

    def reply(self, status, body, headers=None):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html; charset=utf-8" if isinstance(body, str) else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def running_lms(tool, tool_key=None):
    """At localhost, which to a browser is another site than 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), LmsRequest) as server:
        server.lms = Lms(f"http://localhost:{server.server_port}", tool, tool_key)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.lms
        finally:
            server.lms.stopping.set()
            server.shutdown()
