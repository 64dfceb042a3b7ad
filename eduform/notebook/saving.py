"""Writing files."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from profiles.families.protocol import Model
from profiles.families.registry import write_model
from questionnaires.errors import InputError


def check_destination(path: str | PathLike[str]) -> Path:
    """Before the work, so that none is wasted."""
    file = Path(path).expanduser()
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
    return file


def save_model(model: Model[Any], path: str | PathLike[str]) -> None:
    check_destination(path).write_text(json.dumps(write_model(model)), encoding="utf-8")
