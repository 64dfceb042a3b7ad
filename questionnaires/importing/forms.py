from pathlib import PurePath
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from ..errors import InputError
from ..models import Upload
from .reading import Corrections
from .tables import Table, check_size, read_table


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File of responses"),
        help_text=_("CSV with a header row, then a row for each respondent and a column for each question."),
        max_length=255,
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt"}),
    )

    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        try:
            check_size(file.size)
            self.content = file.read()
            read_table(self.content)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return file


class PreviewForm(forms.Form):
    title = forms.CharField(label=_("Title of the questionnaire"), help_text=_("Students see it."), max_length=200)
    missing = forms.CharField(
        label=_("Other values that mean no answer"),
        help_text=_("Separate them with semicolons, such as: 0; don’t know"),
        required=False,
    )

    def __init__(self, data: Any, *, upload: Upload, table: Table) -> None:
        super().__init__(data, initial={"title": PurePath(upload.name).stem.replace("_", " ")[:200]})
        self.numbers = [column.number for column in table.columns]
        if upload.questionnaire_id:
            del self.fields["title"]

    @property
    def corrections(self) -> Corrections:
        """A box counts as a correction once it differs from what the reader chose."""
        ticked = {number for number in self.numbers if f"use-{number}" in self.data}
        offered = {number for number in self.numbers if f"offered-{number}" in self.data}
        return Corrections(ignore=offered - ticked, keep=ticked, missing=self.data.get("missing", "").split(";"))

    @property
    def parts(self) -> dict[int, str]:
        titles = {number: self.data.get(f"part-{number}", "") for number in self.numbers}
        return {number: " ".join(title.replace("\0", "").split())[:200] for number, title in titles.items()}
