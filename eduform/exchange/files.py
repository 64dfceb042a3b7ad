"""A questionnaire as one file, with its models and profile texts if wanted and never with responses."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from profiles.families import mixture_data as modelfile
from profiles.families import quiz_data as quizfile
from profiles.jobs import adopt_model
from profiles.models import quizzes_in_use
from profiles.naming import LONGEST_EXPLANATION, LONGEST_NAME
from questionnaires.authoring.images import check_images, store_image
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.errors import InputError
from questionnaires.models import Questionnaire
from questionnaires.schema.checking import check_definition
from questionnaires.schema.definition import Definition
from questionnaires.schema.upgrades import read_definition, write_definition

FORMAT, FORMAT_VERSION = "eduform-questionnaire", 1
MOST_BYTES = 50 * 2**20


@dataclass(frozen=True)
class Words:
    name: Annotated[str, msgspec.Meta(max_length=LONGEST_NAME, pattern=r"^[^\0]*\Z")]
    explanation: Annotated[str, msgspec.Meta(max_length=LONGEST_EXPLANATION, pattern=r"^[^\0]*\Z")]


@dataclass(frozen=True)
class PartModel:
    part: str
    model: dict[str, Any]
    profiles: list[Words]
    simulated: bool = False


@dataclass(frozen=True)
class Heading:
    format: str = ""
    format_version: int = 0


@dataclass(frozen=True, kw_only=True)
class QuestionnaireFile(Heading):
    questionnaire: dict[str, Any]
    models: tuple[PartModel, ...] = ()
    quizzes: tuple[PartModel, ...] = ()
    images: dict[str, bytes] = field(default_factory=dict)  # by digest


def write_file(questionnaire: Questionnaire, *, with_models: bool) -> bytes:
    """Models belong to the published version, so with them the file has that; without, the draft."""
    definition = questionnaire.definition if with_models and questionnaire.latest_version else questionnaire.draft
    in_use = {stored.part: stored for stored in questionnaire.stored_models.filter(in_use=True) if with_models}
    models = tuple(
        PartModel(part.code, stored.content, [Words(**text) for text in stored.texts], stored.simulated)
        for part in definition.parts
        if (stored := in_use.get(part.code)) and stored.model.suits(part)
    )
    stored_quizzes = questionnaire.stored_quizzes.filter(pk__in=quizzes_in_use(questionnaire.pk, definition).values())
    quizzes = tuple(PartModel(each.part, each.content, [], each.simulated) for each in stored_quizzes if with_models)
    shown = questionnaire.images.filter(
        digest__in=[q.image for q in (*definition.questions, *questionnaire.draft.questions)]
    )
    images = {image.digest: bytes(image.content) for image in shown}
    file = QuestionnaireFile(
        FORMAT,
        FORMAT_VERSION,
        questionnaire=write_definition(definition),
        models=models,
        quizzes=quizzes,
        images=images,
    )
    return msgspec.json.encode(file)


def read_file(content: bytes, *, owner_id: int) -> Questionnaire:
    """A new questionnaire, or nothing at all."""
    file = _parse(content.removeprefix(b"\xef\xbb\xbf"))
    definition = _read_definition(file)
    check_definition(definition)
    parts = {part.code: part for part in definition.parts}
    models = [(each, modelfile.from_data(each.model)) for each in file.models]
    for each, model in models:
        if each.part not in parts or not model.suits(parts[each.part]) or len(each.profiles) not in (0, model.profiles):
            raise InputError(_("The model of “%(part)s” does not fit that part.") % {"part": each.part[:60]})
    for each in file.quizzes:
        if each.part not in parts or not quizfile.from_data(each.model).suits(parts[each.part]):
            raise InputError(_("The model of “%(part)s” does not fit that part.") % {"part": each.part[:60]})
    check_images(file.images, {question.image for question in definition.questions} - {""})
    with transaction.atomic():
        questionnaire = create_questionnaire(definition, owner_id=owner_id)
        for image in file.images.values():
            store_image(questionnaire, image)
        for each in file.quizzes:
            questionnaire.stored_quizzes.create(part=each.part, content=each.model, simulated=each.simulated)
        for each, model in models:
            adopt_model(
                questionnaire, each.part, model, texts=msgspec.to_builtins(each.profiles), simulated=each.simulated
            )
    return questionnaire


def _read_definition(file: QuestionnaireFile) -> Definition:
    try:
        return read_definition(file.questionnaire)
    except msgspec.ValidationError as error:
        raise InputError(_("The file is damaged: %(cause)s.") % {"cause": error}) from error


def _parse(content: bytes) -> QuestionnaireFile:
    try:
        heading = msgspec.json.decode(content, type=Heading)
        if heading == Heading(FORMAT, FORMAT_VERSION):
            return msgspec.json.decode(content, type=QuestionnaireFile)
    except msgspec.ValidationError as error:
        raise InputError(_("The file is damaged: %(cause)s.") % {"cause": error}) from error
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        heading = Heading()
    if heading.format == FORMAT:
        message = _("The file has format version %(theirs)d; this EDUFORM reads %(ours)d.")
        raise InputError(message % {"theirs": heading.format_version, "ours": FORMAT_VERSION})
    raise InputError(_("This is not a questionnaire file that EDUFORM wrote, or it has been cut short."))
