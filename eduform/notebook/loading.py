"""Models from files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Model, Words
from profiles.families.registry import read_model
from questionnaires.errors import InputError
from questionnaires.reading.banks.question_files import QUESTIONNAIRE_FORMAT
from questionnaires.reading.limits import check_size

from .extras import Frame
from .fitting import FrameFit
from .matching import FrameLayout, match_responses
from .model import ProfileModel
from .replaying import LONGEST_CHUNK, ReplayResult, replay_responses
from .rows import find_index
from .saving import save_model


class ModelOfPart(msgspec.Struct):
    part: str
    model: dict[str, Any]
    profiles: list[Words] = []


class FileModels(msgspec.Struct):
    """Of a questionnaire file, what a notebook can use."""

    models: list[ModelOfPart] = []
    quizzes: list[ModelOfPart] = []


class LoadedQuiz:
    """A quiz's model. It has no profiles, so it is only replayed."""

    def __init__(self, model: Model[Any]) -> None:
        self._model = model

    def summary(self) -> str:
        return self._model.summary

    def replay(self, frame: Frame, *, chunk: int = LONGEST_CHUNK, seed: int = 0) -> ReplayResult:
        questions = self._model.questions
        responses = match_responses(frame, questions, FrameLayout.of(questions))
        index = find_index(frame)
        return replay_responses(self._model, responses, index, threshold=None, chunk=chunk, seed=seed, is_own=False)

    def save(self, path: str | PathLike[str]) -> None:
        save_model(self._model, path)

    def __repr__(self) -> str:
        return f"<A quiz’s model of {len(self._model.questions)} questions>"


def load(path: str | PathLike[str], *, part: str | None = None) -> Any:
    """Read a model file that `save` or the `fit` command wrote, or a questionnaire's “Download with profiles”.

    `part` is the code of the questionnaire's part, if several have a model. The result is a fitted `ProfileModel`,
    or for a quiz an object with only `summary`, `replay` and `save`. A file holds no responses, so the methods that
    need some take them as `frame`.
    """
    file = Path(path).expanduser()
    check_size(file.stat().st_size)
    try:
        data = msgspec.json.decode(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a model file: it is not valid JSON.") from error
    words: Sequence[Words] = ()
    if isinstance(data, dict) and data.get("format") == QUESTIONNAIRE_FORMAT.name:
        chosen = _choose_part(data, part)
        data, words = chosen.model, chosen.profiles
    elif part is not None:
        raise InputError(f"{path} is not a questionnaire file, so it has no parts.")
    model = read_model(data)
    if not isinstance(model, MixtureModel):
        return LoadedQuiz(model)
    if len(words) not in (0, model.profiles):
        raise InputError(f"The file is damaged: it has {len(words)} names for {model.profiles} profiles.")
    return ProfileModel._holding(FrameFit(model, FrameLayout.of(model.questions), words=words))


def _choose_part(data: dict[str, Any], part: str | None) -> ModelOfPart:
    try:
        file = msgspec.convert(QUESTIONNAIRE_FORMAT.upgrade(data, data.get("format_version")), FileModels)
    except msgspec.ValidationError as error:
        raise InputError(f"The file is damaged: {error}.") from error
    models = {each.part: each for each in (*file.models, *file.quizzes)}
    if not models:
        raise InputError("This questionnaire file has no model. “Download with profiles” writes one that has.")
    if part is None and len(models) == 1:
        (part,) = models
    if part not in models:
        raise InputError(f"Say which part’s model to load: `part` must be one of {', '.join(map(repr, models))}.")
    return models[part]
