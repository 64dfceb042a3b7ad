import json

import pytest

from questionnaires.errors import InputError
from questionnaires.schema import attempts
from questionnaires.schema.attempts import AttemptState, read_state, write_state
from questionnaires.schema.upgrades import Format, read_definition, write_definition

OPTIONS = [{"code": "1", "label": "No"}, {"code": "2", "label": "Yes"}]
FIRST_VERSION = {
    "title": "T",
    "parts": [
        {"code": "a", "title": "A", "questions": [{"code": "q", "text": "Q", "options": OPTIONS}]},
        {"code": "b", "title": "B", "questions": [{"code": "r", "text": "R", "options": OPTIONS, "key": "2"}]},
    ],
}


def test_the_parts_of_a_first_version_get_their_kinds():
    definition = read_definition(FIRST_VERSION)
    assert [part.kind for part in definition.parts] == ["survey", "quiz"]
    assert read_definition(json.loads(json.dumps(write_definition(definition)))) == definition


@pytest.mark.parametrize("version", [0, 3, "1", True, None])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(InputError, match="format version"):
        read_definition(FIRST_VERSION | {"version": version})


def test_an_older_state_passes_through_each_later_step(monkeypatch):
    stored = write_state(AttemptState(answers={"q": "1"}))
    steps = (lambda data: data | {"comments": {"q": "two"}}, lambda data: data | {"answers": data["comments"]})
    monkeypatch.setattr(attempts, "STATE", Format("attempt", steps))
    monkeypatch.setattr(attempts, "_CURRENT", '{"version":3,')
    assert read_state(stored) == AttemptState(version=3, answers={"q": "two"}, comments={"q": "two"})
