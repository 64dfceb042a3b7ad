"""What students wrote in their own words."""

from collections import defaultdict
from dataclasses import dataclass

from ..anonymity import released
from ..models import Round
from ..schema.definition import fold


@dataclass(frozen=True)
class Writing:
    kind: str  # "answer" to a free-text question, or "comment"
    name: str  # empty in an anonymous round
    text: str


def gather_writings(round_: Round) -> dict[str, list[Writing]]:
    """By question code, and sorted by their text: a recognisable one must not lead to its writer's others."""
    free = [question.code for question in round_.definition.questions if question.kind.is_written]
    found, attempts = defaultdict(list), released(round_)
    for name, comments in attempts.exclude(comments={}).values_list("name", "comments"):
        for code, text in comments.items():
            found[code].append(Writing("comment", name, text))
    for name, answers in attempts.values_list("name", "answers") if free else ():
        for code in free:
            if answers.get(code):
                found[code].append(Writing("answer", name, answers[code]))
    return {code: sorted(writings, key=lambda each: (fold(each.text), each.text)) for code, writings in found.items()}
