"""The model that a notebook fits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np

from profiles.engine.mixture.finding.search import DEFAULT_PRIOR
from profiles.families.protocol import LONGEST_NAME, Words, list_names
from profiles.families.sentences import describe_kind, describe_number
from profiles.families.weighting import describe_weighting
from questionnaires.errors import InputError
from questionnaires.reading.columns.readings import listed

from ..analysis.exhibits import Exhibit, Quantity
from ..analysis.fit_figures import FIT_FIGURES, PROFILES
from ..analysis.profiles import describe_profiles
from ..analysis.solution import Solution
from .analysing import Analysing
from .estimator import ScikitEstimator, check_options
from .extras import Frame, import_pandas
from .fitting import FrameFit, fit_frame
from .replaying import LONGEST_CHUNK, ReplayResult, replay_responses
from .results import NotebookResult
from .saving import check_destination, save_model


class ProfileModel(ScikitEstimator, Analysing):
    """A latent class model of answers to questions with options, with scikit-learn's conventions.

    `profiles` is a number to fit as asked, or several to choose from; by default 1 to 8.
    `mixture` is "ordinal", which keeps styles of answering out of the profiles; "categorical", the classic model; or
    "auto", whichever predicts held-out rows better. The default is "auto", but "categorical" with `prior=0`.
    `prior` is a pseudo-count for each option; 0 is maximum likelihood.
    `starts` are the random starts for each number; by default 12, and 100 for the chosen one.
    `seed` settles the starts, and whatever else is drawn for this model.
    """

    def __init__(
        self,
        profiles: int | Iterable[int] | None = None,
        *,
        mixture: str | None = None,
        prior: float = DEFAULT_PRIOR,
        starts: int | None = None,
        seed: int = 0,
    ) -> None:
        self.profiles, self.mixture, self.prior, self.starts, self.seed = profiles, mixture, prior, starts, seed

    @classmethod
    def _holding(cls, fit: FrameFit) -> Self:
        fitted = fit.model.fitted
        model = cls(fitted.profiles, mixture=fitted.mixture.kind, prior=fitted.prior, seed=fitted.seed)
        model._fit = fit
        return model

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def fit(self, frame: Frame, y: object = None, sample_weight: Frame = None) -> Self:
        """Find the profiles in a DataFrame or a matrix with a row for each respondent and a column for each question.

        Cells are codes or labels, and NaN is no answer. `sample_weight` holds survey weights; a Series is aligned by
        its index. `y` is not used.
        """
        self._fit = None
        self._fit = fit_frame(frame, check_options(**self.get_params()), sample_weight)
        return self

    def fit_predict(self, frame: Frame, y: object = None, sample_weight: Frame = None) -> Frame:
        return self.fit(frame, y, sample_weight).predict()

    def predict_proba(self, frame: Frame = None) -> Frame:
        """Each row's posterior for each profile, from all its answers. A row without any has the profiles' shares."""
        posterior, index = (
            self._fitted.model.fitted.mixture.posterior(self._encode(frame)),
            self._fitted.index_of(frame),
        )
        return posterior if index is None else import_pandas().DataFrame(posterior, index=index, columns=self.names_)

    def predict(self, frame: Frame = None) -> Frame:
        """Each row's likeliest profile, as its place from 0 among the columns of `predict_proba`: 0 is “Profile 1”."""
        return self._by_row(self._fitted.model.fitted.mixture.classify(self._encode(frame)), frame, "profile")

    def score_samples(self, frame: Frame = None) -> Frame:
        """Each row's log-likelihood."""
        values = self._fitted.model.fitted.mixture.log_likelihoods(self._encode(frame))
        return self._by_row(values, frame, "log_likelihood")

    def score(self, frame: Frame, y: object = None, sample_weight: Frame = None) -> float:
        """The mean log-likelihood of the rows that have answers. Higher is better."""
        solution = Solution(self._fitted.model, self._fitted.read(frame, sample_weight))
        if not len(solution.answers):
            raise InputError("The data hold no answers.")
        return float(np.average(solution.mixture.log_likelihoods(solution.answers), weights=solution.weights))

    def _encode(self, frame: Frame) -> np.ndarray:
        return self._fitted.model.encode(self._fitted.read(frame, with_facts=False))

    def _by_row(self, values: np.ndarray, frame: Frame, name: str) -> Frame:
        index = self._fitted.index_of(frame)
        return values if index is None else import_pandas().Series(values, index=index, name=name)

    @property
    def n_profiles_(self) -> int:
        return self._fitted.model.profiles

    @property
    def names_(self) -> list[str]:
        return list_names(self._fitted.words, self.n_profiles_)

    @property
    def mixture_(self) -> str:
        return self._fitted.model.fitted.mixture.kind

    @property
    def weights_(self) -> np.ndarray:
        """The profiles' shares, from the largest."""
        return self._fitted.model.fitted.mixture.weights.copy()

    @property
    def log_likelihood_(self) -> float:
        """Summed over the rows that it was fitted to."""
        if (fitted := self._fitted.model.fitted).from_theory:
            raise AttributeError("These profiles were defined from theory, so they have no log-likelihood.")
        return fitted.chosen.log_likelihood

    @property
    def n_parameters_(self) -> int:
        return self._fitted.model.fitted.mixture.parameters

    @property
    def n_features_in_(self) -> int:
        layout = self._fitted.layout
        return layout.width if layout.labels is None else len(layout.labels)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the columns that are modelled."""
        if (labels := self._fitted.layout.labels) is None:
            raise AttributeError("The model was fitted to an array, whose columns have no names.")
        return np.fromiter(labels, dtype=object, count=len(labels))

    def name_profiles(self, names: Sequence[str]) -> Self:
        """For later tables, plots and reports. A new fit forgets the names, and `save` does not write them."""
        given = [names] if isinstance(names, str) else [str(name).strip() for name in names]
        if len(set(given)) != len(given) or len(given) != self.n_profiles_:
            raise InputError(f"Expected {self.n_profiles_} different names, one for each profile; got {given}.")
        if not all(0 < len(name) <= LONGEST_NAME for name in given):
            raise InputError(f"A profile’s name must have 1 to {LONGEST_NAME} characters.")
        self._fitted.words = [Words(name, "") for name in given]
        return self

    def summary(self) -> NotebookResult:
        """The fit, the profiles' sizes and each one's answers."""
        fit = self._fitted
        analysis = describe_profiles(fit.solve(needs_rows=False))
        fitted, findings, tables = fit.model.fitted, list(analysis.findings), list(analysis.tables)
        if not fitted.from_theory:
            findings += [*(describe_kind(fitted)[:1] if fitted.profiles > 1 else ()), *describe_number(fitted)]
            findings += describe_weighting(fitted.weighting)
            columns = [PROFILES, *FIT_FIGURES]
            row = [fitted.rows, *(getattr(fitted.chosen, column.name) for column in columns)]
            note = "With survey weights, so the log-likelihood is a pseudo-likelihood." if fitted.weighting else ""
            columns.insert(0, Quantity("respondents", "n", ",d"))
            title = f"The fit to {len(fit.model.questions)} questions"
            tables.insert(1, Exhibit("fit", title, columns, [row], note))
        if fit.left_out:
            findings.append(f"Not modelled, by how the file was read: {listed(fit.left_out, 6)}.")
        return NotebookResult(replace(analysis, findings=findings, tables=tables), unprinted={"probabilities"})

    def plot(self, name: str | None = None, *, ax: Any = None) -> Any:
        """Draw each profile's answers, or with "subscales" its scores, and return matplotlib's Axes."""
        return self.summary().plot(name, ax=ax)

    def replay(
        self,
        frame: Frame = None,
        *,
        threshold: float | None = None,
        chunk: int = LONGEST_CHUNK,
        sample_weight: Frame = None,
        seed: int = 0,
    ) -> ReplayResult:
        """Run responses through the adaptive questioning, with at most `chunk` questions on a page."""
        fit = self._fitted
        responses = fit.read(frame, sample_weight)
        is_own = fit.responses is not None and np.array_equal(fit.responses.answers, responses.answers)
        return replay_responses(
            fit.check(), responses, fit.index_of(frame), threshold=threshold, chunk=chunk, seed=seed, is_own=is_own
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file that the `fit` command writes. It holds no responses."""
        check_destination(path)
        save_model(self._fitted.check(), path)
