"""A finite mixture of respondents: answers are independent given the profile."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, entropy, one_hot, row_blocks, safe_log, softmax

# The exact gain of a chunk's next question enumerates the answers to those before it.
MOST_BRANCHES = 400


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (K,)
    table: Floats  # (K, J, C): the probability of each option, given the profile
    sizes: Ints  # (J,): how many options each question has

    @property
    def profiles(self) -> int:
        return len(self.weights)

    @property
    def parameters(self) -> int:
        return self.profiles * int((self.sizes - 1).sum()) + self.profiles - 1

    @property
    def longest_chunk(self) -> int:
        return 1 + int(np.log(MOST_BRANCHES) / np.log(max(2, self.sizes.max())))

    @cached_property
    def log_table(self) -> Floats:
        """(J, C, K)"""
        return np.ascontiguousarray(safe_log(self.table).transpose(1, 2, 0))

    @cached_property
    def answer_entropy(self) -> Floats:
        """(K, J): how uncertain each answer is to someone who knows the profile."""
        return entropy(self.table)

    def scores(self, answers: Ints) -> Floats:
        """(N, K): the log of the joint probability of each profile and the answers."""
        questions, width, profiles = self.log_table.shape
        flat = self.log_table.reshape(-1, profiles)
        scores = np.empty((len(answers), profiles))
        for block in row_blocks(len(answers), len(flat)):
            scores[block] = one_hot(answers[block], width).reshape(-1, questions * width) @ flat
        return scores + safe_log(self.weights)

    def posterior(self, answers: Ints) -> Floats:
        """(N, K). The entry of the respondent's profile is their clarity."""
        return softmax(self.scores(answers))

    def classify(self, answers: Ints) -> Ints:
        return self.scores(answers).argmax(axis=1)

    def predict(self, answers: Ints) -> Floats:
        return np.tensordot(self.posterior(answers), self.table, axes=1)

    def moments(self) -> tuple[Floats, Floats]:
        """The mean (J,) and the covariance (J, J) of the options' positions."""
        steps = np.arange(self.table.shape[2])
        means = self.table @ steps
        mean, within = self.weights @ means, self.weights @ (self.table @ steps**2 - means**2)
        return mean, ((means - mean).T * self.weights) @ (means - mean) + np.diag(within)

    def believe(self, answers: Ints) -> "MixtureBelief":
        return MixtureBelief(self, answers, self.posterior(answers))

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Simulated answers (N, J), and the profile behind each row."""
        profiles = rng.choice(self.profiles, size=rows, p=self.weights)
        draws = rng.random((rows, len(self.sizes), 1))
        answers = (draws > self.table.cumsum(axis=2)[profiles]).sum(axis=2)
        return np.minimum(answers, self.sizes - 1).astype(np.int8), profiles

    def ordered(self) -> "Mixture":
        """The largest profile first, so that a rerun does not shuffle them."""
        position = (self.table @ np.arange(self.table.shape[2])).mean(axis=1)
        order = np.lexsort((position, -self.weights.round(4)))
        return Mixture(self.weights[order], self.table[order], self.sizes)


@dataclass(frozen=True, eq=False)
class MixtureBelief:
    """The mixture's own posterior, with the exact expected KL divergence."""

    mixture: Mixture
    answers: Ints
    probabilities: Floats

    @property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        table = self.mixture.table
        posterior = self.probabilities[rows]
        gains = -posterior @ self.mixture.answer_entropy
        for block in row_blocks(len(rows), table[0].size * table.shape[2] ** chunk.shape[1], 200_000):
            gains[block] += _entropy_after(table, posterior[block], chunk[block])
        return gains

    def questions_left(self, threshold: float) -> Floats:
        rows = np.arange(len(self.answers))
        gains = self.gains(rows, np.empty((len(rows), 0), dtype=int))
        best = np.where(self.answers < 0, gains, 0).max(axis=1)
        # Each answer removes about the same share of the entropy that is left.
        now = np.maximum(entropy(self.probabilities), 1e-9)
        goal = entropy(np.array([threshold, 1 - threshold]))
        return np.maximum(1, np.log(np.maximum(now / goal, 1)) * now / np.maximum(best, 1e-9))


def _entropy_after(table: Floats, posterior: Floats, chunk: Ints) -> Floats:
    """(N, J): the entropy of each answer, given the answers to the chunk."""
    rows, profiles = posterior.shape
    joint = posterior[:, None, :]  # (N, branch, K)
    for question in chunk.T:
        likelihood = table[:, question].transpose(1, 2, 0)
        joint = (joint[:, :, None] * likelihood[:, None]).reshape(rows, -1, profiles)
    answer = joint.reshape(-1, profiles) @ table.reshape(profiles, -1)
    answer *= safe_log(answer)
    together = -answer.reshape(rows, -1, *table.shape[1:]).sum(axis=1).sum(axis=2)
    return together - entropy(joint.sum(axis=2))[:, None]
