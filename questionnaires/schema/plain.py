"""The schema's values as plain data, for the database and for files."""

from typing import Any, TypeVar

import msgspec

from .kinds import KINDS, Kind

Value = TypeVar("Value")


def to_data(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=lambda kind: kind.name)


def from_data(data: Any, wanted: type[Value]) -> Value:
    """Raises msgspec's ValidationError, which says where the data are wrong."""
    return msgspec.convert(data, wanted, dec_hook=_find_kind)


def _find_kind(_wanted: type, name: Any) -> Kind:
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError(f"the kind must be one of {', '.join(KINDS)}")
    return KINDS[name]
