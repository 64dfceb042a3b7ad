"""Simulated responses as data frames."""

import numpy as np
import pandas as pd

from eduform import ProfileModel

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def simulate(rows=200, questions=6, seed=0):
    """Codes from 1 to 5 of two groups, the larger of which answers low; and who is in the smaller."""
    rng = np.random.default_rng(seed)
    is_high = rng.random(rows) < 0.35
    codes = rng.normal(2.2 + 1.7 * is_high[:, None], 1, (rows, questions)).round().clip(1, 5).astype(int)
    return pd.DataFrame(codes, columns=[f"item{n}" for n in range(1, questions + 1)]), is_high


def quick(profiles=2, **options):
    return ProfileModel(profiles, **{"mixture": "categorical", "starts": 2} | options)


def options_of(model, question):
    table = model.summary()["probabilities"]
    return table.loc[[question], "option"].tolist()
