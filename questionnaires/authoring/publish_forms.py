from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ..reading.columns.readings import listed
from .changes import Change, Changes
from .publishing import Decisions

SAME, NEW, AGAIN, KEEP, OUT = "same", "new", "again", "keep", "out"


class PublishForm(forms.Form):
    """One answer serves all rewordings. One whose key has changed too is asked apart, since marks hang on it."""

    def __init__(self, data: Any, *, changes: Changes) -> None:
        super().__init__(data)
        rekeyed = {change.new.code for change in changes.rekeyed}
        self.reworded = [change for change in changes.reworded if change.new.code not in rekeyed]
        self.names: dict[str, str] = {}  # of each question's own field, by its code
        if changes.maybe_marks:
            self.fields["zero_and_one"] = _radios(
                _("What did 0 and 1 stand for in the imported responses to %(codes)s?")
                % {"codes": listed([change.new.code for change in changes.maybe_marks])},
                [("marks", _("Wrong and right")), ("options", _("The first and the second option"))],
            )
        if self.reworded:
            self.fields["meanings"] = _ask_meanings(self.reworded, changes)
        for change in self.reworded:
            choices = [("", _("As above")), (SAME, _("The same")), (NEW, _("Something new"))]
            self._add("meaning", change, forms.ChoiceField(label=_("This one"), choices=choices, required=False))
        for change in changes.rekeyed:
            if change.breaks:
                self._add("earlier", change, _ask_earlier_marks(change))
            else:
                self._add("meaning", change, _ask_if_corrected())

    def _add(self, prefix: str, change: Change, field: forms.Field) -> None:
        self.names[change.new.code] = name = f"{prefix}-{change.new.code}"
        self.fields[name] = field

    def field_for(self, code: str) -> forms.BoundField | None:
        return self[self.names[code]] if code in self.names else None

    def clean(self) -> None:
        each_is_answered = all(self._answer(change.new.code) for change in self.reworded)
        if not (each_is_answered or self.cleaned_data.get("meanings")):
            self.add_error("meanings", _("Say whether the meaning is still the same."))

    def _answer(self, code: str) -> str:
        name = self.names[code]
        return (self.cleaned_data.get(name) if self.is_bound else "") or self.fields[name].initial or ""

    @property
    def has_exceptions(self) -> bool:
        return any(self._answer(change.new.code) for change in self.reworded)

    @property
    def decisions(self) -> Decisions:
        """As far as it is answered. Until then, a reworded question is taken to mean the same."""
        data = self.cleaned_data if self.is_bound else {}
        answers = {code: self._answer(code) for code in self.names}
        answers |= {each.new.code: data.get("meanings", "") for each in self.reworded if not answers[each.new.code]}
        return Decisions(
            new_meanings=[code for code, answer in answers.items() if answer in (NEW, OUT)],
            were_marks=data.get("zero_and_one") == "marks",
            marked_again=[code for code, answer in answers.items() if answer == AGAIN],
            left_out=[code for code, answer in answers.items() if answer == OUT],
        )


def _radios(label: Any, choices: list[tuple[str, Any]], **options: Any) -> forms.ChoiceField:
    errors = {"required": _("Choose one of these.")}
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, error_messages=errors, **options)


def _ask_meanings(reworded: list[Change], changes: Changes) -> forms.ChoiceField:
    modelled = {part.code for part in changes.modelled_parts}
    cost = _("Something new: earlier answers no longer count")
    if any(change.part.code in modelled and change.old.modelled for change in reworded):
        cost = _(
            "Something new: earlier answers no longer count, "
            "and the part is asked in full until you find profiles again"
        )
    return _radios(
        _("What do they mean now?") if len(reworded) > 1 else _("What does it mean now?"),
        [(SAME, _("The same: keep the earlier answers and the profiles")), (NEW, cost)],
        required=False,
    )


def _ask_if_corrected() -> forms.ChoiceField:
    choices = [
        (SAME, _("The same question, corrected: mark the earlier answers again")),
        (NEW, _("A new question: earlier rounds keep their marks")),
        (OUT, _("A new question, and the old one was faulty: leave it out of earlier rounds’ marks")),
    ]
    return _radios(_("What is it now?"), choices)


def _ask_earlier_marks(change: Change) -> forms.ChoiceField:
    choices = [(KEEP, _("Keep their marks")), (OUT, _("Leave the question out of their marks"))]
    if change.corrected:
        choices.insert(0, (AGAIN, _("Mark them again by the new key")))
    is_correction = change.corrected is not None and change.asks_the_same
    lacking = _("They could not give the answer that is right now.") if change.new.key and not change.corrected else ""
    label = _("What about those who have answered it?")
    return _radios(label, choices, initial=AGAIN if is_correction else KEEP, help_text=lacking, required=False)
