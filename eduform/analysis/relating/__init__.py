"""Who is in each profile, and what follows: the bias-adjusted three-step methods."""

from .covariates import relate_covariates
from .outcomes import relate_outcomes

__all__ = ["relate_covariates", "relate_outcomes"]
