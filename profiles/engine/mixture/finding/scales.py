"""The ordinal model of the scales that have one length:

    P(option c of question j | profile k, style s)  ∝  exp(base[c, j] + leaning[k, j] v[c] + tilt[s, c])

v runs from -1 to 1 along the scale. Tilts are symmetric about its middle, so that agreeing more is opinion and not
style. A row counts only through its v for each question, how often it chose each option, and what it left empty.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints, safe_log, softmax
from .categorical import dirichlet_cost

# What keeps the parameters finite where there is no prior.
LEAST_PRIOR = 1e-4
LONGEST_STEP, LARGEST = 1, 15


@dataclass(frozen=True, eq=False)
class Shape:
    """The parameters of T starts."""

    leanings: Floats  # (T, K, J)
    base: Floats  # (T, C, J)
    tilts: Floats  # (T, S, C)

    def packed(self) -> Floats:
        """(T, K, P). Every profile carries a copy of what they share."""
        starts, profiles, _ = self.leanings.shape
        shared = np.concatenate([self.base.reshape(starts, 1, -1), self.tilts.reshape(starts, 1, -1)], axis=2)
        return np.concatenate([self.leanings, shared.repeat(profiles, axis=1)], axis=2)


class Scales:
    def __init__(self, answers: Ints, repeats: Floats, length: int, styles: int, prior: float) -> None:
        """`answers` are those to these questions. The prior is a pseudo-count on each option, shared between the
        components, and the precision of the leanings about their mean, which is kept at 0."""
        self.answers, self.length, self.styles, self.prior = answers, length, styles, max(prior, LEAST_PRIOR)
        self.questions = answers.shape[1]
        self.values = np.linspace(-1, 1, length, dtype=repeats.dtype)
        self.powers = self.values ** np.arange(3, dtype=repeats.dtype)[:, None, None]  # (3, 1, C)
        self.gaps = np.flatnonzero((answers < 0).any(axis=0))
        self.chosen = np.array([repeats @ (answers == option) for option in range(length)])  # (C, J)
        self.marginals = (self.chosen + 0.5) / (self.chosen + 0.5).sum(axis=0)
        self.columns = self.questions + length + len(self.gaps)
        self.parameters = self.questions * (1 + length) + styles * length

    def encode(self, out: Floats) -> None:
        positions, options, gaps = self._split(out)
        positions[:] = np.append(self.values, 0).astype(out.dtype)[self.answers]
        options[:] = np.column_stack([(self.answers == option).sum(axis=1) for option in range(self.length)])
        gaps[:] = self.answers[:, self.gaps] < 0

    def _split(self, columns: Floats) -> tuple[Floats, Floats, Floats]:
        middle = self.questions + self.length
        return columns[..., : self.questions], columns[..., self.questions : middle], columns[..., middle:]

    def unpack(self, logs: Floats) -> Shape:
        starts, middle = len(logs), self.questions * (1 + self.length)
        return Shape(
            leanings=logs[:, :, : self.questions],
            base=logs[:, 0, self.questions : middle].reshape(starts, self.length, -1),
            tilts=logs[:, 0, middle:].reshape(starts, self.styles, -1),
        )

    def start(self, drawn: Floats, rng: np.random.Generator) -> Shape:
        """From (T, K, respondents, columns). The styles start spread from the scale's middle to its ends."""
        positions, _, gaps = self._split(drawn)
        mean = self.values @ self.marginals
        deviations = positions - mean
        deviations[..., self.gaps] *= 1 - gaps
        pull = rng.random((*drawn.shape[:3], 1)).astype(drawn.dtype)
        leanings = (deviations * pull).sum(axis=2) / (12 * (self.values**2 @ self.marginals - mean**2) + 1)
        tastes = np.linspace(-1.5, 1.5, self.styles) * (self.styles > 1)
        quirks = rng.normal(0, 0.3 * (self.styles > 1), (len(drawn), self.styles, self.length))
        tilts = np.outer(tastes, self.values**2 - 0.5) + quirks + quirks[..., ::-1]
        return Shape(leanings, np.tile(np.log(self.marginals), (len(drawn), 1, 1)), tilts.astype(drawn.dtype))

    def _neutral(self, leanings: Floats, base: Floats) -> Floats:
        """(T, K, C, J), not normalised."""
        logs = leanings[:, :, None] * self.values[:, None]
        logs += base[:, None]
        return np.exp(logs, out=logs)

    def coefficients(self, shape: Shape, out: Floats) -> tuple[Floats, Floats]:
        """Fills (T, K, S, columns). Returns what a complete row adds (T, K, S), and the rest of the objective."""
        log_totals = np.log(np.exp(shape.tilts)[:, None] @ self._neutral(shape.leanings, shape.base))
        positions, options, gaps = self._split(out)
        positions[:], options[:], gaps[:] = shape.leanings[:, :, None], shape.tilts[:, None], log_totals[..., self.gaps]
        constant = -np.einsum("tksj->tks", log_totals, dtype=np.float64)
        log_prior = (
            self.length / constant[0].size * np.einsum("tks->t", constant)
            + self.questions / self.styles * np.einsum("tsc->t", shape.tilts)
            - np.einsum("tkj,tkj->t", shape.leanings, shape.leanings) / 2
        )
        of_base = np.einsum("tcj,cj->t", shape.base, self.chosen + self.prior, dtype=np.float64)
        return constant, of_base + self.prior * log_prior

    def _answered(self, counts: Floats, members: Floats) -> Floats:
        """(T, K, S, J), the pseudo-counts included. Without gaps, one column stands for every question."""
        pseudo = self.prior * self.length / members[0].size
        if not len(self.gaps):
            return members[..., None] + pseudo
        answered = np.repeat(members[..., None], self.questions, axis=3)
        answered[..., self.gaps] -= self._split(counts)[2]
        return np.maximum(answered, 0) + pseudo

    def _moments(self, shape: Shape, answered: Floats) -> tuple[Floats, Floats]:
        """(T, K, J) each: the expected sum of v, and its variance."""
        weighted = (np.exp(shape.tilts)[:, None] * self.powers).reshape(len(answered), 1, -1, self.length)
        sums = weighted @ self._neutral(shape.leanings, shape.base)
        totals, means, squares = (sums[:, :, i * self.styles : (i + 1) * self.styles] for i in range(3))
        means /= totals
        variances = np.maximum(squares / totals - means * means, 0)
        return (answered * means).sum(axis=2), (answered * variances).sum(axis=2)

    def maximise(self, shape: Shape, counts: Floats, members: Floats) -> Shape:
        """A Newton step for the leanings, then one of proportional fitting for the base and for the tilts."""
        positions, options, _ = self._split(counts)
        answered = self._answered(counts, members)
        expected, variance = self._moments(shape, answered)
        step = (positions.sum(axis=2) - expected - self.prior * shape.leanings) / (variance + self.prior)
        leanings = shape.leanings + step.clip(-LONGEST_STEP, LONGEST_STEP)

        neutral, tilting = self._neutral(leanings, shape.base), np.exp(shape.tilts)[:, None]
        fitted = np.einsum("tkcj,tkcj->tcj", neutral, tilting.mT @ (answered / (tilting @ neutral)))
        ratios, tilts = (self.chosen + self.prior) / fitted, shape.tilts
        if self.styles > 1:
            neutral *= ratios[:, None]
            fitted = tilting[:, 0] * (answered / (tilting @ neutral) @ neutral.mT).sum(axis=1)
            observed = options.sum(axis=1) + self.prior * self.questions / self.styles
            tilts = tilts + np.log((observed + observed[..., ::-1]) / (fitted + fitted[..., ::-1]))
        return self.centred(Shape(leanings, shape.base + np.log(ratios), tilts))

    def centred(self, shape: Shape) -> Shape:
        """The same probabilities, with the base holding what all profiles and all styles have in common."""
        leaning = shape.leanings.sum(axis=1, keepdims=True) / shape.leanings.shape[1]
        tilt = shape.tilts.sum(axis=1, keepdims=True) / self.styles
        base, tilts = shape.base + leaning * self.values[:, None] + tilt.mT, shape.tilts - tilt
        return Shape(
            (shape.leanings - leaning).clip(-LARGEST, LARGEST),
            np.maximum(base - base.max(axis=1, keepdims=True), -2 * LARGEST),
            (tilts - tilts.sum(axis=2, keepdims=True) / self.length).clip(-LARGEST, LARGEST),
        )

    def importance(self) -> Floats:
        """(P,): about each parameter's information from one respondent."""
        of_tilts = np.full(self.styles * self.length, self.questions / (self.styles * self.length))
        return np.concatenate([np.full(self.questions, 0.25), self.marginals.ravel(), of_tilts])

    def to_table(self, shape: Shape) -> Floats:
        """(K, J, C), of the first start."""
        return softmax(np.log(self._neutral(shape.leanings, shape.base)[0]).mT)

    def from_table(self, neutral: Floats, tilts: Floats) -> Shape:
        """From (K, J, C) and (S, C)."""
        logs = safe_log(neutral)
        leanings = (logs[:, :, -1] - logs[:, :, 0]) / 2
        base = logs[0].T - leanings[0] * self.values[:, None]
        return self.centred(Shape(leanings[None], base[None], tilts[None]))

    def complexity_cost(self, shape: Shape, counts: Floats, members: Floats) -> float:
        """Of one start. The base costs what it would alone. The leanings' integral is Laplace's, and each free
        tilt costs half the log of its information."""
        information = self._moments(shape, self._answered(counts, members))[1][0].astype(np.float64) + 1e-12
        total = information + self.prior
        # The base has taken the leanings' mean, which leaves their determinant one dimension short.
        short = self.prior * (information / total).sum(axis=0) / information.sum(axis=0)
        of_leanings = np.log(total / self.prior).sum() + np.log(short).sum()
        of_leanings += self.prior * np.square(shape.leanings).sum(dtype=np.float64)
        of_styles = np.sort(np.log1p(self._split(counts)[1][0].sum(axis=(0, 2)) / self.length))[:-1].sum()
        chosen = self.chosen.T.astype(np.float64)
        base = np.log((chosen + self.prior) / (chosen + self.prior).sum(axis=1, keepdims=True))
        return dirichlet_cost(base, chosen, self.prior) - float(of_leanings + of_styles * ((self.length - 1) // 2)) / 2
