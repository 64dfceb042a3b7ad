"""What the translations that were typed or uploaded would change, and which of them cannot be taken as they are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from ... import markup
from ...errors import InputError
from ...schema.checking import check_translated
from ...schema.definition import fold
from ...schema.passages import OF_OPTIONS, Passage, TextPiece
from ...schema.translations import Phrasing, Phrasings
from ..drafts import code_stem
from ..forms import tidy_text
from .rows import Stamp, TranslationRow, digest_text

ONE_LINE = (TextPiece.TITLE, TextPiece.SUBSCALE, TextPiece.SKILL, TextPiece.PROFILE)
WITHOUT_MARKUP = (*ONE_LINE, TextPiece.IMAGE, TextPiece.ANSWERS)


@dataclass(frozen=True)
class Offer:
    """One row of a form or of a sheet."""

    key: str
    text: str
    stamp: Stamp
    is_checked: bool = False  # they vouch for a translation whose original has changed
    doubt: str = ""  # why its text should be looked at before it is taken
    line: int = 0  # in a sheet

    @property
    def is_touched(self) -> bool:
        return digest_text(self.text) != self.stamp.text if self.stamp.text else bool(self.text.strip())


@dataclass
class Weighed:
    offer: Offer
    row: TranslationRow | None
    text: str = ""  # tidied
    is_wanted: bool = False  # it says something, and not just what it was given
    error: str = ""
    conflict: str = ""

    @property
    def is_held(self) -> bool:
        return bool(self.error or self.conflict)

    @property
    def is_taken(self) -> bool:
        return self.is_wanted and self.row is not None and not self.is_held

    @property
    def is_lost(self) -> bool:
        return self.row is None and self.offer.is_touched


@dataclass
class Weighing:
    rows: list[TranslationRow]
    weighed: list[Weighed] = field(default_factory=list)

    def weigh(self, offers: Iterable[Offer]) -> None:
        said: dict[TranslationRow | None, str] = {}
        for offer in offers:
            self.weighed.append(each := _weigh(offer, self._find(offer)))
            if each.is_taken and said.setdefault(each.row, each.text) != each.text:
                each.conflict = _("An earlier row translates the same text in another way.")
        while self._refuse_twins():
            pass

    @property
    def changes(self) -> Phrasings:
        """By key. An empty text removes a translation."""
        return {
            passage.key: Phrasing(passage.original, each.text)
            for each in self.weighed
            if each.row and each.is_taken and (each.text != each.row.text or each.row.is_outdated)
            for passage in each.row.passages
        }

    @cached_property
    def _by_key(self) -> dict[str, tuple[Passage, TranslationRow]]:
        return {passage.key: (passage, row) for row in self.rows for passage in row.passages}

    @cached_property
    def _by_original(self) -> dict[str, list[TranslationRow]]:
        found = defaultdict(list)
        for row in self.rows:
            found[row.stamp.original].append(row)
        return found

    def _find(self, offer: Offer) -> TranslationRow | None:
        """By its key, unless its original now stands under another: options are renumbered, and a shared text
        outlives the first question that had it."""
        _passage, own = self._by_key.get(offer.key, (None, None))
        if own and offer.stamp.original in ("", own.stamp.original):
            return own
        piece, _colon, rest = offer.key.partition(":")
        code, _colon, option = rest.partition(":")
        same = [row for row in self._by_original.get(offer.stamp.original, []) if row.first.piece == piece]
        near = [row for row in same if any(code_stem(each.owner) == code_stem(code) for each in row.passages)]
        if len(near or same) == 1:
            return (near or same)[0]
        return own or self._successors.get((piece, code_stem(code), option))

    @cached_property
    def _successors(self) -> dict[tuple[str, str, str], TranslationRow]:
        """For questions that publishing has given new codes. Their options may have got others too."""
        return {
            (passage.piece, code_stem(passage.owner), ""): row
            for passage, row in self._by_key.values()
            if passage.question and passage.piece not in OF_OPTIONS
        }

    def _refuse_twins(self) -> bool:
        """Students could not tell two options of the same words apart. True if any was refused."""
        taken = {each.row: each for each in self.weighed if each.row and each.is_taken and each.text != each.row.text}
        alike: dict[tuple[str, str], list[TranslationRow]] = defaultdict(list)
        for passage, row in self._by_key.values():
            if passage.piece == TextPiece.OPTION:
                text = taken[row].text if row in taken else "" if row.is_outdated else row.text
                alike[passage.owner, text or passage.original].append(row)
        twins = [rows for rows in alike.values() if len({fold(row.first.original) for row in rows}) > 1]
        refused = [taken[row] for rows in twins for row in rows if row in taken and taken[row].text]
        for each in refused:
            each.error = _("Two options of one question would read the same.")
        return bool(refused)


def _weigh(offer: Offer, row: TranslationRow | None) -> Weighed:
    if row is None:
        return Weighed(offer, None, tidy_text(offer.text))
    is_same = digest_text(offer.text) == row.stamp.text
    text = row.text if is_same else _tidy(offer.text, row.first.piece)
    has_seen_original = offer.stamp.original in ("", row.stamp.original)
    vouches = offer.is_checked and row.is_outdated and is_same and offer.stamp.original == row.stamp.original
    weighed = Weighed(offer, row, text, is_wanted=offer.is_touched or vouches)
    if not weighed.is_wanted or vouches:
        return weighed
    if text == row.text:
        # Sent twice, or without a stamp. Neither says that it has been checked against a changed original.
        weighed.is_wanted = bool(offer.stamp.text) and not row.is_outdated
        return weighed
    weighed.error = _find_error(row, text)
    if not has_seen_original:
        weighed.conflict = _("The original has been changed meanwhile. Check that this translates it.")
    elif row.text and offer.stamp.text != row.stamp.text:
        weighed.conflict = _("Another translation has been saved meanwhile.")
    else:
        weighed.conflict = offer.doubt
    return weighed


def _tidy(typed: str, piece: TextPiece) -> str:
    if piece == TextPiece.ANSWERS:
        lines = (" ".join(line.split()) for line in typed.splitlines())
        return "\n".join(dict.fromkeys(filter(None, lines)))
    return " ".join(typed.split()) if piece in ONE_LINE else tidy_text(typed)


def _find_error(row: TranslationRow, text: str) -> str:
    if row.first.is_fixed:
        return _("Students have agreed to this text, so it can no longer change.")
    kinds = {(each.piece, bool(each.question and each.question.is_plain)) for each in row.passages}
    try:
        for piece, is_plain in kinds if text else ():
            check_translated(piece, text)
            if piece not in WITHOUT_MARKUP:
                markup.check(text, is_plain=is_plain)
    except InputError as error:
        return str(error)
    return ""
