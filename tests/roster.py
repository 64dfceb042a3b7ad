"""A teacher's work on a roster, through the pages."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from questionnaires.models import Round
from tests.student import Page


class FormPage(Page):
    """Its `form` has what a browser would send, from menus and repeated fields too."""

    def __init__(self, response, address):
        self.form, self._menu = {}, None
        super().__init__(response, address)
        self.form = {name: value for name, value in self.fields.items() if name != "file"} | self.form

    def handle_starttag(self, tag, attributes):
        super().handle_starttag(tag, attributes)
        given = dict(attributes)
        if tag == "select":
            self._menu = given["name"]
        elif tag == "option" and ("selected" in given or self._menu not in self.form):
            self.form[self._menu] = given["value"]
        elif tag == "input" and (
            given.get("type") == "hidden" or (given.get("type") == "checkbox" and "checked" in given)
        ):
            self.form.setdefault(given["name"], []).append(
                given.get("value", "" if given["type"] == "hidden" else "on")
            )


class Registrar:
    def __init__(self, client, questionnaire):
        self.client, self.questionnaire = client, questionnaire

    def get(self, name, *arguments, **query):
        address = reverse(name, args=arguments or [self.questionnaire.pk])
        return FormPage(self.client.get(address, query), address)

    def send(self, page, **changes):
        """A field that is given as None is unticked."""
        data = {name: value for name, value in (page.form | changes).items() if value is not None}
        return FormPage(self.client.post(page.address, data, follow=True), page.address)

    def preview(self, source, **fields):
        given = {"file": SimpleUploadedFile("list", source)} if isinstance(source, bytes) else {"text": source}
        return self.send(self.get("import_roster"), **given, **fields)

    def load(self, source, **choices):
        preview = self.preview(source)
        return self.send(self.send(preview, **choices) if choices else preview, save="")

    def open_round(self, access, **settings):
        page = self.send(self.get("add_round"), **{"name": "Autumn", "named": "True", "access": access} | settings)
        assert "There is a problem" not in page.text, page.text
        return Round.objects.latest("pk")

    def correct(self, known_as, **changes):
        return self.send(self.get("correct_participant", self.person(known_as).pk), **changes)

    def person(self, name):
        return self.questionnaire.participants.get(name=name)

    def group(self, name):
        return self.questionnaire.groups.get(name=name)

    @property
    def people(self):
        rows = self.questionnaire.participants.on_roster().order_by("pk")
        fields = ("name", "student_id", "email", "group__name", "language")
        return [" | ".join(filter(None, row)) for row in rows.values_list(*fields)]


def seated(round_):
    return dict(round_.seats.values_list("participant__name", "group__name"))
