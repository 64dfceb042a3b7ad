"""Codes that people read off a projector or a slip of paper."""

import re

from django.utils.crypto import get_random_string

# Nothing that is easily mistaken for something else.
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def make_code() -> str:
    return get_random_string(8, ALPHABET)


def spell_number(number: int, length: int) -> str:
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(length))


def in_groups(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4)).upper()


def read_code(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed.lower())
