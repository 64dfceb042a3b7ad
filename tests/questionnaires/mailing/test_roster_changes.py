"""Mail while the roster changes."""

from django.urls import reverse

from questionnaires.mailing.sending import send_due_mail
from tests.questionnaires.mailing.office import EVERYONE, let_pass, states
from tests.school import arrive
from tests.student import Student


def test_someone_who_started_and_was_removed_gets_no_mail_and_no_link(smtp, office):
    seat = office.seat("A1")
    arrive(seat)
    office.queue()
    office.post(reverse("remove_participant", args=[seat.participant_id]), {"confirmed": ""})
    send_due_mail()
    assert states() == ["withdrawn", "sent", "sent"]
    let_pass(days=2)
    assert "Still to be invited: 0" in office.send("reminders").text
    assert sorted(smtp.recipients) == sorted(EVERYONE[1:] * 2)
    links = b"".join(office.client.get(reverse("download_links", args=[office.round.pk, "csv"])).streaming_content)
    assert [each.key.encode() in links for each in office.round.seats.all()] == [False, True, True]


def test_a_merge_keeps_the_link_that_was_mailed(smtp, office):
    office.change("A1", email="")
    kept, mailed = office.seat("A1"), office.seat("A2")
    office.send()
    merge = reverse("merge_participant", args=[kept.participant_id])
    office.post(merge, {"other": mailed.participant_id, "confirmed": ""})
    assert "only for A student 1" in Student().get(mailed.personal_path).text
    assert "Still to be invited: 0" in office.get(office.tab).text
