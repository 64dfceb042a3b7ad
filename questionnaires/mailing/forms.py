from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ..errors import InputError
from ..schema.definition import LANGUAGES
from .envelopes import spell_address

MOST_SUBJECT_LETTERS, MOST_WORDS_LETTERS = 150, 5000


class MailWordingForm(forms.Form):
    subject = forms.CharField(
        label=_("Subject"),
        required=False,
        max_length=MOST_SUBJECT_LETTERS,
        help_text=_("Leave it empty for the usual one, in each student’s language."),
    )
    words = forms.CharField(
        label=_("Your own words"),
        required=False,
        max_length=MOST_WORDS_LETTERS,
        widget=forms.Textarea({"rows": 5}),
        help_text=_("Optional. They stand before the link, as plain text."),
    )

    def __init__(self, data: Any, *, other_languages: Sequence[str], initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        for language in other_languages:
            name = {"language": LANGUAGES[language]}
            self.fields[f"subject_{language}"] = forms.CharField(
                label=gettext("Subject (%(language)s)") % name, required=False, max_length=MOST_SUBJECT_LETTERS
            )
            self.fields[f"words_{language}"] = forms.CharField(
                label=gettext("Your own words (%(language)s)") % name,
                required=False,
                max_length=MOST_WORDS_LETTERS,
                widget=forms.Textarea({"rows": 3}),
                help_text=gettext("Where these two are empty, the first two are used."),
            )

    @property
    def wording(self) -> dict[str, str]:
        """As far as it is valid."""
        given = self.cleaned_data if self.is_bound else self.initial
        return {name: given[name] for name in self.fields if given.get(name)}


class MailAddressForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"), required=False, max_length=254, help_text=_("It changes on the roster too.")
    )

    def clean_email(self) -> str:
        if address := self.cleaned_data["email"]:
            try:
                spell_address(address)
            except InputError as error:
                raise forms.ValidationError(str(error)) from None
        return address
