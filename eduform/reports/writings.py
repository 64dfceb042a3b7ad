"""What students wrote in their own words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.definition import Definition, fold


@dataclass(frozen=True)
class Writing:
    kind: str  # "answer" to a free-text question, or "comment"
    name: str  # empty in an anonymous round
    text: str


def gather_writings(definition: Definition, attempts: Iterable[tuple[str, AttemptState]]) -> dict[str, list[Writing]]:
    """From each attempt's name and state. They are by question code, and sorted by their text: a recognisable
    one must not lead to its writer's others."""
    written = [question.code for question in definition.questions if question.kind.is_written]
    found = defaultdict(list)
    for name, state in attempts:
        for code, text in state.comments.items():
            found[code].append(Writing("comment", name, text))
        for code in written:
            if answer := state.answers.get(code):
                found[code].append(Writing("answer", name, answer))
    return {
        code: sorted(writings, key=lambda each: (fold(each.text), each.text, each.name))
        for code, writings in found.items()
    }
