"""Codes that people read off a projector or a slip of paper."""

import hmac
import re
import secrets

from django.utils.crypto import get_random_string

# Nothing that is easily mistaken for something else.
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# A token is an attempt's address: 79 random bits.
TOKEN_LENGTH, STEPS = 16, 8


def make_code() -> str:
    return get_random_string(8, ALPHABET)


def make_key() -> str:
    return secrets.token_hex(16)


def make_pseudonym() -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return "p" + get_random_string(11, ALPHABET)


def to_resume_code(token: str, key: str) -> str:
    """An attempt's address stays in a browser's history, so its resume code must not follow from it without the
    key. This is a Feistel network over the two halves, which `to_token` runs backwards."""
    half = len(token) // 2
    left, right = _read_number(token[:half]), _read_number(token[half:])
    for step in range(STEPS):
        left, right = right, (left + _mix(key, step, right)) % len(ALPHABET) ** half
    return spell_number(left, half) + spell_number(right, half)


def to_token(code: str, key: str) -> str:
    """Empty if it cannot be a code."""
    half = len(code) // 2
    if len(code) != TOKEN_LENGTH or not set(code) <= set(ALPHABET):
        return ""
    left, right = _read_number(code[:half]), _read_number(code[half:])
    for step in reversed(range(STEPS)):
        left, right = (right - _mix(key, step, left)) % len(ALPHABET) ** half, left
    return spell_number(left, half) + spell_number(right, half)


def _mix(key: str, step: int, number: int) -> int:
    return int.from_bytes(hmac.digest(key.encode(), f"{step}:{number}".encode(), "sha256"))


def _read_number(text: str) -> int:
    return sum(ALPHABET.index(letter) * len(ALPHABET) ** place for place, letter in enumerate(text))


def spell_number(number: int, length: int) -> str:
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(length))


def in_groups(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4)).upper()


def read_code(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed.lower())
