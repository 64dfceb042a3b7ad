"""A teacher at a round's “Links and mail”."""

from datetime import timedelta

from django.db.models import F

from questionnaires.mailing.sending import send_due_mail
from questionnaires.models import Letter, MailPace
from tests.teacher import Teacher

EVERYONE = ["a1@school.example", "a2@school.example", "b1@school.example"]


class Office(Teacher):
    def __init__(self, client, round_):
        super().__init__(client, round_.questionnaire)
        self.round, self.tab = round_, f"/rounds/{round_.pk}/mail/"
        client.user.email = f"{client.user.username.replace(' ', '.')}@staff.example"
        client.user.save()

    def queue(self, kind="invitations", group=None, **wording):
        return self.submit(f"{self.tab}write/{kind}/" + (f"?group={group.pk}" if group else ""), send="", **wording)

    def send(self, *arguments, **wording):
        self.queue(*arguments, **wording)
        send_due_mail()
        return self.get(self.tab)

    def seat(self, student_id):
        return self.round.seats.get(participant__student_id=student_id)

    def person(self, student_id):
        return f"{self.tab}people/{self.seat(student_id).pk}/"

    def send_again(self, student_id):
        page = self.get(self.person(student_id))
        return self.post(page.address, {"send": page.actions[0]})

    def change(self, student_id, **fields):
        self.round.questionnaire.participants.filter(student_id=student_id).update(**fields)


def let_pass(**duration):
    """For the queue only."""
    time = timedelta(**duration)
    Letter.objects.update(due_at=F("due_at") - time, changed_at=F("changed_at") - time)
    MailPace.objects.update(next_at=F("next_at") - time, paused_until=F("paused_until") - time)


def states():
    return list(Letter.objects.order_by("pk").values_list("state", flat=True))
