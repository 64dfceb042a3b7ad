"""The libraries that a plain install lacks. They are imported when first used."""

from importlib import import_module
from typing import Any

# A DataFrame, a Series or anything that pandas makes one of.
Frame = Any


def import_pandas() -> Any:
    return _import("pandas", "Data frames need pandas", "notebook")


def import_pyplot() -> Any:
    return _import("matplotlib.pyplot", "Plots need matplotlib", "plot")


def _import(module: str, need: str, extra: str) -> Any:
    library = module.partition(".")[0]
    try:
        import_module(library)
    except ModuleNotFoundError as error:
        if error.name != library:
            raise
        message = f"{need}. Install EDUFORM with its “{extra}” extra, eduform[{extra}], or run: pip install {library}"
        raise ModuleNotFoundError(message, name=library) from None
    return import_module(module)
