import json

import pandas as pd
import pytest
from django.core.management import CommandError

from tests import factories
from tests.eduform.test_commands import run


def replayed_scores(folder, chosen, key):
    (data := folder / "d.csv").write_text(factories.to_csv([["u", "v"], *zip(chosen * 2, "AAABBB", strict=True)]))
    (keys := folder / "k.csv").write_text(f"code,key\nu,{key}\nv,C\n")
    run("fit", data, "--method", "poks", "--key", keys, "--out", folder / "m.json")
    run("replay", folder / "m.json", data, "--out", folder / "rows.csv")
    return pd.read_csv(folder / "rows.csv").full_score.tolist()


@pytest.mark.parametrize(
    ("chosen", "key", "right"),
    [("BCD", "A", [0, 0, 0]), ("BBB", "A", [0, 0, 0]), ("BCD", "c", [0, 1, 0]), ("123", "B", [0, 1, 0])],
)
def test_a_key_is_never_mistaken_for_another_option(tmp_path, chosen, key, right):
    assert replayed_scores(tmp_path, chosen, key) == right * 2
    assert (json.loads((tmp_path / "m.json").read_text())["prior"][0] < -1) == (not any(right))


def test_a_letter_is_no_key_to_options_in_no_known_order(tmp_path):
    with pytest.raises(CommandError, match="the key of “u” is “A”, but its column holds"):
        replayed_scores(tmp_path, ["Paris", "Rome", "Oslo"], "A")


def test_a_quiz_fit_spares_its_key_file_and_refuses_options_about_profiles(tmp_path):
    replayed_scores(tmp_path, "BCD", "B")
    line = "fit", tmp_path / "d.csv", "--method", "poks", "--key", tmp_path / "k.csv", "--out"
    with pytest.raises(CommandError, match=r"k\.csv"):
        run(*line, tmp_path / "k.csv")
    with pytest.raises(CommandError, match="no options about profiles"):
        run(*line, tmp_path / "m.json", "--threshold", "0.9")
    assert list(run(*line, tmp_path / "m.json")["gain"]) == ["poks", "best", "none"]
