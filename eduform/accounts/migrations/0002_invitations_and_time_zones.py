import unicodedata

import django.db.models.deletion
from django.conf import settings
from django.core.management import CommandError
from django.db import migrations, models

import eduform.accounts.models
import eduform.accounts.zones


def fold_usernames(apps, schema_editor):  # type: ignore[no-untyped-def]
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    seen: dict[str, str] = {}
    for pk, username in list(users.order_by("pk").values_list("pk", "username")):
        folded = unicodedata.normalize("NFKC", username).casefold()
        if seen.setdefault(folded, username) != username:
            raise CommandError(
                f"The usernames {seen[folded]!r} and {username!r} differ only in case. "
                "Rename one in the accounts_user table, then start again."
            )
        users.filter(pk=pk).update(folded_username=folded)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AlterModelManagers(name="user", managers=[("objects", eduform.accounts.models.UserManager())]),
        migrations.AddField(
            model_name="user",
            name="time_zone",
            field=models.CharField(
                default="UTC",
                max_length=64,
                validators=[eduform.accounts.zones.validate_zone],
                verbose_name="time zone",
            ),
        ),
        migrations.AddField(
            model_name="user", name="reset_mailed_at", field=models.DateTimeField(editable=False, null=True)
        ),
        migrations.AddField(
            model_name="user",
            name="folded_username",
            field=models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.RunPython(fold_usernames, migrations.RunPython.noop),
        migrations.AlterField(
            model_name="user", name="folded_username", field=models.TextField(editable=False, unique=True)
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("makes_administrator", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
