"""What each column is for, and of which kind. The first rule that fits a column makes the proposal.

A rule that has only a likelihood on its side says so in a doubt. Whatever may identify people is left out.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

from ...schema.definition import PERSON_COLUMNS, RESERVED_CODES
from ...schema.kinds import KINDS, NUMBER, SHORT, TICKS, Kind
from ...translating import gettext as _
from ..layouts.rows import is_own_export, read_origins
from ..scales.lexicon import find_steps
from ..scales.numeric import is_run
from ..scales.ordering import find_order
from ..tables import Table
from ..values import is_other
from . import headers, shapes
from .corrections import ColumnRole
from .headers import is_called, is_worded, mentions
from .own import find_own_boxes, has_state
from .readings import ColumnReading
from .ticks import TICKED, UNTICKED, find_combinations, is_box, is_clearly_box

LARGEST_USUAL_WEIGHT = 3


@dataclass(frozen=True)
class Proposal:
    role: ColumnRole = ColumnRole.QUESTION
    kind: Kind | None = None
    reason: str = ""  # for leaving it out
    doubt: str = ""
    has_other: bool = False


@dataclass(frozen=True)
class Company:
    """What a rule needs to know of the other columns."""

    table: Table
    columns: Sequence[ColumnReading]
    is_own: bool
    boxes: set[ColumnReading]  # each is one option to tick
    sharing: Counter[frozenset[str]]  # how many columns have each set of values

    @cached_property
    def has_labels(self) -> bool:
        return any(each.column.labels or find_steps(each.seen.counts) for each in self.columns if each.has_few_values)

    def is_one_of_many(self, reading: ColumnReading) -> bool:
        """Whether several others are answered on what may be the same scale."""
        own = reading.seen.counts.keys()
        return sum(count for keys, count in self.sharing.items() if own <= keys and len(keys) <= len(own) + 2) > 3


def propose(table: Table, columns: Sequence[ColumnReading]) -> list[Proposal]:
    sharing = Counter(frozenset(each.seen.counts) for each in columns if each.has_few_values)
    company = Company(table, columns, is_own_export(table), set(_find_boxes(columns)), sharing)
    proposals = [next(filter(None, (rule(each, company) for rule in RULES))) for each in columns]
    proposals = [_as_background(each, proposal, company) for each, proposal in zip(columns, proposals, strict=True)]
    for place, (before, reading) in enumerate(pairwise(columns), 1):
        if reading.is_beside(before) and reading not in company.boxes:
            proposals[place] = _beside_other(reading, proposals[place], before, proposals[place - 1])
    return proposals if table.tool else _doubt_leading_block(columns, proposals, company)


def _left_out(reason: str, *, is_sure: bool = True) -> Proposal:
    doubt = "" if is_sure else _("It is left out, because %(reason)s.") % {"reason": reason}
    return Proposal(ColumnRole.IGNORE, reason=reason, doubt=doubt)


def _own_column(reading: ColumnReading, company: Company) -> Proposal | None:
    header = reading.column.header
    is_of_person = header in PERSON_COLUMNS and not has_state(company.table, reading)
    is_added = company.is_own and (header in RESERVED_CODES or "__" in header or is_of_person)
    if is_added or (header == "origin" and read_origins(company.table).any()):
        return _left_out(_("it is one of the export’s own columns"))
    return Proposal(kind=TICKS) if company.is_own and find_own_boxes(company.table, reading, company.columns) else None


def _known_by_the_layout(reading: ColumnReading, company: Company) -> Proposal | None:
    if reading.column.aside:
        return _left_out(reading.column.aside)
    if reading in company.boxes:
        return Proposal(kind=TICKS)
    return None if reading.seen.counts else _left_out(_("it is empty"))


def _about_the_response(reading: ColumnReading, company: Company) -> Proposal | None:
    column, seen = reading.column, reading.seen
    is_counter = column.number == 1 and not mentions(column, headers.QUANTITY) and shapes.numbers_the_rows(column)
    # A known tool's own columns are marked, so there “Course” or “Status” with a few options is the teacher's question.
    may_be_asked = bool(company.table.tool) and _has_options(reading) and not is_called(column, headers.TOTAL)
    if is_counter or (is_called(column, headers.ABOUT_THE_RESPONSE) and not may_be_asked):
        return _left_out(_("it describes the respondent or the response"))
    if shapes.mostly(seen, shapes.DATE_OR_TIME):
        return _left_out(_("it holds dates or times"))
    is_open = len(seen.counts) > shapes.LONGEST_SCALE or not _has_options(reading)
    if (is_open and may_identify(reading, column.name)) or mentions(column, headers.PERSONAL_CODE):
        is_sure = len(column.name.split()) < 10 or shapes.mostly(seen, shapes.ADDRESS)
        return _left_out(_("it may identify people"), is_sure=is_sure)
    if shapes.mostly(seen, shapes.TOKEN) and not column.labels:
        return _left_out(_("it holds ids"), is_sure=not is_worded(column))
    return None if column.wording else _left_out(_("it has no header"), is_sure=column.number == 1)


def may_identify(reading: ColumnReading, wording: str) -> bool:
    is_asked_for = headers.IDENTIFYING.search(wording.casefold().replace("’", "'")) is not None
    return is_asked_for or (shapes.mostly(reading.seen, shapes.ADDRESS) and not shapes.numbers_in(reading.seen))


def _has_options(reading: ColumnReading) -> bool:
    """Whether its values repeat as options do, and names and addresses do not."""
    seen = reading.seen
    if not reading.has_few_values:
        return False
    is_closed = len(seen.counts) * 2 <= seen.counts.total() or not shapes.unknown_words(seen)
    return is_closed and not shapes.mostly(seen, shapes.ADDRESS) and not shapes.is_varied(seen, 0)


def _declared(reading: ColumnReading, company: Company) -> Proposal | None:
    if reading.column.kind:
        return Proposal(kind=KINDS[reading.column.kind])
    return Proposal() if reading.column.labels and reading.has_few_values else None


def _yes_or_no_row(reading: ColumnReading, company: Company) -> Proposal | None:
    if reading.column.stem and reading.seen.counts.keys() <= TICKED | UNTICKED and not company.is_own:
        return Proposal(doubt=_("It is read as a row of a grid, but may be an option to tick."))
    return None


def _weight(reading: ColumnReading, company: Company) -> Proposal | None:
    numbers = shapes.numbers_in(reading.seen)
    if not (is_called(reading.column, headers.WEIGHT) and numbers and min(numbers) >= 0):
        return None
    if median(numbers) < 10 and not company.is_one_of_many(reading):
        is_sure = company.is_own or is_called(reading.column, headers.SURVEY_WEIGHT)
        return Proposal(ColumnRole.WEIGHT) if is_sure else _weight_by_its_numbers(numbers)
    return None if shapes.could_be_steps(numbers) else Proposal(kind=NUMBER, doubt=_("It may be a survey weight."))


def _weight_by_its_numbers(numbers: set[float]) -> Proposal:
    """Survey weights are mostly fractions on both sides of 1, and answers are whole numbers."""
    if len(numbers) > 1 and not any(number % 1 for number in numbers):
        return _left_out(_("its whole numbers may be answers as well as survey weights"), is_sure=False)
    if min(numbers) <= 1 and median(numbers) < LARGEST_USUAL_WEIGHT:
        return Proposal(ColumnRole.WEIGHT)
    return _left_out(_("its numbers may be measurements as well as survey weights"), is_sure=False)


def _number(reading: ColumnReading, company: Company) -> Proposal | None:
    if not (numbers := shapes.numbers_in(reading.seen)):
        return None
    is_quantity = mentions(reading.column, headers.QUANTITY)
    if shapes.looks_like_ids(reading.seen, numbers, asks_for_quantity=is_quantity):
        return _left_out(_("it may hold students’ numbers"), is_sure=False)
    if not (reading.has_few_values and shapes.could_be_steps(numbers)):
        is_sure = is_quantity or is_worded(reading.column) or (company.is_own and has_state(company.table, reading))
        return Proposal(kind=NUMBER, doubt="" if is_sure else _("It is read as a number, but may be no question."))
    if len(numbers) > shapes.LONGEST_SCALE and company.has_labels:
        return Proposal(kind=NUMBER, doubt="" if is_quantity else _("It is read as a number, but may be a long scale."))
    if not is_quantity or reading.column.stem or company.is_one_of_many(reading):
        return Proposal()
    if not (is_run(numbers) and min(numbers) <= 1 and max(numbers) < shapes.LONGEST_SCALE):
        return Proposal(kind=NUMBER)
    if not mentions(reading.column, headers.COUNT):
        return Proposal()
    # Where other options are written out, these numbers are no codes.
    doubt = _("It asks for a count, but its numbers are read as the steps of a scale.")
    return Proposal(kind=NUMBER) if company.has_labels else Proposal(doubt=doubt)


def _ticks(reading: ColumnReading, company: Company) -> Proposal | None:
    is_varied = not reading.has_few_values or shapes.is_varied(reading.seen, len(reading.column.cells))
    is_asked_for = mentions(reading.column, headers.ASKS_FOR_TICKS)
    # Among many different values, a few combinations may as well be lists of classmates.
    found = find_combinations(reading)
    if found and found.recombine(strictly=is_varied and not is_asked_for):
        return Proposal(kind=TICKS)
    if found and found.repeats_a_cell and not is_varied and not _is_in_order(reading):
        return Proposal(kind=TICKS, doubt=_("It is read as ticks, since some cells seem to hold several options."))
    return Proposal(kind=TICKS, doubt=_("Its wording says that several could be ticked.")) if is_asked_for else None


def _words(reading: ColumnReading, company: Company) -> Proposal | None:
    column, seen = reading.column, reading.seen
    if reading.has_few_values and shapes.is_misspelt(seen):
        return Proposal(kind=SHORT)
    if _has_others_in_place(reading, company):
        return Proposal(has_other=True, doubt=_("Its rare answers are read as written beside “Other”."))
    if reading.has_few_values and not shapes.is_varied(seen, len(column.cells)):
        return None
    is_prose, is_asked_for = shapes.mean_words(seen) > 4, mentions(column, headers.ASKS_FOR_WORDS)
    is_harmless = is_asked_for or shapes.is_much_repeated(seen) or mentions(column, headers.DESCRIBES_PERSON)
    if not is_harmless and (shapes.looks_like_names(seen) or not (is_prose or is_worded(column))):
        return _left_out(_("few rows share a value, so it may hold names"), is_sure=False)
    is_sure = is_asked_for or (is_prose and len(shapes.given_once(seen)) > 0.7 * seen.counts.total())
    return Proposal(kind=SHORT, doubt="" if is_sure else _("It is read as text, since few rows share a value."))


def _has_others_in_place(reading: ColumnReading, company: Company) -> bool:
    """A grid has no “Other”, and where “Other” itself is an answer the rare ones are options too."""
    seen = reading.seen
    if not company.table.writes_others_in_place or reading.column.stem or any(map(is_other, seen.counts)):
        return False
    has_tail = bool(shapes.usual_values(seen)) and len(shapes.unknown_words(seen)) > 4
    return has_tail and not _is_in_order(reading)


def _is_in_order(reading: ColumnReading) -> bool:
    """Finding an order is the slowest test here, so rules ask it last."""
    return reading.has_few_values and find_order(list(reading.seen.counts)) is not None


def _one_option(reading: ColumnReading, company: Company) -> Proposal:
    seen = reading.seen
    if len(seen.counts) == len(shapes.unknown_words(seen)) == 1 and seen.counts.total() > 4:
        return _left_out(_("it says the same in every row"), is_sure=not is_worded(reading.column))
    if len(seen.counts) == 1 and seen.counts.total() > 4 and not company.is_one_of_many(reading):
        return Proposal(doubt=_("Everyone gave the same answer, so its other options are not known."))
    if mentions(reading.column, headers.ASKS_FOR_WORDS) and len(shapes.given_once(seen)) * 2 > len(seen.counts):
        return Proposal(kind=SHORT, doubt=_("It is read as text, though some rows share a value."))
    rare = set(shapes.given_once(seen)) & set(shapes.unknown_words(seen)) if seen.counts.total() >= 40 else set()
    may_be_other = bool(rare and company.table.tool) and company.table.writes_others_in_place
    if (may_be_other or len(rare) > 2) and not reading.column.stem and not _is_in_order(reading):
        return Proposal(doubt=_("An answer that only one person gave may have been typed, and be no option."))
    return Proposal()


RULES: tuple[Callable[[ColumnReading, Company], Proposal | None], ...] = (
    _own_column,
    _known_by_the_layout,
    _about_the_response,
    _declared,
    _yes_or_no_row,
    _weight,
    _number,
    _ticks,
    _words,
    _one_option,
)


def _as_background(reading: ColumnReading, proposal: Proposal, company: Company) -> Proposal:
    """A statement that only mentions age or gender is answered on a scale, as its neighbours are."""
    column = reading.column
    if proposal.role != ColumnRole.QUESTION or (proposal.kind and proposal.kind.is_written):
        return proposal
    if is_called(column, headers.BACKGROUND) or shapes.names_genders(reading.seen):
        return replace(proposal, role=ColumnRole.BACKGROUND)
    is_rating = mentions(column, headers.RATING) or (len(reading.seen.counts) > 2 and find_steps(reading.seen.counts))
    is_row = bool(column.stem) and reading not in company.boxes
    wording = replace(column, wording=column.stem) if column.stem else column
    if is_row or is_rating or not mentions(wording, headers.DESCRIBES_PERSON):
        return proposal
    if len(reading.seen.counts) > 3 and company.is_one_of_many(reading):
        return replace(proposal, doubt=proposal.doubt or _("It may describe the respondent, and so be background."))
    doubt = _("It seems to describe the respondent, so it is background.") if len(wording.name.split()) > 12 else ""
    return replace(proposal, role=ColumnRole.BACKGROUND, doubt=proposal.doubt or doubt)


def _find_boxes(columns: Sequence[ColumnReading]) -> Iterator[ColumnReading]:
    """Neighbours under one stem that are each ticked or left blank. The last may hold the texts beside “Other”."""
    for stem, same in groupby((each for each in columns if not each.column.aside), key=lambda each: each.column.stem):
        run = list(same) if stem else []
        boxes = run[:-1] if run and is_other(run[-1].column.row) and not is_box(run[-1]) else run
        are_several = sum(bool(each.seen.counts) for each in boxes) > 1
        are_declared = all(each.column.is_option for each in boxes) and any(each.seen.counts for each in boxes)
        are_varied = are_several and any(len(each.column.values) > 1 for each in boxes)
        if are_declared or (are_varied and all(map(is_clearly_box, boxes))):
            yield from boxes


def _beside_other(reading: ColumnReading, own: Proposal, before: ColumnReading, question: Proposal) -> Proposal:
    offers_it = question.kind == TICKS or any(map(is_other, before.seen.spellings.values()))
    if question.role == ColumnRole.QUESTION and offers_it:
        return Proposal(ColumnRole.OTHER)
    if not (reading.column.is_other and reading.seen.counts):
        return own
    if question.role != ColumnRole.QUESTION:
        return _left_out(_("somebody’s own word for their background can identify them"), is_sure=False)
    return Proposal(kind=SHORT, doubt=_("It is kept as a text of its own, since no option of its question is “Other”."))


def _doubt_leading_block(
    columns: Sequence[ColumnReading], proposals: list[Proposal], company: Company
) -> list[Proposal]:
    """Survey tools put their metadata first, so what stands amid it may be metadata under a name not known here."""
    are_out = [proposal.role == ColumnRole.IGNORE for proposal in proposals[:20]]
    dated = [place for place, each in enumerate(columns[:20]) if shapes.mostly(each.seen, shapes.DATE_OR_TIME)]
    end = max((place for place in dated if sum(are_out[: place + 1]) > 0.6 * (place + 1)), default=0)
    for place, reading in enumerate(columns[:end]):
        if not (are_out[place] or is_worded(reading.column) or company.is_one_of_many(reading)):
            proposals[place] = _left_out(_("it stands among the columns about the response"), is_sure=False)
    return proposals
