"""The one protocol behind which a model is questioned, by the web page and the replay alike."""

from typing import Protocol

from .arrays import Floats, Ints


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

    def sum_variance(self, answers: Ints, values: Floats) -> Floats:
        """(N,): the variance of the sum of (J, C) option values over the unanswered questions.

        A profile model also takes (S, J, C) values, for several sums at little more cost, and gives (S, N).
        """
