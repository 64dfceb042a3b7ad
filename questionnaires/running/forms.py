from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ..authoring.forms import MARKDOWN_HELP
from ..models import Questionnaire, Review, Round, Showing
from ..models.rounds import PROMISED
from ..schema.definition import Definition
from .audience_form import AudienceForm


def _moment(label: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, required=False, widget=widget)


def _asks_opinions(definition: Definition) -> bool:
    """In a survey part, or for a subscale within a quiz. A background question asks for none."""
    in_surveys = (question for part in definition.parts if not part.is_quiz for question in part.questions)
    return definition.has_subscales or any(not (question.background or question.key) for question in in_surveys)


class RoundForm(AudienceForm):
    field_order = ["name", "named"]

    name = forms.CharField(
        label=_("Name of the round"),
        help_text=_("For you and your colleagues, such as “Autumn” or “Group B, spring”."),
        max_length=200,
    )
    named = forms.TypedChoiceField(
        label=_("Names"),
        choices=[
            (False, _("Anonymous: you never see who said what, so results are held back for a while")),
            (True, _("Named: you see each student’s answers")),
        ],
        coerce=lambda value: value == "True",
        initial=False,
        widget=forms.RadioSelect,
    )
    group_size = forms.IntegerField(
        label=_("Students in all"),
        help_text=_("Optional; it gives the response rate."),
        min_value=1,
        max_value=10**7,
        required=False,
    )
    opens_at = _moment(_("Opens"))
    closes_at = _moment(_("Closes"))
    practice = forms.BooleanField(
        label=_("Quizzes are for practice"),
        help_text=_(
            "Students check each question and see the right answer and your explanation at once. They cannot change "
            "that answer afterwards. Otherwise it is a test: answers are final, and nothing is given away meanwhile."
        ),
        required=False,
    )
    review = forms.ChoiceField(
        label=_("After a test, students see the right answers"),
        help_text=_(
            "They see what they got wrong, and your explanations. Those who finish first could pass the answers on, "
            "so for a grade wait until the round has closed. You can change this later."
        ),
        choices=Review.choices,
        initial=Review.NEVER,
        required=False,
        widget=forms.RadioSelect,
    )
    show_profile = forms.ChoiceField(label=_("Students see their profile or score"), choices=Showing.choices)
    full_form_percent = forms.TypedChoiceField(
        label=_("Students who get every question"),
        help_text=_("They are drawn at random. Their full answers show whether the short form holds for this group."),
        choices=[(0, _("None")), *((percent, f"{percent}%") for percent in (5, 10, 20, 50)), (100, _("All"))],
        coerce=int,
    )
    consent = forms.CharField(
        label=_("A text that students must agree to first"),
        help_text=MARKDOWN_HELP,
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, data: Any, *, questionnaire: Questionnaire, round_: Round | None = None) -> None:
        definition = round_.definition if round_ else questionnaire.definition
        # The fields for times show no seconds.
        shown = {
            k: v.replace(second=0, microsecond=0) if isinstance(v, datetime) else v
            for k, v in (vars(round_) if round_ else {}).items()
        }
        super().__init__(data, questionnaire=questionnaire, round_=round_, initial=shown)
        zone = {"zone": timezone.get_current_timezone_name()}
        self.fields["opens_at"].help_text = _("In your time zone, %(zone)s. Empty means now.") % zone
        self.fields["closes_at"].help_text = _("Empty means when you close it.")
        if not any(part.is_quiz for part in definition.parts):
            del self.fields["practice"], self.fields["review"]
        elif round_ is None:
            self._suggest_names(definition)
        if round_:
            # The page carries what it showed, so that only what this teacher changed is saved.
            for field in self.fields.values():
                field.show_hidden_initial = True
            for name in (self.fields.keys() & PROMISED) - {"access"} if round_.attempts.exists() else ():
                self.fields[name].disabled = True
                self.fields[name].help_text = _("Fixed, because a student has started.")

    def _suggest_names(self, definition: Definition) -> None:
        field = self.fields["named"]
        field.initial = not _asks_opinions(definition)
        if field.initial:
            field.help_text = _("A quiz is named unless you choose otherwise, so that you see each student’s marks.")
        else:
            field.help_text = _(
                "Anonymous is suggested, because this questionnaire asks for opinions beside its quiz, and students "
                "give those more frankly without a name. To see each student’s marks, choose Named."
            )

    def clean_review(self) -> str:
        return self.cleaned_data["review"] or self["review"].initial

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("opens_at") and data.get("closes_at") and data["closes_at"] <= data["opens_at"]:
            self.add_error("closes_at", _("It must close after it opens."))
        elif "closes_at" in self.changed_data and data.get("closes_at") and data["closes_at"] < timezone.now():
            self.add_error("closes_at", _("That time has passed."))
        super().clean()

    @property
    def changes(self) -> dict[str, Any]:
        changed = set(self.changed_data)
        if changed & {"access", "groups"}:
            changed |= {"access", "invited", "groups"}
        return {name: value for name, value in self.settings.items() if name in changed}

    @property
    def settings(self) -> dict[str, Any]:
        own = {name: value for name, value in self.cleaned_data.items() if name not in AudienceForm.base_fields}
        return own | self.audience
