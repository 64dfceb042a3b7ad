"""Who a user of an LMS is on a questionnaire's roster."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac

from questionnaires.models import Participant
from questionnaires.reading.rosters.entries import id_key
from questionnaires.reading.rosters.rows import MOST_PEOPLE, too_many_people

from .claims import LmsUser
from .models import CourseLink, Learner

KEYS = {"student_id": id_key, "email": str.lower}


class LearnerMatcher:
    """Finds users on the questionnaire's roster: by their id in the LMS, their student id or their e-mail address."""

    def __init__(self, link: CourseLink, users: Sequence[LmsUser]) -> None:
        self.platform_id, self.questionnaire_id = link.course.platform_id, link.round.questionnaire_id
        learners = Learner.objects.filter(platform_id=self.platform_id, questionnaire_id=self.questionnaire_id)
        known = learners.filter(subject__in=[user.subject for user in users]).select_related("participant")
        self.learners = {learner.subject: learner for learner in known}
        self.people = Participant.objects.filter(questionnaire_id=self.questionnaire_id)
        has_id = Q(*(_may_have_id(user.student_id) for user in users if user.student_id), _connector=Q.OR)
        has_email = Q(lower_email__in=[user.email.lower() for user in users if user.email])
        lowered = self.people.alias(lower_email=Lower("email"))
        self.alike: list[Participant] = list(lowered.filter(has_id | has_email))
        self.ties = set(Learner.objects.filter(participant__in=self.alike).values_list("participant", "platform"))
        self.added = 0
        self.renamed: set[int] = set()  # the ids of those who have lost a stand-in name

    def find_known(self, user: LmsUser) -> Participant | None:
        learner = self.learners.get(user.subject)
        return learner.participant if learner else self._match(user)

    def find_learner(self, user: LmsUser) -> Learner:
        if user.subject not in self.learners:
            participant = self._match(user) or self._add_participant()
            self.learners[user.subject] = Learner.objects.create(
                platform_id=self.platform_id,
                questionnaire_id=self.questionnaire_id,
                subject=user.subject,
                participant=participant,
            )
            self.ties.add((participant.pk, self.platform_id))
        self._fill_blanks(self.learners[user.subject].participant, user)
        return self.learners[user.subject]

    def _sharing(self, field: str, value: str) -> list[Participant]:
        key = KEYS[field]
        return [each for each in self.alike if value and key(getattr(each, field)) == key(value)]

    def _match(self, user: LmsUser) -> Participant | None:
        """A wrong match would hand over another person's attempt, so any doubt makes a new participant."""
        by_email = self._sharing("email", user.email)
        found = self._sharing("student_id", user.student_id) or [
            each for each in by_email if not (each.student_id and user.student_id)
        ]
        if len(found) != 1:
            return None
        platforms = {platform for participant, platform in self.ties if participant == found[0].pk}
        # Two schools may give out the same number.
        is_anothers = self.platform_id in platforms or (platforms and found[0] not in by_email)
        return None if is_anothers else found[0]

    @cached_property
    def _room(self) -> int:
        return MOST_PEOPLE - self.people.on_roster().count()

    def _add_participant(self) -> Participant:
        if self.added >= self._room:
            raise too_many_people()
        participant = Participant(questionnaire_id=self.questionnaire_id)
        participant.name = _stand_in_name(participant)
        participant.save()
        self.added += 1
        return participant

    def _fill_blanks(self, participant: Participant, user: LmsUser) -> None:
        """What a teacher has entered stays, and no id or address is given to a second person."""
        changes = {
            field: value
            for field, value in (("student_id", user.student_id), ("email", user.email))
            if value and not getattr(participant, field) and not self._sharing(field, value)
        }
        if user.name and participant.name == _stand_in_name(participant):
            changes["name"] = user.name
            self.renamed.add(participant.pk)
        if changes:
            for field, value in changes.items():
                setattr(participant, field, value)
            participant.save(update_fields=list(changes))
            self.alike = [each for each in self.alike if each != participant] + [participant]


def _may_have_id(student_id: str) -> Q:
    """A few more than have its `id_key`: a number may have zeros before it, and its thousands set apart."""
    key = id_key(student_id)
    alike = Q(student_id__endswith=key[-3:]) if key.isdecimal() else Q(student_id__iexact=key)
    return alike | Q(student_id__iexact=student_id)


def _stand_in_name(participant: Participant) -> str:
    """Not their pseudonym itself, which downloads give in place of a name."""
    return "Student " + salted_hmac("stand-in", participant.pseudonym, algorithm="sha256").hexdigest()[:6].upper()
