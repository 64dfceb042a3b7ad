"""A teacher who translates, through the pages."""

import csv
import io
import re
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile

from tests import factories
from tests.teacher import Teacher


def originals(page):
    """Each row's number on the page, by its original."""
    return {unescape(text): n for n, text in re.findall(r'for="text-(\d+)"[^>]*>(.*?)</label>', page.html, re.DOTALL)}


class Translator(Teacher):
    def add(self, *languages):
        for language in languages:
            page = self.post(f"{self.home}languages/", {"add": language})
        return page

    def open(self, language, query=""):
        return self.get(f"{self.home}languages/{language}/{query}")

    def type_in(self, page, words, checked=()):
        numbers = originals(page)
        typed = {f"text-{numbers[original]}": text for original, text in words.items()}
        return self.post(page.address, page.fields | typed | {f"checked-{numbers[each]}": "on" for each in checked})

    def translate(self, language, words, checked=()):
        return self.type_in(self.open(language), words, checked)

    def translate_all(self, language):
        """Each text becomes its original behind the language's code: "fi:Never"."""
        while numbers := originals(page := self.open(language, "?show=gaps")):
            assert "Translations saved" in self.type_in(page, {each: f"{language}:{each}" for each in numbers}).text

    def gaps(self, language):
        return list(originals(self.open(language, "?show=gaps")))

    def sheet(self, language, suffix="csv"):
        return self.client.get(f"{self.home}languages/{language}/sheet/?as={suffix}").content

    def rows(self, language, **words):
        """The sheet's, with these translations filled in by their codes."""
        rows = list(csv.reader(io.StringIO(self.sheet(language).decode("utf-8-sig"), newline="")))
        return [[*row[:3], words.get(row[0], row[3]), *row[4:]] for row in rows]

    def upload(self, language, content):
        content = content if isinstance(content, bytes) else factories.to_csv(content).encode()
        return self.post(f"{self.home}languages/{language}/sheet/", {"file": SimpleUploadedFile("sheet", content)})

    def shown(self, language):
        return self.questionnaire.draft.translated(language)
