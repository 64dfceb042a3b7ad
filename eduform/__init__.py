"""EDUFORM finds the profiles in questionnaire responses. From Python it needs no settings and no database:

    from eduform import ProfileModel, read_responses

    frame = read_responses("responses.csv")
    model = ProfileModel(profiles=4).fit(frame)
    print(model.summary())

docs/latent-classes.md has a worked example.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .notebook.files import read_responses
    from .notebook.loading import load
    from .notebook.model import ProfileModel

__all__ = ["ProfileModel", "load", "read_responses"]

# Every page and command imports this package, and none should wait for what it does not use.
_MODULES = {"ProfileModel": "model", "load": "loading", "read_responses": "files"}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".notebook.{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__", *(name for name in globals() if name.startswith("__"))])
