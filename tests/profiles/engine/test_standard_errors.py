"""Standard errors, against numerical derivatives and closed forms, on simulated answers."""

import numpy as np
import pytest
from scipy import sparse

from profiles.engine.core.arrays import option_mask
from profiles.engine.inference import information
from profiles.engine.inference.information import RowScores, complete_data, is_identifiable
from profiles.engine.inference.parametrisation import Parametrisation
from profiles.engine.inference.standard_errors import ErrorSource, Obstacle, standard_errors
from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.finding.em import climb, expect
from profiles.engine.mixture.finding.ordinal import likelihood_like
from tests.factories import low_and_high, ordinal_mixture, random_mixture

STEP = 1e-4


def fit_near(truth, answers, prior, weights=None):
    likelihood = likelihood_like(truth, answers, prior, weights)
    return likelihood.to_mixture(climb(likelihood, likelihood.from_mixture(truth), slack=1e-3).logs[0])


def small_mixture(kind):
    rng = np.random.default_rng(0)
    if kind == "categorical":
        return random_mixture(rng, 2, (3, 2, 4, 2, 3), concentration=2)
    return ordinal_mixture(rng, 2, [-1.5, 1.5], (5, 2, 3, 3, 5, 4), (True, False, True, False, True, True), spread=1.5)


def with_gaps(truth, rows, rng):
    answers = truth.sample(rows, rng)[0]
    answers[:, 1:][rng.random(answers[:, 1:].shape) < 0.15] = -1
    return answers


def differentiate(function, at):
    steps = STEP * np.eye(len(at))
    return np.stack([(function(at + step) - function(at - step)) / (2 * STEP) for step in steps], axis=-1)


def reported(mixture, shares, table):
    return np.concatenate([shares, table[:, option_mask(mixture.sizes)].ravel()])


def parameters_of(mixture):
    layout = Parametrisation(mixture)
    logs = np.log(layout.chances)
    logits = logs - logs[..., layout.firsts][..., layout.groups]
    design = np.vstack([layout.logits(*component).toarray() for component in layout.components])
    return np.linalg.lstsq(design, logits.ravel())[0]


@pytest.mark.parametrize("kind", ["categorical", "ordinal"])
@pytest.mark.parametrize(("prior", "is_weighted"), [(0, False), (1, False), (0, True), (2, True)])
def test_errors_are_those_of_numerical_derivatives_of_what_the_search_maximises(kind, prior, is_weighted):
    rng, truth = np.random.default_rng(1), small_mixture(kind)
    answers = with_gaps(truth, 900, rng)
    weights = rng.uniform(0.2, 1.8, 900) if is_weighted else np.ones(900)
    weights /= weights.mean()
    mixture = fit_near(truth, answers, prior, weights)
    layout, at = Parametrisation(mixture), parameters_of(mixture)
    assert layout.count == mixture.parameters
    assert np.allclose(layout.mixture_at(at).tables, mixture.tables)

    likelihood = likelihood_like(mixture, answers, prior, weights)

    def objective_and_prior(parameters):
        moved = layout.mixture_at(parameters)
        objective = expect(likelihood, likelihood.from_mixture(moved))[1][0]
        return np.array([objective, objective - weights @ moved.log_likelihoods(answers)])

    def figures(parameters):
        moved = layout.mixture_at(parameters)
        return reported(moved, moved.weights, moved.table)

    curvature, of_prior = np.zeros((2, len(at), len(at)))
    steps = 10 * STEP * np.eye(len(at))
    for a, b in zip(*np.triu_indices(len(at)), strict=True):
        corners = [x * y * objective_and_prior(at + x * steps[a] + y * steps[b]) for x in (1, -1) for y in (1, -1)]
        curvature[[a, b], [b, a]], of_prior[[a, b], [b, a]] = -sum(corners) / (20 * STEP) ** 2
    scores = differentiate(lambda each: layout.mixture_at(each).log_likelihoods(answers), at) * weights[:, None]
    inverse, slopes = np.linalg.inv(curvature), differentiate(figures, at)
    if is_weighted:
        estimator, covariance = ErrorSource.SANDWICH, inverse @ (scores.T @ scores + of_prior) @ inverse
    elif kind == "categorical" and not prior:
        estimator, covariance = ErrorSource.OUTER_PRODUCT, np.linalg.inv(scores.T @ scores)
    else:
        estimator, covariance = ErrorSource.OBSERVED, inverse

    errors = standard_errors(mixture, answers, prior, weights)
    assert errors.estimator == estimator
    expected = np.sqrt(np.diag(slopes @ covariance @ slopes.T))
    assert reported(mixture, errors.shares.errors, errors.table.errors) == pytest.approx(expected, rel=2e-3)
    pulls = slopes @ inverse @ differentiate(objective_and_prior, at)[1]
    assert reported(mixture, errors.shares.pulls, errors.table.pulls) == pytest.approx(pulls, abs=1e-5)


