from django.apps import apps

from benchmarks.site import command, shell
from eduform.site.backup import PASSING

FILL = """
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
# A site that has been upgraded numbers its permissions otherwise than a new one.
permission = Permission.objects.get(codename="add_share")
permission.delete()
permission.save()
user, group = User.objects.create_user("ada"), Group.objects.create(name="Staff")
group.permissions.add(permission)
user.groups.add(group)
user.user_permissions.add(Permission.objects.get(codename="view_user"))
LogEntry.objects.log_actions(user.pk, [group], action_flag=1)
"""
READ = """
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
Group.objects.create(name="Later").permissions.add(Permission.objects.first())
print(sorted(User.objects.get().get_all_permissions()), LogEntry.objects.get().get_edited_object())
"""


def test_groups_permissions_and_the_admins_log_are_restored(tmp_path):
    command(tmp_path / "old", "migrate")
    shell(tmp_path / "old", FILL)
    command(tmp_path / "old", "backup", tmp_path / "backup")
    command(tmp_path / "new", "restore", tmp_path / "backup")
    assert shell(tmp_path / "new", READ) == "['accounts.view_user', 'questionnaires.add_share'] Staff"


def test_every_table_that_is_left_out_exists():
    assert {model._meta.label for model in apps.get_models()} >= PASSING
