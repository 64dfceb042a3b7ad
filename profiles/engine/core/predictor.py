"""The one protocol behind which a model is questioned, by the web page and the replay alike."""

from typing import Protocol

from .arrays import Floats, Ints, Mask


class Belief(Protocol):
    """What is known of N respondents, given their answers so far."""

    @property
    def probabilities(self) -> Floats:
        """(N, K): the distribution over outcomes: profiles or, in a quiz, the score being near enough or not."""

    @property
    def confidence(self) -> Floats:
        """(N,): what the threshold is for."""

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        """(len(rows), J): how informative each question is; for profiles, its expected KL divergence in nats.

        `chunk` (len(rows), m) holds the questions already chosen for the page; the gain is averaged
        over their possible answers. Entries for answered and chosen questions mean nothing.
        """

    def questions_left(self, threshold: float) -> Floats:
        """(N,): about how many more answers it takes to pass the threshold."""


class Predictor(Protocol):
    @property
    def longest_chunk(self) -> int:
        """The most questions that it can weigh together."""

    def believe(self, answers: Ints) -> Belief: ...

    def predict(self, answers: Ints) -> Floats:
        """(N, J, C): a distribution for each question's answer. It means nothing for answered ones."""


class GoalProgress(Protocol):
    @property
    def met(self) -> Mask:
        """(N,)"""

    @property
    def left(self) -> Ints:
        """(N,): about how many more answers it takes."""

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        """As a belief's, and zero throughout where the chunk will already do."""


class Goal(Protocol):
    """What must be known before the stop, beside the predictor's outcome or in place of it."""

    def progress(self, answers: Ints, unasked: Mask) -> GoalProgress: ...
