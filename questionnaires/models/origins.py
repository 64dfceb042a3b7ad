from django.db import models
from django.utils.translation import gettext_lazy as _


class Origin(models.TextChoices):
    """How a row of answers came about, which decides what it may be used for."""

    IMPORTED = "imported", _("Imported")
    FULL_FORM = "full_form", _("Asked in full")
    ADAPTIVE = "adaptive", _("Adaptive")
    SIMULATED = "simulated", _("Simulated")
