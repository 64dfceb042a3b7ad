from django.db import models

from .questionnaires import Questionnaire

LONGEST_ADVICE = 2000
ADVICE_FIELDS = ("is_shown", "low_below", "high_above", "low", "middle", "high")


class SubscaleAdvice(models.Model):
    """What students are told of a score. Like a profile's words it belongs to no version, so open rounds follow it."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="advice")
    part = models.CharField(max_length=40)  # its code
    subscale = models.CharField(max_length=200)
    is_shown = models.BooleanField(default=True)
    low = models.TextField(blank=True, max_length=LONGEST_ADVICE)
    middle = models.TextField(blank=True, max_length=LONGEST_ADVICE)
    high = models.TextField(blank=True, max_length=LONGEST_ADVICE)
    # By default, the scale is cut in three.
    low_below = models.FloatField(null=True, blank=True)
    high_above = models.FloatField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["questionnaire", "part", "subscale"], name="one_advice_each")]

    def __str__(self) -> str:
        return self.subscale

    def cuts(self, span: tuple[float, float]) -> tuple[float, float]:
        third = (span[1] - span[0]) / 3
        lower = round(span[0] + third, 2) if self.low_below is None else self.low_below
        return lower, round(span[1] - third, 2) if self.high_above is None else self.high_above

    def level(self, score: float, span: tuple[float, float]) -> str:
        """The name of the field that holds the advice for this score."""
        lower, upper = self.cuts(span)
        if round(score, 2) < lower:
            return "low"
        return "high" if round(score, 2) > upper else "middle"
