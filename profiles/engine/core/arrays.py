"""Array types and small operations that the whole engine shares.

Dimensions: N respondents, J questions, C options (of the widest question; narrower ones are padded
with probability 0), K profiles. An answer is an option's position from 0, or MISSING.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
# Told the share of the work that is done. It may raise, to abandon the work.
Progress = Callable[[float], None]
Record = TypeVar("Record")

MISSING = -1
TINY = 1e-300


def ignore_progress(share: float) -> None:
    pass


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)


def option_mask(sizes: Ints) -> Mask:
    """(J, C): which options exist."""
    return np.arange(sizes.max(initial=0)) < sizes[:, None]


def one_hot(answers: Ints, width: int) -> Mask:
    """(N, J) -> (N, J, C), all false where the answer is missing."""
    return answers[:, :, None] == np.arange(width, dtype=answers.dtype)


def sum_rows(table: Floats, chosen: Mask) -> Floats:
    """(J, ...), (N, J) -> (N, ...). One respondent has few of the rows, and reading only those is far quicker."""
    if len(chosen) == 1:
        return table[chosen[0]].sum(axis=0, keepdims=True)
    return (chosen @ table.reshape(len(table), -1)).reshape(len(chosen), *table.shape[1:])


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def log_sum_exp(scores: Floats) -> Floats:
    """Over the last axis."""
    if scores.shape[-1] == 1:
        return scores[..., 0]
    top = scores.max(axis=-1)
    return top + np.log(np.exp(scores - top[..., None]).sum(axis=-1))


def safe_log(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, TINY))


def entropy(probabilities: Floats) -> Floats:
    """In nats, over the last axis."""
    return -np.einsum("...c,...c->...", probabilities, safe_log(probabilities))


def row_blocks(rows: int, cells_per_row: int, cells: int = 1_000_000) -> Iterator[slice]:
    """Slices of rows whose working arrays stay near the processor's cache."""
    step = max(1, cells // max(1, cells_per_row))
    return (slice(start, start + step) for start in range(0, rows, step))


def check_answers(answers: Ints, sizes: Ints) -> None:
    if answers.ndim != 2 or answers.shape[1] != len(sizes):
        raise ValueError(f"Answers have shape {answers.shape}; expected (respondents, {len(sizes)}).")
    wrong = (answers < MISSING) | (answers >= sizes)
    if wrong.any():
        row, question = np.argwhere(wrong)[0]
        raise ValueError(
            f"Row {row}, question {question} holds {answers[row, question]}; "
            f"expected {MISSING} for missing or 0 to {sizes[question] - 1}."
        )


def wilson_interval(share: float, count: float, z: float = 1.96) -> tuple[float, float]:
    """The interval of a proportion; 95% by default."""
    middle = (share + z**2 / (2 * count)) / (1 + z**2 / count)
    half = z * (share * (1 - share) / count + z**2 / (4 * count**2)) ** 0.5 / (1 + z**2 / count)
    return max(0.0, float(middle - half)), min(1.0, float(middle + half))


def join_records(parts: Sequence[Record]) -> Record:
    """Dataclasses of arrays, joined field by field along the first axis."""
    return type(parts[0])(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def outline(record: object) -> str:
    """A repr for a dataclass of arrays, which gives only their shapes."""
    arrays = ", ".join(f"{name}: {np.shape(array)}" for name, array in vars(record).items())
    return f"{type(record).__name__}({arrays})"


def binary_entropy(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-6, 1 - 1e-6)
    return -chances * np.log(chances) - (1 - chances) * np.log(1 - chances)
