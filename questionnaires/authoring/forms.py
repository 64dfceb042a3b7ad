import re
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.utils.translation import gettext_lazy as _

from ..checking import LONGEST_INTRODUCTION, LONGEST_TITLE, LONGEST_WORDING
from ..definition import LANGUAGES, MOST_OPTIONS, MOST_QUESTIONS, Definition, Kind, Question, fold, number_options
from ..models import Questionnaire, Role
from .presets import PRESET_NAMES, preset_labels
from .publishing import Changes

MARKDOWN_HELP = _("You can use *italics*, **bold**, lists and [links](https://example.org).")
# What a pasted list brings along: "1.", "2)" or a bullet.
LIST_MARK = re.compile(r"^(?:\d{1,3}[.)]|[-*•–])\s+")
FLAGS = ("reversed", "background", "always_ask", "required", "may_not_apply")


class LinesField(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def clean(self, value: Any) -> list[str]:
        return [" ".join(line.split()) for line in super().clean(value).splitlines() if line.strip()]


class PartForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=LONGEST_TITLE)
    introduction = forms.CharField(
        label=_("Introduction"),
        help_text=MARKDOWN_HELP,
        max_length=LONGEST_INTRODUCTION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )


class DetailsForm(PartForm):
    language = forms.ChoiceField(
        label=_("Language"), help_text=_("Students get their buttons and messages in it."), choices=LANGUAGES.items()
    )


class AnswerForm(forms.Form):
    """How questions are answered and treated."""

    answer = forms.ChoiceField(
        label=_("Answered with"),
        choices=[
            *PRESET_NAMES.items(),
            ("scale", _("A scale with my own labels")),
            ("choice", _("One choice from my own options")),
            ("text", _("Free text")),
        ],
    )
    labels = LinesField(
        label=_("My own labels or options"),
        help_text=_("One on each line; on a scale, lowest first."),
        rows=5,
        required=False,
    )
    subscale = forms.CharField(
        label=_("Subscale"),
        help_text=_("Scale questions with the same subscale are averaged into one score."),
        max_length=LONGEST_TITLE,
        required=False,
    )
    reversed = forms.BooleanField(label=_("Reverse-keyed: a high answer lowers the score"), required=False)
    required = forms.BooleanField(label=_("Required: always asked, and cannot be skipped"), required=False)
    always_ask = forms.BooleanField(label=_("Always ask, even if the profile is already clear"), required=False)
    background = forms.BooleanField(label=_("Background, such as year of study: for comparing groups"), required=False)
    may_not_apply = forms.BooleanField(label=_("Offer “Does not apply”, which counts as no answer"), required=False)

    def __init__(self, data: Any, *, definition: Definition, like: Question | None) -> None:
        super().__init__(data, initial=self._describe(like, definition.language) if like else None)
        self.definition, self.like = definition, like
        self.order_fields(["text", "statements"])

    def _describe(self, question: Question, language: str) -> dict[str, Any]:
        labels = [option.label for option in question.options]
        presets = (name for name in PRESET_NAMES if question.ordered and preset_labels(name, language) == labels)
        return asdict(question) | {"answer": next(presets, question.kind), "labels": "\n".join(labels)}

    def clean(self) -> None:
        answer, labels = self.cleaned_data.get("answer"), self.cleaned_data.get("labels", [])
        if answer in PRESET_NAMES:
            self.cleaned_data["labels"] = preset_labels(answer, self.definition.language)
        elif answer == "text":
            self.cleaned_data["labels"] = []
        elif not 2 <= len(labels) <= MOST_OPTIONS:
            self.add_error("labels", _("Give 2 to %(most)d, one on each line.") % {"most": MOST_OPTIONS})
        elif len(set(map(fold, labels))) < len(labels):
            self.add_error("labels", _("Two of them are the same."))

    def build(self, code: str, text: str) -> Question:
        data = self.cleaned_data
        kind: Kind = "scale" if data["answer"] in PRESET_NAMES else data["answer"]
        spellings = {fold(question.subscale): question.subscale for question in self.definition.questions}
        subscale = spellings.get(fold(data["subscale"]), data["subscale"])
        flags = {name: data[name] for name in FLAGS}
        flags["may_not_apply"] &= kind != "text"
        return Question(code, text, number_options(data["labels"]), kind, subscale, **flags)


