from django import forms
from django.utils.translation import gettext_lazy as _


class RoundForm(forms.Form):
    name = forms.CharField(
        label=_("Name of the round"),
        help_text=_("For you and your colleagues, such as “Group B, spring”."),
        max_length=200,
    )
    full_form_percent = forms.TypedChoiceField(
        label=_("Students who get every question"),
        help_text=_("They are drawn at random. Their full answers show whether the short form holds for this group."),
        choices=[(0, _("None")), *((percent, f"{percent}%") for percent in (5, 10, 20, 50)), (100, _("All"))],
        coerce=int,
        required=False,
    )

    def clean_full_form_percent(self) -> int:
        return self.cleaned_data["full_form_percent"] or 0
