"""What each column of the exports means. The codebook and SPSS's variable labels come from here."""

from questionnaires.schema.cells import STATES
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import TICKS
from questionnaires.schema.kinds.ticks import tick_columns
from questionnaires.schema.texts import other_code

from .marks import MARK_COLUMNS
from .writing import ExportColumn

TEXT = {
    "attempt": "The respondent: random for an attempt; for a sample, its id and the row",
    "source": "The round or sample",
    "name": "The student, in named rounds",
    "group": "The student's group in the round; in anonymous rounds, empty where it is withheld",
    "language": "The language in which they answered; in anonymous rounds, empty where it is withheld",
    "student_id": "The school's own id for a student on the roster, in named rounds",
    "participant": "The lasting pseudonym of a student on the roster, in named rounds; it joins their rounds",
    "key": "The pseudonymous key of an imported row; for a quiz question, its right option",
    "status": "finished or unfinished; empty for imported rows",
    "origin": "imported, full_form (no question was chosen for them), adaptive or simulated",
    "part": "The part's code",
    "question": "The question's code",
    "wording": "The question's wording",
    "state": f"answered, {', '.join(STATES.values())}",
    "answer": "The option's code or label, the ticked ones, the number or the text; only ever a real answer",
    "other": "What was written beside “Other”; empty in anonymous rounds",
    "basis": "What the probabilities rest on: answered, predicted or none",
    "subscale": "The question's subscale",
    "profile_name": "The profile's present name",
    "confidence_kind": "calibrated, posterior (the raw one) or unchecked (too few responses)",
    "ending": "Why no more was asked: all_asked, threshold, maximum, left (while still unclear), or routed_out",
    "order": "The questions' codes in the order in which they were put",
    "told_profile_name": "The name that the student was shown at the end",
    "kind": "What the row is",
    "action": "The button: next, previous, look or leave",
    "old": "The answer before a change",
    "new": "The answer after a change",
    "text": "What was written",
    "skills": "The skills that the question takes",
    "implies": "The questions that a right answer implies, by the POKS links",
    "option": "The option's code",
    "label": "The option's label",
    "column": "The column's name in the wide table",
    "description": "What the column holds",
    "values": "Its codes and their labels",
    "stem": "The stem of the grid in which the question is a row",
    "condition": "The earlier answers on which the question, or its part, is asked",
}
TICKED: dict[object, str] = {0: "not ticked", 1: "ticked"}
NUMBERS = MARK_COLUMNS | {
    "row": "The line of an imported row in its file",
    "weight": "An imported row's survey weight, as it was imported",
    "version": "The questionnaire's version",
    "seconds": "Time on the pages, as the server measured it",
    "model": "The model's id",
    "afterwards": "1 if the row was answered without profiles, and labelled later",
    "profile": "The most probable profile, from 1",
    "clear": "1 if that profile stands out",
    "confidence": "The probability that the full form would give that profile",
    "clarity": "The mixture's own posterior for that profile",
    "adaptive": "1 if this part's questions were chosen by the answers, 0 if all were put in order",
    "asked": "How many questions were put",
    "pages": "How many pages were served",
    "stop_answered": "How many had been answered when the stop was last offered",
    "stop_profile": "The profile at that offer",
    "stop_confidence": "The confidence at that offer",
    "position": "The question's place in the order in which the part's were put",
    "predicted": "The expected value of a scale question that was not asked, for a member of this group",
    "score": "The mean of the subscale's answers, reverse-keyed ones turned, predicted ones included",
    "score_se": "The score's standard error from predicted answers; 0 if it rests on none",
    "score_from": "The lower end of the subscale score's 90% interval",
    "score_to": "The upper end of the subscale score's 90% interval",
    "score_sure": "1 if that interval is narrow enough to act on",
    "difficulty": "The share of wrong answers among those who took the whole quiz",
    "discrimination": "The question's slope in the two-parameter logistic model",
    "at": "Seconds since the attempt began",
    "page": "The page within the part, from 1",
    "size": "The profile's share of respondents",
    "least": "The lowest number that the question takes",
    "most": "The highest number that the question takes",
    "style": "The style of answering, from the one that uses the scales' ends least",
    "style_size": "The style's share of respondents",
    "probability": "The probability of the option, given the profile, and the style if there is one",
}


def plain(*names: str, prefix: str = "", of: str = "") -> list[ExportColumn]:
    return [
        ExportColumn(prefix + name, f"{of}: " * bool(of) + (TEXT.get(name) or NUMBERS[name]), name in NUMBERS)
        for name in names
    ]


def numbered(prefix: str, count: int, description: str) -> list[ExportColumn]:
    return [ExportColumn(f"{prefix}{number}", f"{description} {number}", True) for number in range(1, count + 1)]


def profile_columns(count: int, *, prefix: str = "", of: str = "") -> list[ExportColumn]:
    lead = f"{of}: " * bool(of)
    return [
        *numbered(f"{prefix}p", count, f"{lead}The probability that the full form would give profile"),
        *numbered(f"{prefix}posterior", count, f"{lead}The mixture's own posterior for profile"),
    ]


def answer_columns(question: Question, *, labels: bool) -> list[ExportColumn]:
    kind = question.kind
    meanings: dict[object, str] = {
        kind.export(question, option.code, labels=labels): option.label for option in question.options
    }
    numeric = kind.exports_numbers(question, labels=labels)
    columns = [ExportColumn(question.code, question.wording, numeric, meanings, question.ordered)]
    if kind == TICKS:
        for option, name in zip(question.options, tick_columns(question).values(), strict=True):
            columns.append(ExportColumn(name, f"{question.wording}: {option.label}", True, TICKED))
    if question.has_other:
        columns.append(ExportColumn(other_code(question.code), f"Of {question.code}: {TEXT['other']}"))
    return columns
