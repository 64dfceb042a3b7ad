"""What the dry run's page shows."""

from typing import Any

from django.utils.translation import gettext as _

from questionnaires.schema.definition import Question, group_by_subscale

from ..charts import histogram, line_plot
from ..families.mixture import MixtureModel
from ..models import StoredModel
from .forms import AIM_NAMES


def dry_run_context(stored: StoredModel, model: MixtureModel) -> dict[str, Any]:
    run = model.fitted.validation.dry_run
    context: dict[str, Any] = {"model": model, **_aims(stored, model), "run": run}
    if run is None:
        return context
    curves = [
        (_("Adaptive, one question at a time"), 1, run.adaptive_curve),
        (_("The best fixed short form"), 2, run.fixed_curve),
        (_("Random order"), 0, run.random_curve),
    ]
    return context | {
        "lengths": histogram(run.histogram),
        "curves": line_plot(curves, len(model.questions), model.rule.threshold),
        "ask_rates": sorted(zip(model.questions, run.ask_rates, strict=True), key=lambda pair: -pair[1]),
        "all_scales": all(question.ordered for question in model.questions),
        "explained": max(0, run.explained or 0),
    }


def _aims(stored: StoredModel, model: MixtureModel) -> dict[str, Any]:
    """They were tried for the subscales as they stood when the settings were last saved."""
    tried, now = group_by_subscale(stored.model.questions), group_by_subscale(model.questions)
    runs = model.fitted.validation.aims
    return {
        "aims": [(AIM_NAMES[run.aim], run, run.aim == model.settings.aim) for run in runs],
        "subscales": [
            (name, [(run.half_widths[s], run.explained[s], run.precise[s]) for run in runs])
            for s, name in enumerate(tried if runs else ())
        ],
        "is_stale": _keying(tried) != _keying(now) or (bool(now) and model.fitted.validation.normal is None),
    }


def _keying(subscales: dict[str, tuple[Question, ...]]) -> list[list[tuple[str, bool]]]:
    return [[(question.code, question.reversed) for question in questions] for questions in subscales.values()]
