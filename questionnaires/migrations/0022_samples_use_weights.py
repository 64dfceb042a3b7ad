from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0021_downloads_by_group_and_scope")]

    # Earlier samples were imported on the word that no figure uses their weights, so theirs start turned off.
    operations = [
        migrations.AddField(model_name="sample", name="uses_weights", field=models.BooleanField(default=False)),
        migrations.AlterField(model_name="sample", name="uses_weights", field=models.BooleanField(default=True)),
    ]
