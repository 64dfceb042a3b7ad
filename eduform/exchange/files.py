"""A questionnaire as one file, with its models and profile texts if wanted and never with responses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from profiles.catalogue import Catalogue, adopt_model
from profiles.families.protocol import Model, Words
from profiles.families.registry import read_model, write_model
from profiles.models import FitAction
from questionnaires.authoring.images import check_images, store_image
from questionnaires.authoring.languages.live import adopt_live, check_live, export_live
from questionnaires.authoring.publishing import create_questionnaire, define_questionnaire
from questionnaires.errors import InputError
from questionnaires.models import Questionnaire
from questionnaires.models.advice import ADVICE_FIELDS, LONGEST_ADVICE
from questionnaires.models.batches import giving_way
from questionnaires.reading.banks.question_files import QUESTIONNAIRE_FORMAT as FORMAT
from questionnaires.schema.checking import check_definition, reason_not_to_publish
from questionnaires.schema.definition import Definition
from questionnaires.schema.translations import Phrasing
from questionnaires.schema.upgrades import Data, read_definition, write_definition

MOST_BYTES = 50 * 2**20


@dataclass(frozen=True)
class PartModel:
    part: str
    model: Data
    profiles: list[Words]
    simulated: bool = False


Text = Annotated[str, msgspec.Meta(max_length=LONGEST_ADVICE, pattern=r"^[^\0]*\Z")]


@dataclass(frozen=True)
class WrittenAdvice:
    part: str
    subscale: str
    is_shown: bool = True
    low: Text = ""
    middle: Text = ""
    high: Text = ""
    low_below: float | None = None
    high_above: float | None = None


@dataclass(frozen=True, kw_only=True)
class QuestionnaireFile:
    format: str = FORMAT.name
    format_version: int = FORMAT.version
    questionnaire: Data
    models: tuple[PartModel, ...] = ()
    quizzes: tuple[PartModel, ...] = ()  # the models of the parts that are quizzes
    images: dict[str, bytes] = field(default_factory=dict)  # by digest
    advice: tuple[WrittenAdvice, ...] = ()
    translations: dict[str, list[Phrasing]] = field(default_factory=dict)  # of advice and profiles' words, by language


def write_file(questionnaire: Questionnaire, *, with_models: bool) -> bytes:
    """Models belong to the published version, so with them the file has that; without, the draft."""
    definition = questionnaire.definition if with_models and questionnaire.latest_version else questionnaire.draft
    catalogue = Catalogue(questionnaire.pk)
    models = {
        part: PartModel(part.code, write_model(stored.model), stored.words, stored.simulated)
        for part in definition.parts
        if with_models and (stored := catalogue.in_use(part))
    }
    digests = [question.image for question in (*definition.questions, *questionnaire.draft.questions)]
    file = QuestionnaireFile(
        questionnaire=write_definition(definition),
        models=tuple(model for part, model in models.items() if not part.is_quiz),
        quizzes=tuple(model for part, model in models.items() if part.is_quiz),
        images={image.digest: bytes(image.content) for image in questionnaire.images.filter(digest__in=digests)},
        advice=tuple(WrittenAdvice(**row) for row in questionnaire.advice.values("part", "subscale", *ADVICE_FIELDS)),
        translations=export_live(questionnaire, with_profiles=with_models),
    )
    return msgspec.json.encode(file)


def read_file(content: bytes, *, owner_id: int) -> Questionnaire:
    """A new questionnaire, or nothing at all."""
    file, definition = _parse(content.removeprefix(b"\xef\xbb\xbf"))
    check_definition(definition)
    check_live(file.translations)
    models = [(each, _read_model(each, definition)) for each in (*file.models, *file.quizzes)]
    if models and (reason := reason_not_to_publish(definition)):
        raise InputError(reason)
    check_images(file.images, {question.image for question in definition.questions} - {""})
    # The images may be large, so they go one by one into a questionnaire that is empty until the last step.
    questionnaire = create_questionnaire(Definition(definition.title), owner_id=owner_id)
    try:
        for image in giving_way(file.images.values()):
            store_image(questionnaire, image)
        with transaction.atomic():
            define_questionnaire(questionnaire, definition)
            _store_advice(questionnaire, definition, file.advice)
            for each, model in models:
                adopt_model(
                    questionnaire,
                    each.part,
                    model,
                    action=FitAction.UPLOAD,
                    words=each.profiles,
                    simulated=each.simulated,
                )
        adopt_live(questionnaire.pk, file.translations)
    except Exception:
        questionnaire.delete()
        raise
    return questionnaire


def _store_advice(questionnaire: Questionnaire, definition: Definition, written: Sequence[WrittenAdvice]) -> None:
    advice = {(each.part, each.subscale): each for each in written}
    for key in advice.keys() & {(part.code, name) for part in definition.parts for name in part.subscales}:
        questionnaire.advice.create(**vars(advice[key]))


def _read_model(given: PartModel, definition: Definition) -> Model[Any]:
    model, part = read_model(given.model), definition.find_part(given.part)
    if part is None or not model.suits(part) or len(given.profiles) not in (0, model.profiles):
        raise InputError(_("The model of “%(part)s” does not fit that part.") % {"part": given.part[:60]})
    return model


def _parse(content: bytes) -> tuple[QuestionnaireFile, Definition]:
    try:
        data = msgspec.json.decode(content)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT.name:
        raise InputError(_("This is not a questionnaire file that EDUFORM wrote, or it has been cut short."))
    try:
        file = msgspec.convert(FORMAT.upgrade(data, data.get("format_version")), QuestionnaireFile)
        return file, read_definition(file.questionnaire)
    except msgspec.ValidationError as error:
        raise InputError(_("The file is damaged: %(cause)s.") % {"cause": error}) from error
