"""The order in which one respondent gets a question's options."""

from random import Random

from ..schema.definition import Option, Question


def offer_options(question: Question, seed: int) -> dict[str, Option]:
    """By what the page posts for each. Shuffled ones go by their place, since many banks put the right one first."""
    if not question.shuffled:
        return {option.code: option for option in question.options}
    movable = list(question.options[:-1] if question.has_other else question.options)
    Random(f"{seed} {question.original.stem or question.code}").shuffle(movable)
    in_order = [*movable, *question.options[len(movable) :]]
    return {str(place): option for place, option in enumerate(in_order, 1)}
