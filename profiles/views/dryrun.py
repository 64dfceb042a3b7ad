"""What the dry run's page shows."""

from typing import Any

from django.utils.translation import gettext as _

from ..charts import histogram, line_plot
from ..families.mixture import MixtureModel


def dry_run_context(model: MixtureModel) -> dict[str, Any]:
    run = model.fitted.validation.dry_run
    context: dict[str, Any] = {"model": model, "run": run}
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
