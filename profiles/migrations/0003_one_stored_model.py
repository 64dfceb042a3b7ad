"""Quizzes become stored models, a lineage becomes one model with its tunings, and attempts get their state."""

import json
from datetime import timedelta
from itertools import groupby
from typing import Any

from django.db import migrations
from django.utils import timezone

TUNED = ("questions", "stopping", "forecast", "dry_run", "missing_rows")

Data = dict[str, Any]
Pins = dict[str, tuple[int, bool]]


def convert(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias

    def table(name: str) -> Any:
        return apps.get_model(name).objects.using(alias)

    for questionnaire in table("questionnaires.Questionnaire").only("pk"):
        tables = {
            name: table(f"profiles.{name}").filter(questionnaire=questionnaire)
            for name in ("Fit", "StoredModel", "StoredQuiz")
        }
        attempts = table("questionnaires.Attempt").filter(round__questionnaire=questionnaire)
        versions = list(table("questionnaires.Version").filter(questionnaire=questionnaire).order_by("-number"))
        references = set(attempts.values_list("guide_reference", flat=True).distinct())
        pinned = {pin for reference in references for pin in reference.split()}

        name_actions(tables["Fit"], tables["StoredModel"])
        pins = merge_lineages(tables["StoredModel"], tables["Fit"], table("profiles.Tuning"), pinned)
        pins |= adopt_quizzes(tables, table("profiles.Tuning"), versions)
        parts = {version.pk: [part["code"] for part in version.content["parts"]] for version in versions}
        for pk, version_id in list(attempts.values_list("pk", "round__version_id")):
            same = table("questionnaires.Attempt").filter(pk=pk)
            state = gather_state(same.values().get(), parts[version_id], pins)
            same.update(state=json.dumps(state, separators=(",", ":")))


def name_actions(fits: Any, stored_models: Any) -> None:
    fits.filter(tuned__isnull=False).update(action="tune")
    for stored in stored_models.select_related("fit"):
        if stored.fit.tuned_id is None and not stored.fit.options:
            fits.filter(pk=stored.fit_id).update(action="theory" if stored.content["from_theory"] else "upload")


def merge_lineages(stored_models: Any, fits: Any, tunings: Any, pinned: set[str]) -> Pins:
    """What each old pin has become: its tuning, and whether that stops early. One profile needs no pin."""
    pins, now = {}, timezone.now()
    for _lineage, found in groupby(list(stored_models.order_by("lineage", "pk")), key=lambda stored: stored.lineage):
        first, *later = rows = list(found)
        # The newest tuning is the one that students get.
        for row in sorted(rows, key=lambda stored: stored.in_use):
            content = {} if row is first else {name: row.content[name] for name in TUNED}
            tuning = tunings.create(stored_model=first, content=content)
            if len(row.content["weights"]) > 1:
                pins[f"{row.part}:{row.pk}"] = tuning.pk, not row.content["missing_rows"]
        if any(row.in_use for row in rows):
            stored_models.filter(pk=first.pk).update(chosen_at=now)
        elif any(f"{row.part}:{row.pk}" in pinned for row in rows):
            stored_models.filter(pk=first.pk).update(chosen_at=min(first.fit.created_at, now - timedelta(seconds=1)))
        fits.filter(tuned__in=later).update(tuned=first)
        stored_models.filter(pk__in=[row.pk for row in later]).delete()
    return pins


def adopt_quizzes(tables: dict[str, Any], tunings: Any, versions: list[Any]) -> Pins:
    """A quiz had no record of its fit, so it gets the date of the last. New attempts got the newest quiz."""
    pins, newest = {}, {}
    searches = list(tables["Fit"].filter(action="find", status="done").order_by("pk"))
    for quiz in tables["StoredQuiz"].order_by("pk"):
        shared = {"questionnaire_id": quiz.questionnaire_id, "part": quiz.part}
        version = version_of(quiz, versions)
        dates = [each.created_at for each in searches if each.part in ("", quiz.part)]
        action = "find" if dates or version.questionnaire.samples.exists() else "upload"
        fit = tables["Fit"].create(
            version=version, action=action, with_attempts=not quiz.simulated, status="done", **shared
        )
        tables["Fit"].filter(pk=fit.pk).update(created_at=dates[-1] if dates else version.created_at)
        stored = newest[quiz.part] = tables["StoredModel"].create(
            fit=fit, simulated=quiz.simulated, content=quiz.content, chosen_at=timezone.now(), **shared
        )
        pins[f"{quiz.part}@{quiz.pk}"] = tunings.create(stored_model=stored).pk, not quiz.content["missing_rows"]
    for part, stored in newest.items():
        of_settings = tables["Fit"].filter(part=part, tuned__isnull=True).exclude(settings={})
        of_settings.update(action="tune", tuned=stored)
    return pins


def version_of(quiz: Any, versions: list[Any]) -> Any:
    """The latest that has its questions and keys."""

    def keys(questions: list[Data]) -> set[tuple[str, str]]:
        return {(question["code"], question["key"]) for question in questions if question["key"]}

    parts = [(version, part) for version in versions for part in version.content["parts"] if part["code"] == quiz.part]
    suited = (version for version, part in parts if keys(part["questions"]) == keys(quiz.content["questions"]))
    return next(suited, parts[0][0])


def gather_state(attempt: Data, parts: list[str], pins: Pins) -> Data:
    """Version 1 of the state. A reference was like "part1:12 part3@4"."""
    pinned = {
        pin.replace("@", ":").rpartition(":")[0]: pins[pin] for pin in attempt["guide_reference"].split() if pin in pins
    }
    routes = {}
    for code in parts:
        pin, stops_early = pinned.get(code, (None, False))
        route = dict(attempt["routes"].get(code, {}))
        pages = zip(route.pop("pages", []), route.pop("seconds", []), strict=True)
        route["pages"] = [{"codes": codes, "seconds": seconds} for codes, seconds in pages]
        route["asking"] = {"pin": pin, "adaptive": stops_early and attempt["origin"] == "adaptive"}
        for moment, told in attempt["told"].get(code, {}).items():
            route[moment] = {("quiz" if name == "score" else name): value for name, value in told.items()}
        routes[code] = route
    return {
        "version": 1,
        "answers": attempt["answers"],
        "comments": attempt["comments"],
        "routes": routes,
        "log": attempt["log"],
        "place": [attempt["part_index"], attempt["page_index"]],
    }


class Migration(migrations.Migration):
    dependencies = [("profiles", "0002_tunings"), ("questionnaires", "0003_seat_participants")]

    operations = [migrations.RunPython(convert)]
