from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("profiles", "0004_part_reused_codes")]

    operations = [
        migrations.DeleteModel("StoredQuiz"),
        migrations.RemoveConstraint("storedmodel", "one_model_in_use"),
        migrations.RemoveField("storedmodel", "in_use"),
        migrations.RemoveField("storedmodel", "lineage"),
    ]