def test_scores_and_their_sums_hold_for_three_profiles_and_styles_in_either_precision(monkeypatch):
    rng = np.random.default_rng(2)
    mixture = ordinal_mixture(rng, 3, [-1, 0, 1], (5, 2, 7, 4, 3), (True, False, True, False, True))
    answers, weights, layout = with_gaps(mixture, 80, rng), rng.random(80), Parametrisation(mixture)
    numerical = differentiate(lambda each: layout.mixture_at(each).log_likelihoods(answers), parameters_of(mixture))
    posterior = mixture.joint_posterior(answers)
    gradient = complete_data(layout, answers, posterior * weights[:, None, None], 0).gradient
    assert gradient == pytest.approx(weights @ numerical, abs=2e-3)
    for single_from in (np.inf, 0):
        monkeypatch.setattr(information, "SINGLE_PRECISION_FROM", single_from)
        scores = RowScores(layout, answers, posterior, sparse.eye_array(layout.count, format="csr"))
        assert scores.of_rows() == pytest.approx(numerical, abs=1e-5)
        assert scores.outer_product(weights) == pytest.approx(numerical.T * weights @ numerical, abs=1e-3)


def test_one_profile_has_binomial_errors_and_none_at_the_boundary():
    answers = np.array([[0, 0]] * 30 + [[1, 0]] * 10 + [[-1, 0]] * 5, dtype=np.int8)
    mixture = Mixture(np.ones(1), np.array([[[0.75, 0.25, 0], [1, 0, 0]]]), np.array([3, 2]))
    errors = standard_errors(mixture, answers, 0).table.errors[0]
    assert errors[0, :2] == pytest.approx((0.75 * 0.25 / 40) ** 0.5)
    assert np.isnan(errors[0, 2]) and np.isnan(errors[1]).all()


def test_an_option_that_nobody_chose_is_on_the_ordinal_boundary_only_without_a_prior():
    truth = small_mixture("ordinal")
    answers = truth.sample(500, np.random.default_rng(0))[0]
    answers[answers[:, 0] == 0, 0] = 1
    plain = standard_errors(fit_near(truth, answers, 0), answers, 0).table.errors
    assert np.isnan(plain[:, 0, 0]).all() and (plain[:, 0, 1:] > 0).all()
    assert (standard_errors(fit_near(truth, answers, 1), answers, 1).table.errors[:, 0] > 0).all()


@pytest.mark.parametrize(
    ("profiles", "sizes", "expected"),
    [
        (2, (2, 2), False),
        (2, (2, 2, 2), True),
        (3, (2, 2, 2, 2), False),  # 14 parameters for 15 degrees of freedom, and yet of rank 13
        (5, (2, 2, 2, 2, 2), True),
        (2, (5, 5), False),
        (4, (3, 2, 2, 3), True),
        (1, (4,), True),
    ],
)
def test_known_categorical_models_are_told_identifiable_or_not(profiles, sizes, expected):
    assert is_identifiable(Parametrisation(random_mixture(np.random.default_rng(0), profiles, sizes))) is expected


@pytest.mark.parametrize(
    ("profiles", "sizes", "expected"), [(2, (5,), False), (3, (5,) * 3, True), (8, (5,) * 6, True)]
)
def test_ordinal_models_are_too(profiles, sizes, expected):
    mixture = ordinal_mixture(np.random.default_rng(0), profiles, [-2, -1, 0, 1, 2], sizes)
    assert is_identifiable(Parametrisation(mixture)) is expected


def test_rows_of_weight_0_and_the_scale_of_the_weights_change_nothing():
    rng, truth = np.random.default_rng(0), low_and_high(6)
    answers, weights = truth.sample(300, rng)[0], np.tile([0.5, 1.5], 50)
    mixture = fit_near(truth, answers[:100], 1, weights)
    padded = standard_errors(mixture, answers, 1, np.append(7 * weights, np.zeros(200)))
    assert padded.table.errors == pytest.approx(standard_errors(mixture, answers[:100], 1, weights).table.errors)


def test_twin_profiles_have_no_errors():
    answers = low_and_high(6).sample(300, np.random.default_rng(0))[0]
    two = fit_near(low_and_high(6), answers, 0)
    twins = Mixture(two.weights[[0, 1, 1]] * [1, 0.5, 0.5], two.table[[0, 1, 1]], two.sizes)
    # They sit on a saddle, and it is up to rounding whether further steps part them.
    assert standard_errors(twins, answers, 0) in (Obstacle.SINGULAR, Obstacle.STOPPED_SHORT)


@pytest.mark.parametrize(("kind", "prior"), [("categorical", 0), ("ordinal", 1)])
def test_intervals_cover_where_parameters_outnumber_respondents(kind, prior):
    rng, sizes = np.random.default_rng(3), (4,) * 30
    truth = random_mixture(rng, 2, sizes, 4) if kind == "categorical" else ordinal_mixture(rng, 2, [-1, 1], sizes)
    held = []
    for _ in range(15):
        answers = with_gaps(truth, 120, rng)
        errors = standard_errors(fit_near(truth, answers, prior), answers, prior)
        assert truth.parameters > len(answers) and errors.estimator == ErrorSource.OBSERVED
        low, high = errors.table.interval
        assert not ((low < 0) | (high > 1) | (low > errors.table.estimates) | (high < errors.table.estimates)).any()
        held += ((low < truth.table) & (truth.table < high))[np.isfinite(low)].tolist()
    assert 0.925 < np.mean(held) < 0.975
