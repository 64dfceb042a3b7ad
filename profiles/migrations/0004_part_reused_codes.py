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
        for version, codes in zip(versions, find_new_codes(versions), strict=True):
            if not codes:
                continue
            recode_definition(version.content, codes)
            version.save()
            if version is versions[-1]:
                recode_definition(questionnaire.draft_content, codes)
                questionnaire.save()
            for sample in table("questionnaires.Sample").filter(version=version):
                recode_questions(sample.questions, codes)
                sample.save()
            for attempt in table("questionnaires.Attempt").filter(round__version=version):
                attempt.state = json.dumps(recode_state(json.loads(attempt.state), codes), separators=(",", ":"))
                attempt.save()
            stored_models = table("profiles.StoredModel").filter(fit__version=version)
            for row in (*stored_models, *table("profiles.Tuning").filter(stored_model__in=stored_models)):
                recode_questions(row.content.get("questions", []), codes)
                row.save()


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


def recode_state(state: Data, codes: dict[str, str]) -> Data:
    for name in ("answers", "comments"):
        state[name] = {codes.get(code, code): value for code, value in state[name].items()}
    for route in state["routes"].values():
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
