class InputError(ValueError):
    """Something that a user supplied cannot be used. The message is for them, and names the cause."""


class Throttled(InputError):
    """There have been too many wrong guesses."""
