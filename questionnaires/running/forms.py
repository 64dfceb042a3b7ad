from django import forms
from django.utils.translation import gettext_lazy as _


class RoundForm(forms.Form):
    name = forms.CharField(
        label=_("Name of the round"),
        help_text=_("For you and your colleagues, such as “Group B, spring”."),
        max_length=200,
    )
