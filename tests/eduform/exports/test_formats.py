import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from eduform.exports import columns, formats
from eduform.exports.tables import TABLES
from profiles.engine import api
from profiles.families.protocol import FitOptions
from profiles.jobs import start_fit
from profiles.training import Training
from questionnaires.schema.definition import Option, Question
from questionnaires.schema.responses import join_responses
from tests import factories
from tests.student import Page, Student


def fetch(client, path):
    content = b"".join(client.get(path).streaming_content)
    if ".sav" in path:
        return pyreadstat.read_sav(io.BytesIO(content))[0].replace("", np.nan)
    return (
        pd.read_excel(io.BytesIO(content), engine="openpyxl") if ".xlsx" in path else pd.read_csv(io.BytesIO(content))
    )


@pytest.fixture
def answered(adaptive_round):
    student = Student(adaptive_round)
    student.send(comments={student.page.questions[0]: "Hyvä"})
    student.finish("3")
    Student(factories.open_round(adaptive_round.questionnaire, full_form_percent=100)).finish("1")
    return adaptive_round


@pytest.mark.parametrize("table", sorted(TABLES.keys() - {"quiz"}))
def test_every_format_holds_the_same_table(owner, answered, table):
    plain, *others = (fetch(owner, f"/rounds/{answered.pk}/{table}.{suffix}") for suffix in ("csv", "xlsx", "sav"))
    assert len(plain)
    for other in others:
        numeric = plain.select_dtypes("number").columns
        other[numeric] = other[numeric].apply(pd.to_numeric)
        pd.testing.assert_frame_equal(plain, other, check_dtype=False)


def test_spss_gets_variable_and_value_labels(owner, answered):
    content = b"".join(owner.get(f"/rounds/{answered.pk}/wide.sav").streaming_content)
    meta = pyreadstat.read_sav(io.BytesIO(content))[1]
    assert meta.column_names_to_labels["a1"] == "Statement a1"
    assert meta.variable_value_labels["a1"] == {1: "Never", 2: "Sometimes", 3: "Always"}


def test_text_cannot_run_and_numbers_stay_numbers(owner):
    options = (Option("-1", "=1+1"), Option("0", "{=A1}"))
    round_ = factories.open_round(
        factories.with_questions(owner.user, Question("to", "?", options), Question("a-b", "?", options))
    )
    Student(round_, name="=cmd").send(choose={"to": "-1", "a-b": "0"})
    base = f"/rounds/{round_.pk}/wide"
    assert fetch(owner, f"{base}.csv")[["name", "to"]].to_numpy().tolist() == [["'=cmd", -1]]
    assert fetch(owner, f"{base}.csv?labels")["to"].tolist() == ["'=1+1"]
    sheet = openpyxl.load_workbook(io.BytesIO(b"".join(owner.get(f"{base}.xlsx?labels").streaming_content))).active
    assert {cell.data_type for cell in sheet[2]} == {"s", "n"}
    assert fetch(owner, f"{base}.sav")["a_b"].tolist() == [0]


def test_predictions_never_stand_in_an_answers_column(owner, answered):
    long = fetch(owner, f"/rounds/{answered.pk}/long.csv")
    assert (long.answer.notna() == (long.state == "answered")).all()
    assert (long.predicted.notna() == (long.state == "not_asked")).all()
    assert set(long.state) == {"answered", "skipped", "not_asked"}
    assert long[["version", "model", "p1"]].notna().all(axis=None)


def test_a_sample_comes_out_with_its_rows_and_profiles(owner, fitted):
    sample = fitted.samples.get()
    wide = fetch(owner, f"/samples/{sample.pk}/wide.csv")
    assert wide.row.tolist() == list(range(2, 302))
    assert (wide[[q.code for q in fitted.definition.questions]].to_numpy() == sample.responses.answers + 1).all()
    assert (
        wide.a__profile - 1
        == fitted.stored_models.get(part="a").model.fitted.mixture.classify(sample.responses.answers[:, :12])
    ).all()


def test_subscale_scores_are_marked_where_they_rest_on_predictions(owner):
    sample = factories.as_responses(factories.correlated_answers(300, np.random.default_rng(0), questions=15))
    questionnaire = factories.with_questions(owner.user, *sample.questions)
    factories.add_sample(questionnaire, sample.answers)
    factories.fit(questionnaire, profiles=(2,))
    Student(factories.open_round(questionnaire)).finish("5")
    wide = fetch(owner, f"/questionnaires/{questionnaire.pk}/wide.csv")
    np.testing.assert_allclose(wide.p__s0__score[:300], sample.answers[:, ::3].mean(axis=1) + 1, atol=1e-4)
    assert (wide.p__s0__score_se > 0).tolist() == [False] * 300 + [True]


@pytest.mark.parametrize("variant", ["csv", "csv?labels", "xlsx", "sav"])
def test_our_own_wide_export_imports_again_unchanged(owner, answered, variant):
    questionnaire = answered.questionnaire
    address = f"/questionnaires/{questionnaire.pk}"
    before, content = (
        fetch(owner, f"{address}/wide.csv"),
        b"".join(owner.get(f"{address}/wide.{variant}").streaming_content),
    )
    questionnaire.samples.all().delete()
    preview = owner.post(f"{address}/import/", {"file": SimpleUploadedFile("again", content)})["Location"]
    owner.post(preview, Page(owner.get(preview), preview).fields | {"confirm": ""})
    after = fetch(owner, f"/samples/{questionnaire.samples.get().pk}/wide.csv")
    same = [
        "origin",
        "a__confidence",
        *(name for q in questionnaire.definition.questions for name in (q.code, f"{q.code}__state")),
    ]
    pd.testing.assert_frame_equal(before[same], after[same])
    assert (set(after.origin), after.key.tolist()) == ({"imported", "adaptive", "full_form"}, before.attempt.tolist())
    questions = questionnaire.definition.parts[0].modelled
    job = start_fit(questionnaire, FitOptions(), with_attempts=True)
    training = join_responses(questions, Training(job).sources(questions))
    assert (len(training.answers), training.adaptive.sum()) == (302, 1)


def test_a_table_too_large_for_its_format_is_refused_at_once(owner, answered, monkeypatch):
    monkeypatch.setitem(formats.MOST_CELLS, "xlsx", 10)
    assert "CSV has no limit" in owner.get(f"/rounds/{answered.pk}/wide.xlsx", follow=True).text


def test_the_command_writes_what_the_browser_gets_and_keeps_anonymity(owner, answered, tmp_path):
    call_command("export", "--round", answered.pk, "--table", "long", "--out", tmp_path / "a.csv", stdout=io.StringIO())
    assert (tmp_path / "a.csv").read_bytes() == b"".join(owner.get(f"/rounds/{answered.pk}/long.csv").streaming_content)
    secret = factories.open_round(answered.questionnaire, named=False, name="Secret")
    Student(secret).finish("1")
    with pytest.raises(CommandError, match="five or more"):
        call_command("export", "--round", secret.pk, "--out", tmp_path / "b.csv")
    assert "Secret" not in set(fetch(owner, f"/questionnaires/{secret.questionnaire_id}/wide.csv").source)


def test_the_analysts_page_defines_every_column_and_its_python_runs():
    page = (settings.ASSET_DIR / "docs" / "analysts.md").read_text()
    assert [name for name in (*columns.TEXT, *columns.NUMBERS) if f"`{name}`" not in page] == []
    example = next(code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "profiles.engine" in code)
    exec(example, names := {"answers": factories.correlated_answers(300, np.random.default_rng(0))})
    assert isinstance(names["fitted"], api.FittedMixture)
