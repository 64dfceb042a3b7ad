from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaires", "0018_letters"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="excused_from",
            field=models.ManyToManyField(blank=True, related_name="excused", to="questionnaires.round"),
        ),
        # Whoever is there already came by a class list.
        migrations.AddField(
            model_name="participant",
            name="membership",
            field=models.CharField(default="listed", max_length=10),
        ),
        migrations.AlterField(
            model_name="participant",
            name="membership",
            field=models.CharField(
                choices=[("lasting", "Lasting"), ("listed", "Listed"), ("former", "Former")],
                default="lasting",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="invited",
            field=models.CharField(
                choices=[("listed", "Listed"), ("everyone", "Everyone"), ("groups", "Groups")],
                default="listed",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="invited_groups",
            field=models.ManyToManyField(blank=True, related_name="+", to="questionnaires.group"),
        ),
    ]
