from django.db import models
from django.utils import timezone


class Strike(models.Model):
    """One wrong guess of a password or a code. It is kept for minutes, and its key is only a digest."""

    key = models.CharField(max_length=32, db_index=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
