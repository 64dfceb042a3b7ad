"""The rows of the side-by-side form, and the form that takes a sheet."""

from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from .rows import Stamp, TranslationRow
from .sheets import MOST_TRANSLATION_BYTES
from .weighing import Offer, Weighed

LETTERS_IN_A_LINE, MOST_LINES = 50, 12


@dataclass(frozen=True)
class ShownRow:
    row: TranslationRow
    text: str
    is_checked: bool = False
    error: str = ""
    conflict: str = ""

    @classmethod
    def again(cls, weighed: Weighed) -> "ShownRow":
        """With what was typed. A row that was left alone shows what has been saved since."""
        assert weighed.row
        if not weighed.is_wanted:
            return cls(weighed.row, weighed.row.text)
        return cls(weighed.row, weighed.offer.text, weighed.offer.is_checked, weighed.error, weighed.conflict)

    @property
    def lines(self) -> int:
        longer = max(self.text, self.row.first.original, key=len)
        return min(sum(1 + len(line) // LETTERS_IN_A_LINE for line in longer.split("\n")), MOST_LINES)


def read_rows(posted: QueryDict) -> list[Offer]:
    """A row's fields end in its number on the page."""
    numbers = [name.removeprefix("key-") for name in posted if name.startswith("key-")]
    return [
        Offer(
            key=posted.get(f"key-{number}", ""),
            text=posted.get(f"text-{number}", ""),
            stamp=Stamp.read(posted.get(f"stamp-{number}", "")),
            is_checked=f"checked-{number}" in posted,
        )
        for number in numbers
        if f"leave-{number}" not in posted
    ]


class TranslationSheetForm(forms.Form):
    file = forms.FileField(label=_("The translated sheet"), max_length=255)

    def clean_file(self) -> bytes:
        if self.cleaned_data["file"].size > MOST_TRANSLATION_BYTES:
            message = _("The file is larger than the limit of %(most)d MB.")
            raise forms.ValidationError(message % {"most": MOST_TRANSLATION_BYTES >> 20})
        return self.cleaned_data["file"].read()
