from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A teacher, analyst or operator. Students have no account."""
