"""StepMix's third steps, run on given posteriors."""

import warnings
from typing import Any

import numpy as np
from stepmix.stepmix import StepMix  # type: ignore[import-untyped]


class OnPosteriors(StepMix):
    """Its own first step is run, and then set aside."""

    def predict_proba_class(self, X: Any, Y: Any = None) -> Any:
        return self.given


def third_step(posterior: np.ndarray, values: np.ndarray, structural: str, correction: str) -> Any:
    """The structural model's parameters."""
    model = OnPosteriors(
        n_components=posterior.shape[1],
        n_steps=3,
        measurement="binary",
        structural=structural,
        correction=correction,
        assignment="modal",
        max_iter=20_000,
        abs_tol=1e-13,
        random_state=0,
        verbose=0,
        progress_bar=0,
    )
    model.given = posterior
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.fit(np.zeros((len(posterior), 1)), values)
    return model.get_parameters()["structural"]
