"""Another tool's survey in a draft. Its questions keep their codes, by which its exports find them later."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count

from django.utils.translation import gettext as _

from ..authoring.languages.adopting import adopt_translation
from ..reading.columns.readings import listed
from ..reading.surveys import Survey
from ..schema.definition import LANGUAGES, fold
from .questions import QuestionPlan, plan_bank


def plan_survey(plan: QuestionPlan, survey: Survey, categories: Collection[str], others: Iterable[Survey] = ()) -> None:
    """`others` are the same survey, read in its other languages."""
    draft, own, bank = plan.draft, survey.definition, survey.bank.only(categories)
    is_empty = not draft.definition.questions
    if survey.knows_language and own.language != draft.definition.language:
        message = _("The questionnaire’s language becomes %(name)s.")
        if is_empty:
            draft.definition = replace(draft.definition, language=own.language)
        else:
            message = _("These questions are in %(name)s, but the questionnaire’s language stays as it is.")
        draft.notes.append(message % {"name": LANGUAGES[own.language]})
    if own.introduction and is_empty and not draft.definition.introduction:
        draft.definition = replace(draft.definition, introduction=own.introduction)
        draft.notes.append(_("The survey’s welcome text becomes the questionnaire’s introduction."))
    elif own.introduction:
        draft.notes.append(_("The survey’s welcome text is left out, so the introduction stays as it is."))
    taken, codes = draft.published_codes | draft.definition.codes, [question.code for question in bank.questions]
    clashing = [code for code in codes if fold(code) in taken]
    if clashing:
        message = _("These codes are in use, so their questions get others and are matched by wording: %(codes)s.")
        draft.notes.append(message % {"codes": listed(clashing)})
    wished = set(map(fold, codes))
    spare = (code for _place in count() for code in draft.new_codes("q", 1) if code not in wished)
    given = {code: next(spare) if code in clashing else code for code in codes}
    plan_bank(plan, bank, list(given.values()))
    if survey.knows_language and own.language == draft.definition.language:
        for other in others:
            adopt_translation(draft, own, other.definition, other.language, given)