class StatementsForm(AnswerForm):
    statements = LinesField(
        label=_("Questions or statements"), help_text=_("Type or paste them, one on each line."), rows=6
    )

    def _describe(self, question: Question, language: str) -> dict[str, Any]:
        """New questions start out answered like the one before them."""
        return {
            name: value for name, value in super()._describe(question, language).items() if name in ("answer", "labels")
        }

    def clean_statements(self) -> list[str]:
        if len(self.cleaned_data["statements"]) > MOST_QUESTIONS:
            raise forms.ValidationError(_("The limit is %(most)d questions.") % {"most": MOST_QUESTIONS})
        return [LIST_MARK.sub("", line) for line in self.cleaned_data["statements"]]

    @property
    def questions(self) -> list[Question]:
        return [self.build("", text) for text in self.cleaned_data["statements"]]


class QuestionForm(AnswerForm):
    text = forms.CharField(label=_("Wording"), max_length=LONGEST_WORDING, widget=forms.Textarea({"rows": 2}))
    code = forms.CharField(
        label=_("Code"), help_text=_("Its column’s name in files. Fixed once published."), max_length=40
    )

    @property
    def question(self) -> Question:
        """Options keep their codes for as long as there are as many of them."""
        question = self.build(self.cleaned_data["code"], self.cleaned_data["text"].replace("\r\n", "\n"))
        if self.like is None or len(self.like.options) != len(question.options):
            return question
        pairs = zip(self.like.options, question.options, strict=True)
        return replace(question, options=tuple(replace(old, label=new.label) for old, new in pairs))


class PublishForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, *, changes: Changes, revision: int) -> None:
        super().__init__(data, initial={"revision": revision})
        self.reworded = changes.reworded
        modelled = {part.code for part in changes.modelled_parts}
        for change in changes.reworded:
            cost = _("It means something new: earlier answers no longer count for it")
            if change.part.code in modelled and change.old.modelled:
                cost = _(
                    "It means something new: earlier answers no longer count for it, "
                    "and its part is asked in full until you find profiles again"
                )
            self.fields[f"meaning-{change.new.code}"] = forms.ChoiceField(
                label=change.new.text,
                choices=[("same", _("It means the same: keep the earlier answers and the profiles")), ("new", cost)],
                widget=forms.RadioSelect,
                error_messages={"required": _("Say whether it still means the same.")},
            )

    @property
    def rows(self) -> list[tuple[Any, forms.BoundField]]:
        return [(change, self[f"meaning-{change.new.code}"]) for change in self.reworded]

    @property
    def new_meanings(self) -> list[str]:
        return [name.removeprefix("meaning-") for name, value in self.cleaned_data.items() if value == "new"]


class ShareForm(forms.Form):
    username = forms.CharField(label=_("Colleague’s username"), max_length=150)
    role = forms.ChoiceField(
        label=_("They can"),
        choices=[(Role.READER, _("Read and download results")), (Role.EDITOR, _("Also edit, and run rounds"))],
    )

    def __init__(self, data: Any, *, questionnaire: Questionnaire) -> None:
        super().__init__(data)
        self.owner_id = questionnaire.owner_id

    def clean_username(self) -> Any:
        with suppress(ObjectDoesNotExist):
            user = get_user_model().objects.get_by_natural_key(self.cleaned_data["username"])
            if user.is_active and user.pk != self.owner_id:
                return user
        raise forms.ValidationError(_("No colleague has this username. An administrator can invite them."))
