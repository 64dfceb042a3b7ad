"""Importing a list to the roster. Until it is saved, its rows are only in the preview's form."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from ..access import get_questionnaire
from ..errors import InputError
from ..models import Questionnaire
from ..participants import lists, roster
from ..participants.following import following_rounds
from ..participants.matching import KnownPerson, RosterPlan, check_limits, plan_import
from ..reading.files.text import ENCODINGS
from ..reading.rosters.headings import Detail
from ..reading.rosters.layout import RosterLayout
from ..reading.rosters.rows import RosterRow, check_roster_size
from .roster_forms import OneLineField

MOST_SHOWN = 200
# Django takes 2.5 MB of fields.
LONGEST_PACKED = 2_400_000
DETAILS = {
    Detail.NAME: _("Name"),
    Detail.FIRST: _("First name"),
    Detail.LAST: _("Last name"),
    Detail.ID: _("Id"),
    Detail.EMAIL: _("E-mail address"),
    Detail.GROUP: _("Group"),
    Detail.LANGUAGE: _("Language"),
}


class RosterSourceForm(forms.Form):
    text = forms.CharField(
        label=_("Paste the list"),
        help_text=_("Names, one on each line, or rows copied from a spreadsheet."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8}),
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        help_text=_("CSV, Excel or OpenDocument. Lists from Moodle, Canvas and Google Classroom work as they are."),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
    )
    sheet = forms.CharField(label=_("The sheet’s name, if it is not the first"), required=False)
    encoding = forms.ChoiceField(
        label=_("Encoding, if letters looked wrong"),
        choices=[("", _("As detected")), *((name, name.removesuffix("-sig")) for name in ENCODINGS)],
        required=False,
    )

    def clean(self) -> None:
        if self.errors:
            return
        text, file = self.cleaned_data["text"], self.cleaned_data["file"]
        if bool(text.strip()) == bool(file):
            raise forms.ValidationError(_("Either paste a list or choose a file."))
        try:
            if file:
                check_roster_size(file.size)
                options = {name: self.cleaned_data[name] for name in ("sheet", "encoding")}
                self.rows, self.notes = lists.open_file(file.read(), **options)
            else:
                self.rows, self.notes = lists.open_text(text), []
            self.packed = signing.dumps([self.rows, self.notes], salt="roster", compress=True)
            if len(self.packed) > LONGEST_PACKED:
                raise InputError(_("The list is too large. Delete the columns that the roster does not need."))
        except InputError as error:
            self.add_error("file" if file else "text", str(error))


class RosterPreviewForm(forms.Form):
    start = forms.IntegerField(label=_("The first person is in row"), min_value=1)
    group = OneLineField(label=_("Group, for rows that name none"), required=False)
    by_name = forms.BooleanField(
        label=_("Where no id or address tells, the same name is the same person"), initial=True, required=False
    )
    remove = forms.ChoiceField(label=_("What to do with them"), initial="", required=False, widget=forms.RadioSelect)
    skip = forms.BooleanField(label=_("Leave these rows out, and import the others"), required=False)

    def __init__(self, data: Any, *, rows: list[RosterRow]) -> None:
        self.proposed = lists.guess_layout(rows)
        super().__init__(data, initial={"start": self.proposed.start})
        self.offer_removal({"groups": "", "all": ""})
        self.column_names = {}
        for index, detail in enumerate(self.proposed.details):
            values = [cells[index] for number, cells in rows if number >= self.proposed.start and cells[index]]
            if values:
                heading = self.proposed.header[index] if self.proposed.header else ""
                self.column_names[index] = f"column{index + 1}"
                self.fields[self.column_names[index]] = forms.ChoiceField(
                    label=Truncator(heading).chars(40) or _("Column %(number)d") % {"number": index + 1},
                    choices=[("", _("Not used")), *((each.value, label) for each, label in DETAILS.items())],
                    initial=detail.value if detail else "",
                    required=False,
                    help_text=", ".join(values[:3]),
                )

    def offer_removal(self, labels: dict[str, str]) -> None:
        self.fields["remove"].choices = [("", _("Keep them")), *labels.items()]  # type: ignore[attr-defined]

    @property
    def columns(self) -> list[forms.BoundField]:
        return [self[name] for name in self.column_names.values()]

    def clean(self) -> None:
        chosen = [self.cleaned_data.get(name) for name in self.column_names.values()]
        for detail, label in DETAILS.items():
            if chosen.count(detail) > 1 and detail not in (Detail.FIRST, Detail.LAST):
                raise forms.ValidationError(_("Only one column can be “%(detail)s”.") % {"detail": label})

    def chosen(self, name: str) -> Any:
        return self.cleaned_data[name] if self.is_bound else self[name].initial

    @property
    def layout(self) -> RosterLayout:
        details: list[Detail | None] = [None] * len(self.proposed.details)
        for index, name in self.column_names.items():
            details[index] = Detail(self.chosen(name)) if self.chosen(name) else None
        start = self.chosen("start")
        # Who starts earlier says that what was taken for a header is a person.
        header = self.proposed.header if start >= self.proposed.start else []
        return replace(self.proposed, start=start, header=header, details=details)


def import_roster(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    if packed := request.POST.get("rows"):
        try:
            rows, notes = signing.loads(packed, salt="roster")
        except signing.BadSignature:
            messages.error(request, _("The preview could not be read. Give the list again."))
            return redirect("import_roster", pk)
        return _preview(request, questionnaire, RosterPreviewForm(request.POST, rows=rows), rows, notes, packed)
    source = RosterSourceForm(request.POST, request.FILES) if request.method == "POST" else RosterSourceForm()
    if source.is_valid():
        form = RosterPreviewForm(None, rows=source.rows)
        return _preview(request, questionnaire, form, source.rows, source.notes, source.packed)
    return render(request, "roster/import.html", {"questionnaire": questionnaire, "form": source})


def _preview(
    request: HttpRequest,
    questionnaire: Questionnaire,
    form: RosterPreviewForm,
    rows: list[RosterRow],
    notes: list[str],
    packed: str,
) -> HttpResponse:
    context: dict[str, Any] = {"questionnaire": questionnaire, "form": form, "packed": packed, "notes": notes}
    others = context["others"] = {
        int(each) for each in request.POST.getlist("other") if each.isdecimal() and len(each) < 19
    }
    if form.is_bound and not form.is_valid():
        return render(request, "roster/preview.html", context)
    try:
        reading = lists.read_people(rows, form.layout, group=form.chosen("group") or "")
        plan = plan_import(questionnaire, reading, by_name=form.chosen("by_name"), others=others)
        context |= _describe(questionnaire, plan, form)
        check_limits(questionnaire, plan, removed=len(_to_remove(plan, form)))
        if "save" in request.POST:
            return _save(request, questionnaire, plan, form)
    except InputError as error:
        context["refusal"] = str(error)
    return render(request, "roster/preview.html", context)


def _describe(questionnaire: Questionnaire, plan: RosterPlan, form: RosterPreviewForm) -> dict[str, Any]:
    in_groups, changed = len(plan.missing_in_groups), plan.changed
    labels = {"all": _("Remove all %(count)d from the roster") % {"count": len(plan.missing)}}
    if 0 < in_groups < len(plan.missing):
        labels = {"groups": _("Remove only the %(count)d in this list’s groups") % {"count": in_groups}} | labels
    form.offer_removal(labels)
    moves = any("group" in match.changes and match.known.group for match in changed)
    return {
        "plan": plan,
        "changed_count": len(changed),
        "unchanged_count": len(plan.matches) - len(changed),
        "changed": [
            (match, [(DETAILS[Detail(name)], getattr(match.known, name), new) for name, new in match.changes.items()])
            for match in changed[:MOST_SHOWN]
        ],
        # Those that would change someone are the ones to check.
        "namesakes": sorted(plan.namesakes, key=lambda match: "group" not in match.changes)[:MOST_SHOWN],
        "moving_rounds": following_rounds(questionnaire) if moves else (),
        "voids_links": any("email" in match.changes and match.known.email for match in changed),
        "most": MOST_SHOWN,
    }


def _to_remove(plan: RosterPlan, form: RosterPreviewForm) -> list[KnownPerson]:
    """Nobody while rows are left out, since those rows' people would seem to be missing."""
    if plan.problems or not form.chosen("remove"):
        return []
    return plan.missing if form.chosen("remove") == "all" else plan.missing_in_groups


def _save(
    request: HttpRequest, questionnaire: Questionnaire, plan: RosterPlan, form: RosterPreviewForm
) -> HttpResponse:
    if request.POST.get("seen") != plan.digest:
        raise InputError(_("Nothing is saved yet, since your choices or the roster have changed. Check it once more."))
    if plan.problems and not form.chosen("skip"):
        raise InputError(_("Some rows cannot be used. Correct them in your list, or tick that they are left out."))
    if not plan.entries:
        raise InputError(_("Nobody was found in the list. Check how its columns were read."))
    removed = _to_remove(plan, form)
    roster.import_people(questionnaire, plan)
    if removed:
        roster.remove_people(questionnaire, [person.pk for person in removed])
    counts = {"added": len(plan.added), "changed": len(plan.changed), "removed": len(removed)}
    messages.success(request, _("Added: %(added)d. Changed: %(changed)d. Removed: %(removed)d.") % counts)
    return redirect("show_roster", questionnaire.pk)
