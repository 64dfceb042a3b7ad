"""A method for each question that a paper asks of a model."""

from collections.abc import Callable, Collection
from dataclasses import replace
from os import PathLike

from profiles.engine.core.arrays import Progress
from profiles.families.mixture_data import LARGEST_SEED
from questionnaires.errors import InputError

from ..analysis.bootstrap import bootstrap_test
from ..analysis.classification import tabulate_classification
from ..analysis.dependence import check_dependence
from ..analysis.exhibits import Analysis
from ..analysis.number import compare_numbers
from ..analysis.relating import relate_covariates, relate_outcomes
from ..analysis.report import Provenance, write_report
from ..analysis.report_contents import list_analyses
from ..analysis.side_by_side import compare_solutions
from ..analysis.solution import Solution
from ..analysis.standard_errors import estimate_errors
from ..analysis.variables import Variable
from .estimator import NotFitted, check_whole
from .extras import Frame
from .fitting import FrameFit
from .results import NotebookResult
from .rows import find_reordering, read_variables
from .saving import check_destination
from .telling import working


class Analysing:
    """Each analysis is of the rows that the model was fitted to, unless it is given a `frame` of responses, perhaps
    with `sample_weight`. What is drawn at random has the model's seed, unless it is given a `seed`."""

    _fit: FrameFit | None = None

    @property
    def _fitted(self) -> FrameFit:
        if self._fit is None:
            raise NotFitted("This model has not been fitted. Call `fit` first.")
        return self._fit

    def compare_numbers(
        self, frame: Frame = None, *, held_out: bool = True, sample_weight: Frame = None, seed: int | None = None
    ) -> NotebookResult:
        """The table of fits and the elbow plot; with `held_out`, each number's cross-validated log-likelihood too."""
        solution, seed = self._fitted.solve(frame, sample_weight, needs_rows=held_out), self._seed(seed)
        return _run("Comparing", lambda told: compare_numbers(solution, held_out=held_out, seed=seed, progress=told))

    def bootstrap_test(
        self, frame: Frame = None, *, profiles: int | None = None, replicates: int = 100, seed: int | None = None
    ) -> NotebookResult:
        """The bootstrap likelihood ratio test of `profiles - 1` against `profiles`, by default the model's."""
        solution, seed = self._fitted.solve(frame), self._seed(seed)
        return _run(
            "Testing",
            lambda told: bootstrap_test(solution, profiles=profiles, replicates=replicates, seed=seed, progress=told),
        )

    def tabulate_classification(self, frame: Frame = None, *, sample_weight: Frame = None) -> NotebookResult:
        """How surely respondents are assigned: entropy, and the average posteriors in each profile."""
        solution = self._fitted.solve(frame, sample_weight)
        return _run("Classifying", lambda _: tabulate_classification(solution))

    def compare_solutions(
        self, other: "Analysing", frame: Frame = None, *, sample_weight: Frame = None
    ) -> NotebookResult:
        """This model beside another of the same rows, with who moves where."""
        if not isinstance(other, Analysing):
            raise InputError(f"Expected another ProfileModel to compare with; got a {type(other).__name__}.")
        first, second = self._fitted.solve(frame, sample_weight), other._fitted.solve(frame, sample_weight)
        if (order := find_reordering(other._fitted.index_of(frame), self._fitted.index_of(frame))) is not None:
            second = replace(second, responses=second.responses.taking(order))
        return _run("Comparing", lambda _: compare_solutions(first, second))

    def check_dependence(
        self, frame: Frame = None, *, sample_weight: Frame = None, seed: int | None = None
    ) -> NotebookResult:
        """Bivariate residuals: the pairs of questions that go together more than the profiles explain."""
        solution, seed = self._fitted.solve(frame, sample_weight), self._seed(seed)
        return _run("Checking", lambda told: check_dependence(solution, seed=seed, progress=told), unprinted={"pairs"})

    def estimate_errors(self, frame: Frame = None, *, sample_weight: Frame = None) -> NotebookResult:
        """Standard errors of the shares and the probabilities. A loaded model needs the `frame` it was fitted to."""
        solution = self._fitted.solve(frame, sample_weight)
        return _run("Estimating", lambda told: estimate_errors(solution, progress=told))

    def relate_covariates(
        self,
        covariates: Frame,
        frame: Frame = None,
        *,
        reference: int | str | None = None,
        sample_weight: Frame = None,
        seed: int | None = None,
    ) -> NotebookResult:
        """Who is in each profile, by the three-step maximum likelihood method.

        `covariates` is a DataFrame or a Series, aligned with the responses by index. Numbers are taken as numbers;
        a categorical's first level is its reference. `reference` is a profile's name, or its number from 1.
        """
        solution, seed = self._fitted.solve(frame, sample_weight), self._seed(seed)
        variables = self._read_variables(covariates, frame, solution)
        if isinstance(reference, str) and reference not in solution.names:
            raise InputError(f"`reference` is {reference!r}; the profiles are {', '.join(map(repr, solution.names))}.")
        number = solution.names.index(reference) + 1 if isinstance(reference, str) else reference
        return _run("Relating", lambda _: relate_covariates(solution, variables, reference=number, seed=seed))

    def relate_outcomes(
        self, outcomes: Frame, frame: Frame = None, *, sample_weight: Frame = None, seed: int | None = None
    ) -> NotebookResult:
        """What follows from each profile, by the three-step BCH method. `outcomes` are aligned as covariates are."""
        solution, seed = self._fitted.solve(frame, sample_weight), self._seed(seed)
        variables = self._read_variables(outcomes, frame, solution)
        return _run("Relating", lambda _: relate_outcomes(solution, variables, seed=seed))

    def report(
        self,
        path: str | PathLike[str],
        *results: NotebookResult,
        frame: Frame = None,
        covariates: Frame = None,
        outcomes: Frame = None,
        replicates: int = 0,
        title: str = Provenance.title,
        simulated: bool | None = None,
        sample_weight: Frame = None,
        seed: int | None = None,
    ) -> None:
        """Write one self-contained HTML file, with the methods, tables and figures for a paper.

        It has the table of fits, the profiles, the classification and the checks; the bootstrap test if there are
        `replicates`; and any `covariates` and `outcomes`. `results` that you have made are added after those.
        """
        file = check_destination(path)
        if not all(isinstance(result, NotebookResult) for result in results):
            raise InputError("After the path come results of this model's methods. Give responses as `frame=`.")
        solution, seed = self._fitted.solve(frame, sample_weight, needs_check=True), self._seed(seed)
        before, after = (
            () if given is None else self._read_variables(given, frame, solution) for given in (covariates, outcomes)
        )
        with working("Reporting") as progress:
            analyses = list_analyses(
                solution, covariates=before, outcomes=after, replicates=replicates, seed=seed, progress=progress
            )
        analyses += [result.analysis for result in results if result.analysis not in analyses]
        html = write_report(solution, analyses, Provenance(title=title, simulated=simulated, seed=seed))
        file.write_text(html, encoding="utf-8")

    def _seed(self, seed: int | None) -> int:
        return self._fitted.model.fitted.seed if seed is None else check_whole("seed", seed, 0, LARGEST_SEED)

    def _read_variables(self, given: Frame, frame: Frame, solution: Solution) -> list[Variable]:
        return read_variables(given, self._fitted.index_of(frame), len(solution.responses.answers))


def _run(doing: str, analyse: Callable[[Progress], Analysis], unprinted: Collection[str] = ()) -> NotebookResult:
    with working(doing) as progress:
        return NotebookResult(analyse(progress), unprinted)
