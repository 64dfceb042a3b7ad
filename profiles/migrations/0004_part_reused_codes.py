"""A spreadsheet could give a deleted question's code to another question, which then attracted its answers.
The later question gets the code that it would get now: Q1.v2 for Q1."""

import json
from itertools import count
from typing import Any

from django.db import migrations

Data = dict[str, Any]


def part_codes(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias

    def table(name: str) -> Any:
        return apps.get_model(name).objects.using(alias)

    for questionnaire in table("questionnaires.Questionnaire"):
        versions = list(table("questionnaires.Version").filter(questionnaire=questionnaire).order_by("number"))
        new_codes = {version.pk: codes for version, codes in zip(versions, find_new_codes(versions), strict=True)}
        if not any(new_codes.values()):
            continue
        recode_definition(questionnaire.draft_content, new_codes[versions[-1].pk])
        questionnaire.save()
        tunings = table("profiles.Tuning").filter(stored_model__questionnaire=questionnaire)
        for version in versions:
            codes, pins = new_codes[version.pk], copy_models(tunings, version, new_codes)
            recode_definition(version.content, codes)
            version.save()
            for sample in table("questionnaires.Sample").filter(version=version):
                recode_questions(sample.questions, codes)
                sample.save()
            for attempt in table("questionnaires.Attempt").filter(round__version=version):
                attempt.state = json.dumps(recode_state(json.loads(attempt.state), codes, pins), separators=(",", ":"))
                attempt.save()
        for stored in table("profiles.StoredModel").filter(questionnaire=questionnaire):
            for row in (stored, *stored.tunings.all()):
                recode_questions(row.content.get("questions", []), new_codes[stored.fit.version_id])
                row.save()


def copy_models(tunings: Any, version: Any, new_codes: dict[int, dict[str, str]]) -> dict[int, int]:
    """Attempts may have pinned a model that knows the code's other question. They get a copy for their own version,
    which nobody else does. Returns the copies' pins, by the old ones."""
    states = version.rounds.filter(attempts__isnull=False).values_list("attempts__state", flat=True)
    pinned = {route["asking"]["pin"] for state in states for route in json.loads(state)["routes"].values()}
    copies, pins = {}, {}
    for tuning in list(tunings.filter(pk__in=pinned - {None}).order_by("pk")):
        stored = tuning.stored_model
        theirs, ours = new_codes[stored.fit.version_id], new_codes[version.pk]
        if all(theirs.get(each["code"]) == ours.get(each["code"]) for each in stored.content["questions"]):
            continue
        if (original := stored.pk) not in copies:
            copies[original] = copy_row(stored, fit=copy_row(stored.fit, version=version), chosen_at=None, in_use=False)
        old_pin = tuning.pk
        pins[old_pin] = copy_row(tuning, stored_model=copies[original]).pk
    return pins


def copy_row(row: Any, **changes: Any) -> Any:
    row.pk, row._state.adding = None, True
    for name, value in changes.items():
        setattr(row, name, value)
    row.save()
    return row


def find_new_codes(versions: list[Any]) -> list[dict[str, str]]:
    """For each version, by old code. A question that came back unchanged keeps its own."""
    taken = {question["code"].casefold() for version in versions for question in questions_of(version.content)}
    last_seen: Data = {}
    before, current, found = set[str](), {}, []
    for version in versions:
        present = {question["code"]: question for question in questions_of(version.content)}
        for code, question in present.items():
            asked = question["text"], question["options"]
            if code not in before and last_seen.get(code, asked) != asked:
                candidates = (f"{code[:34].rstrip('_')}.v{number}" for number in count(2))
                current[code] = next(each for each in candidates if each.casefold() not in taken)
                taken.add(current[code].casefold())
            last_seen[code] = asked
        before = set(present)
        found.append({code: new for code, new in current.items() if code in present})
    return found


def questions_of(content: Data) -> list[Data]:
    return [question for part in content["parts"] for question in part["questions"]]


def recode_definition(content: Data, codes: dict[str, str]) -> None:
    recode_questions(questions_of(content), codes)


def recode_questions(questions: list[Data], codes: dict[str, str]) -> None:
    for question in questions:
        question["code"] = codes.get(question["code"], question["code"])


def recode_state(state: Data, codes: dict[str, str], pins: dict[int, int]) -> Data:
    for name in ("answers", "comments"):
        state[name] = {codes.get(code, code): value for code, value in state[name].items()}
    for route in state["routes"].values():
        route["asking"]["pin"] = pins.get(route["asking"]["pin"], route["asking"]["pin"])
        route["changed"] = [codes.get(code, code) for code in route.get("changed", [])]
        for page in route["pages"]:
            page["codes"] = [codes.get(code, code) for code in page["codes"]]
    for event in state["log"]:
        if event.get("question") in codes:
            event["question"] = codes[event["question"]]
    return state


class Migration(migrations.Migration):
    dependencies = [("profiles", "0003_one_stored_model")]
    run_before = [("questionnaires", "0004_drop_untyped_fields")]

    operations = [migrations.RunPython(part_codes)]
