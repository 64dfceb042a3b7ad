"""Through the real job worker, killed in mid-send, and through a real backup."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from benchmarks.site import command, shell, site_environment
from tests.smtp import HANG, running_smtp

QUEUE = """
from questionnaires.mailing.audience import MailPurpose
from questionnaires.mailing.queueing import queue_mailing
from tests import factories
owner = User.objects.create_user("owner", "owner@staff.example", "correct horse")
questionnaire = factories.with_questions(owner, *factories.part("q", 2).questions)
round_ = factories.open_round(questionnaire, access="codes")
for name in "abc":
    person = questionnaire.participants.create(name=name, email=name + "@school.example")
    round_.seats.create(participant=person)
queue_mailing(Mailing(round=round_, sender=owner), round_.seats.all(), MailPurpose.INVITATIONS)
"""
RESET = "from eduform.accounts.passwords import request_reset; request_reset('owner@staff.example')"
LATER = """
from datetime import timedelta
from django.utils import timezone
Letter.objects.update(changed_at=timezone.now() - timedelta(minutes=6))
"""
SEND = """
from questionnaires.mailing.sending import send_due_mail
send_due_mail()
print(*Letter.objects.order_by("pk").values_list("state", flat=True))
"""


@contextmanager
def working(folder, environment):
    line, variables = [sys.executable, "-m", "eduform", "worker"], site_environment(folder, **environment)
    variables["TMPDIR"] = str(folder)
    with (
        (folder / "log").open("a") as log,
        subprocess.Popen(line, env=variables, stderr=log, start_new_session=True) as process,
    ):
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_neither_a_killed_worker_nor_a_restored_backup_doubles_mail(tmp_path):
    site, restored, backup = tmp_path / "site", tmp_path / "restored", tmp_path / "backup"
    with running_smtp(tmp_path, "smtps") as smtp:
        environment = smtp.environment("https://forms.school.example")
        command(site, "migrate")
        shell(site, QUEUE)
        command(site, "backup", backup)
        smtp.fail("DATA", HANG, to="b@school.example")
        with working(site, environment):
            smtp.wait_for(2)
            # While the queue is stuck.
            shell(site, RESET, **environment)
            smtp.wait_for(3, seconds=30)
        assert shell(site, LATER + SEND, **environment) == "sent unsure sent"
        command(restored, "restore", backup)
        assert shell(restored, SEND, **environment) == "unsure unsure unsure"
    assert [address.partition("@")[0] for address in smtp.recipients] == ["a", "b", "owner", "c"]
    assert smtp.messages[0].link.startswith("https://forms.school.example/r/")
    assert "/p/" not in (site / "log").read_text()
