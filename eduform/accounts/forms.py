import logging
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth
from django.utils.translation import gettext_lazy as _

from questionnaires.schema.definition import fold
from questionnaires.throttling import Allowance, client_address

from .models import User, fold_username
from .zones import zone_choices

PASSWORD_HINT = _("At least 8 characters, not only digits, and neither a common password nor like your name.")


logger = logging.getLogger(__name__)


class SignInForm(auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": _("The username or the password is wrong, or the account is deactivated."),
    }

    def clean(self) -> dict[str, Any]:
        """Guesses are counted for a name at an address, so one guesser shuts out neither the school nor, from
        elsewhere, the teacher. An address that has tried many names gets a single try for each further one."""
        name, address = (
            fold(self.cleaned_data.get("username", "")),
            client_address(self.request) if self.request else "",
        )
        # Guesses at a password that has since been replaced no longer count.
        holder = User.objects.filter(folded_username=fold_username(self.cleaned_data.get("username", "")))
        guessed = holder.values_list("password", flat=True).first()
        spraying = Allowance(("password", address), 50)
        allowances = [
            Allowance(("password", address, name, guessed), 1 if spraying.is_spent else 5),
            Allowance(("name", name, guessed), 100),
        ]
        if any(allowance.is_spent for allowance in allowances):
            raise forms.ValidationError(_("Too many wrong passwords have been tried. Wait ten minutes."))
        try:
            return super().clean()
        except forms.ValidationError:
            logger.warning("A sign-in failed from %s.", address)
            for allowance in (spraying, *allowances):
                allowance.strike()
            raise


class AccountForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), help_text=_("Dates and times are shown to you in this zone."), choices=zone_choices
    )

    class Meta:
        model = User
        fields: tuple[str, ...] = ("first_name", "last_name", "email", "time_zone")
        labels = {
            "first_name": _("First name (optional)"),
            "last_name": _("Last name (optional)"),
            "email": _("E-mail address (optional)"),
        }
        widgets = {
            "first_name": forms.TextInput({"autocomplete": "given-name"}),
            "last_name": forms.TextInput({"autocomplete": "family-name"}),
            "email": forms.EmailInput({"autocomplete": "email"}),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if settings.MAIL_CONFIGURED and self.instance.has_usable_password():
            self.fields["email"].help_text = _("If you forget your password, a link is sent here.")


class JoinForm(auth.BaseUserCreationForm, AccountForm):
    field_order = ["username", "password1", "password2"]

    class Meta(AccountForm.Meta):
        fields = ("username", *AccountForm.Meta.fields)
        field_classes = {"username": auth.UsernameField}
        help_texts = {"username": _("You sign in with this. Letters, digits and @ . + - _ only.")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _word_password_fields(self.fields["password1"], self.fields["password2"])
        # A zone that the person has already sent is not guessed again.
        self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound

    def clean_username(self) -> str:
        """Colleagues are picked by username first, and it would stand in for that address."""
        username = self.cleaned_data["username"]
        if User.objects.filter(email__iexact=username).exists():
            raise forms.ValidationError(_("This is another account’s e-mail address. Choose another username."))
        return username


class NewPasswordForm(auth.SetPasswordForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _word_password_fields(self.fields["new_password1"], self.fields["new_password2"])


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    pass


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), widget=forms.EmailInput({"autocomplete": "email"}))


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label=_("Their e-mail address (optional)"),
        help_text=_("It only labels the invitation: this site sends no mail."),
        required=False,
        max_length=254,
    )
    makes_administrator = forms.BooleanField(
        label=_("Make them an administrator"),
        help_text=_("Administrators invite people, deactivate accounts and can reset anyone’s password."),
        required=False,
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if settings.MAIL_CONFIGURED:
            self.fields["email"].help_text = _("If you give one, the link is also mailed there.")


def _word_password_fields(first: forms.Field, again: forms.Field) -> None:
    """Django's own hint is a list, which cannot stand in the paragraph that a hint gets."""
    first.help_text = PASSWORD_HINT
    again.label, again.help_text = _("The same password again"), ""
