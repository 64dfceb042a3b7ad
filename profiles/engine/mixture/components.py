"""A finite mixture of respondents: answers are independent given the profile and, if there are any, the style.

Dimensions: S styles. A mixture without styles counts as having one.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import TINY, Floats, Ints, Mask, entropy, log_sum_exp, one_hot, row_blocks, safe_log, softmax

# The exact gain of a chunk's next question enumerates the answers to those before it.
MOST_BRANCHES = 400


@dataclass(frozen=True, eq=False)
class Styles:
    """What makes a mixture ordinal. An option's probability is in proportion to `neutral` times e to the `tilts`."""

    scales: Mask  # (J,): the questions on which profiles differ only by how high they answer
    weights: Floats  # (S,), from the style that uses the scales' ends least
    neutral: Floats  # (K, J, C)
    tilts: Floats  # (S, J, C): symmetric about a scale's middle, and 0 for other questions

    def __repr__(self) -> str:
        return f"Styles(weights={self.weights.round(3).tolist()})"

    @cached_property
    def totals(self) -> Floats:
        """(K, S, J)"""
        return np.einsum("kjc,sjc->ksj", self.neutral, np.exp(self.tilts))

    @cached_property
    def tables(self) -> Floats:
        """(K, S, J, C)"""
        return self.neutral[:, None] * np.exp(self.tilts) / self.totals[..., None]


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (K,)
    table: Floats  # (K, J, C): the probability of each option, given the profile alone
    sizes: Ints  # (J,): how many options each question has
    styles: Styles | None = None

    def __repr__(self) -> str:
        return f"Mixture({self.kind}, {len(self.sizes)} questions, weights={self.weights.round(3).tolist()})"

    @classmethod
    def ordinal(cls, weights: Floats, styles: Styles, sizes: Ints) -> "Mixture":
        return cls(weights, np.einsum("s,ksjc->kjc", styles.weights, styles.tables), sizes, styles)

    @property
    def kind(self) -> str:
        return "ordinal" if self.styles else "categorical"

    @property
    def profiles(self) -> int:
        return len(self.weights)

    @property
    def style_weights(self) -> Floats:
        return self.styles.weights if self.styles else np.ones(1)

    @property
    def tables(self) -> Floats:
        """(K, S, J, C)"""
        return self.styles.tables if self.styles else self.table[:, None]

    @property
    def parameters(self) -> int:
        shared = int((self.sizes - 1).sum())
        if self.styles is None:
            return self.profiles * (shared + 1) - 1
        of_profile = 1 + np.where(self.styles.scales, 1, self.sizes - 1).sum()
        of_style = 1 + ((np.unique(self.sizes[self.styles.scales]) - 1) // 2).sum()
        return int(shared + (self.profiles - 1) * of_profile + (len(self.styles.weights) - 1) * of_style)

    @property
    def longest_chunk(self) -> int:
        return 1 + int(np.log(MOST_BRANCHES) / np.log(max(2, self.sizes.max())))

    @cached_property
    def without_styles(self) -> "Mixture":
        """The same for one answer; for more, it takes them as independent given the profile alone."""
        return replace(self, styles=None) if self.styles else self

    @cached_property
    def answer_entropy(self) -> Floats:
        """(K, J): how uncertain each answer is to someone who knows only the profile."""
        return entropy(self.table)

    @cached_property
    def _logs(self) -> tuple[Floats, Floats]:
        """Of the options (J * C, K * S), and of the weights (K, S)."""
        options = safe_log(self.tables).reshape(-1, self.table[0].size).T
        return np.ascontiguousarray(options), safe_log(np.outer(self.weights, self.style_weights))

    def joint_scores(self, answers: Ints) -> Floats:
        """(N, K, S): the log of the joint probability of each profile, each style and the answers."""
        options, weights = self._logs
        scores = np.empty((len(answers), weights.size))
        for block in row_blocks(len(answers), len(options)):
            scores[block] = one_hot(answers[block], self.table.shape[2]).reshape(-1, len(options)) @ options
        return scores.reshape(len(answers), *weights.shape) + weights

    def joint_posterior(self, answers: Ints) -> Floats:
        """(N, K, S)"""
        scores = self.joint_scores(answers)
        return softmax(scores.reshape(len(scores), self._logs[1].size)).reshape(scores.shape)

    def scores(self, answers: Ints) -> Floats:
        """(N, K): the log of the joint probability of each profile and the answers."""
        return log_sum_exp(self.joint_scores(answers))

    def log_likelihoods(self, answers: Ints) -> Floats:
        """(N,)"""
        return log_sum_exp(self.scores(answers))

    def posterior(self, answers: Ints) -> Floats:
        """(N, K). The entry of the respondent's profile is their clarity."""
        return softmax(self.scores(answers))

    def classify(self, answers: Ints) -> Ints:
        return self.scores(answers).argmax(axis=1)

    def predict(self, answers: Ints) -> Floats:
        return np.tensordot(self.joint_posterior(answers), self.tables, axes=2)

    def moments(self) -> tuple[Floats, Floats]:
        """The mean (J,) and the covariance (J, J) of the options' positions."""
        steps, weights = np.arange(self.table.shape[2]), np.outer(self.weights, self.style_weights).ravel()
        tables = self.tables.reshape(len(weights), *self.table.shape[1:])
        means = tables @ steps
        mean, within = weights @ means, weights @ (tables @ steps**2 - means**2)
        return mean, ((means - mean).T * weights) @ (means - mean) + np.diag(within)

    def believe(self, answers: Ints) -> "MixtureBelief":
        return MixtureBelief(self, answers, self.joint_posterior(answers))

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Simulated answers (N, J), and the profile behind each row."""
        profiles = rng.choice(self.profiles, size=rows, p=self.weights)
        styles = rng.choice(len(self.style_weights), size=rows, p=self.style_weights) if self.styles else 0
        draws = rng.random((rows, len(self.sizes), 1))
        answers = (draws > self.tables.cumsum(axis=3)[profiles, styles]).sum(axis=2)
        return np.minimum(answers, self.sizes - 1).astype(np.int8), profiles

    def ordered(self) -> "Mixture":
        """The largest profile first, so that a rerun does not shuffle them."""
        position = (self.table @ np.arange(self.table.shape[2])).mean(axis=1)
        order = np.lexsort((position, -self.weights.round(4)))
        styles = self.styles and replace(self.styles, neutral=self.styles.neutral[order])
        return Mixture(self.weights[order], self.table[order], self.sizes, styles)


@dataclass(frozen=True, eq=False)
class MixtureBelief:
    """The mixture's own posterior, with the exact expected KL divergence. That is about the profile alone."""

    mixture: Mixture
    answers: Ints
    joint: Floats  # (N, K, S)

    @cached_property
    def probabilities(self) -> Floats:
        return self.joint.sum(axis=2)

    @property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        tables, joint = self.mixture.tables, self.joint[rows]
        profiles, styles, questions, width = tables.shape
        gains = np.empty((len(rows), questions))
        for block in row_blocks(len(rows), tables[0].size * width ** chunk.shape[1], 200_000):
            flat = joint[block].reshape(-1, profiles * styles)
            gains[block] = _entropy_after(tables.reshape(-1, questions, width), flat, chunk[block])
            if styles == 1:
                gains[block] -= flat @ self.mixture.answer_entropy
                continue
            # Even to someone who knows the profile, the chunk tells something of the style.
            for profile in range(profiles):
                gains[block] -= _entropy_after(tables[profile], joint[block, profile], chunk[block])
        return gains

    def questions_left(self, threshold: float) -> Floats:
        rows = np.arange(len(self.answers))
        gains = self.gains(rows, np.empty((len(rows), 0), dtype=int))
        best = np.where(self.answers < 0, gains, 0).max(axis=1)
        # Each answer removes about the same share of the entropy that is left.
        now = np.maximum(entropy(self.probabilities), 1e-9)
        goal = entropy(np.array([threshold, 1 - threshold]))
        return np.maximum(1, np.log(np.maximum(now / goal, 1)) * now / np.maximum(best, 1e-9))


def _entropy_after(table: Floats, shares: Floats, chunk: Ints) -> Floats:
    """(N, J): the entropy of each answer given the answers to the chunk, times the sum of the components' shares."""
    rows, components = shares.shape
    joint = shares[:, None, :]  # (N, branch, component)
    for question in chunk.T:
        likelihood = table[:, question].transpose(1, 2, 0)
        joint = (joint[:, :, None] * likelihood[:, None]).reshape(rows, -1, components)
    answer = (joint.reshape(-1, components) @ table.reshape(components, -1)).reshape(rows, -1, table[0].size)
    together = (
        -np.einsum("nbf,nbf->nf", answer, np.log(np.maximum(answer, TINY, out=answer)))
        .reshape(rows, *table.shape[1:])
        .sum(axis=2)
    )
    return together - entropy(joint.sum(axis=2))[:, None]
