"""What scikit-learn asks of an estimator, without scikit-learn."""

import inspect
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, Self

from profiles.engine.mixture.finding.kinds import MIXTURES
from profiles.families.mixture_data import LARGEST_SEED, MOST_PRIOR, MOST_PROFILES
from profiles.families.protocol import FitOptions
from questionnaires.errors import InputError

MOST_STARTS = 1000


class NotFitted(InputError, AttributeError):
    """An AttributeError too, so that `hasattr` can ask for what only a fit gives."""


class ScikitEstimator:
    """Its parameters are those of `__init__`, which stores them as they are given."""

    @classmethod
    def _list_defaults(cls) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._list_defaults()}

    def set_params(self, **params: Any) -> Self:
        """They take effect at the next `fit`."""
        known = self._list_defaults()
        if unknown := [name for name in params if name not in known]:
            raise InputError(f"{type(self).__name__} has no parameter {unknown[0]!r}, only {', '.join(known)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._list_defaults()
        changed = [f"{name}={own!r}" for name, own in self.get_params().items() if repr(own) != repr(defaults[name])]
        return f"{type(self).__name__}({', '.join(changed)})"

    def get_metadata_routing(self) -> Any:
        """With scikit-learn's routing on, weights reach both the fit and the score."""
        from sklearn.utils.metadata_routing import MetadataRequest  # Only scikit-learn calls this.

        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=True)
        return request

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags  # Only scikit-learn calls this.

        takes = InputTags(allow_nan=True, categorical=True, string=True)
        return Tags(estimator_type="density_estimator", target_tags=TargetTags(required=False), input_tags=takes)


def check_options(profiles: Any, mixture: Any, prior: Any, starts: Any, seed: Any) -> FitOptions:
    if mixture is not None and mixture not in MIXTURES:
        raise InputError(f"`mixture` is {mixture!r}; it must be one of {', '.join(map(repr, MIXTURES))}.")
    if isinstance(prior, bool) or not isinstance(prior, Real) or not 0 <= float(prior) <= MOST_PRIOR:
        raise InputError(f"`prior` is {prior!r}; it must be a number from 0 to {MOST_PRIOR}.")
    return FitOptions(
        profiles=FitOptions().profiles if profiles is None else _check_numbers(profiles),
        mixture=mixture,
        prior=float(prior),
        starts=None if starts is None else check_whole("starts", starts, 1, MOST_STARTS),
        seed=check_whole("seed", seed, 0, LARGEST_SEED),
    )


def _check_numbers(profiles: Any) -> list[int]:
    numbers = profiles if isinstance(profiles, Iterable) and not isinstance(profiles, str) else [profiles]
    if not (checked := {check_whole("profiles", number, 1, MOST_PROFILES) for number in numbers}):
        raise InputError(f"`profiles` is {profiles!r}, which holds no number.")
    return sorted(checked)


def check_whole(name: str, value: Any, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"`{name}` has {value!r}; expected a whole number from {least} to {most}.")
    return int(value)
