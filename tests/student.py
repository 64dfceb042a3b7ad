"""A student with script off and cookies blocked, who knows only what the pages show."""

import csv
import io
from html.parser import HTMLParser

from django.test import Client


class Page(HTMLParser):
    def __init__(self, response, address):
        super().__init__()
        self.response, self.status, self.address = response, response.status_code, address
        self.html = response.content.decode()
        self.fields, self.options, self.actions, self.words = {}, {}, [], []
        self.target, self._textarea, self.names = address, None, []
        self.feed(self.html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value = attributes.get("name"), attributes.get("value", "")
        self.names += [name] if name and tag in ("input", "textarea") else []
        if tag == "form":
            self.target = attributes.get("action", self.address)
        elif tag == "button" and name:
            self.actions.append(value)
        elif tag == "textarea":
            self._textarea, self.fields[name] = name, ""
        elif tag == "input":
            if attributes.get("type") in ("radio", "checkbox"):
                self.options.setdefault(name, []).append(value)
            if "checked" in attributes and attributes["type"] == "checkbox" and name in self.fields:
                self.fields[name] = [*(self.fields[name] or []), value]
            elif attributes.get("type") not in ("radio", "checkbox") or "checked" in attributes:
                self.fields[name] = value

    def handle_endtag(self, tag):
        self._textarea = None

    def handle_data(self, data):
        self.words.append(data)
        if self._textarea:
            self.fields[self._textarea] += data

    @property
    def questions(self):
        return [name.removeprefix("q-") for name in self.fields_in_order if name.startswith("q-")]

    @property
    def fields_in_order(self):
        return dict.fromkeys(self.names)

    @property
    def chosen(self):
        return {name.removeprefix("q-"): value for name, value in self.fields.items() if name.startswith("q-")}

    @property
    def is_offer(self):
        return 'class="card offer"' in self.html


class Student:
    def __init__(self, round_=None, client=None, by=None, **entry):
        """`by` is the link that they come by, if it is not the round's own."""
        self.client = client or Client(enforce_csrf_checks=True)
        self.given = {}
        if round_:
            self.welcome = self.get(by or round_.student_path)
            self.entry = {"nonce": self.welcome.fields["nonce"], "name": "Ada Example"} | entry
            self.attempt_address = self.post(by or round_.student_path, self.entry).address.removesuffix("1/1/")

    def get(self, address):
        return self._arrive(self.client.get(address), address)

    def post(self, address, data):
        return self._arrive(self.client.post(address, data), address)

    def _arrive(self, response, address):
        if response.status_code in (302, 303):
            return self.get(response.headers["Location"])
        self.page = Page(response, address)
        return self.page

    def form(self, action="next", choose=None, comments=None, others=None):
        """`choose` is one option for the whole page, or a dict or function by question."""
        if isinstance(choose, str):
            choose = dict.fromkeys(self.page.questions, choose)
        elif callable(choose):
            choose = {code: choose(code) for code in self.page.questions}
        self.given |= choose or {}
        data = self.page.fields | {f"q-{code}": value for code, value in (choose or {}).items()}
        data |= {f"comment-{code}": text for code, text in (comments or {}).items()}
        data |= {f"other-{code}": text for code, text in (others or {}).items()}
        return self.page.target, data | {"action": action}

    def send(self, action="next", choose=None, comments=None, others=None):
        return self.post(*self.form(action, choose, comments, others))

    def answer_until_offer(self, choose):
        while self.page.questions:
            self.send(choose=choose)
        return self.page

    def finish(self, choose, go_on=False):
        while self.page.actions:
            self.send("leave" if self.page.is_offer and not go_on else "next", choose)
        return self.page


def answer_all(round_, rows):
    """Rows of positions for the questions q0, q1 and so on. Each student is named after their row."""
    for number, row in enumerate(rows):
        Student(round_, name=f"Row {number}").finish(lambda code, row=row: str(row[int(code[1:])] + 1))


def download(client, round_, table):
    response = client.get(f"/rounds/{round_.pk}/{table}.csv")
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"), newline="")))
