"""People's names, as they are searched and sorted."""

import re
import unicodedata

# Letters that Unicode does not take apart into a plain one and a mark.
UNDIVIDED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
MARKS_AND_QUOTES = re.compile("[\u0300-\u036f'’]")
DIGITS = re.compile(r"[0-9]+")


def plain_name(name: str) -> str:
    """Without case, accents or apostrophes."""
    return MARKS_AND_QUOTES.sub("", unicodedata.normalize("NFKD", name.casefold())).translate(UNDIVIDED)


def name_order(name: str) -> str:
    """Student 2 comes before Student 10."""
    return DIGITS.sub(lambda digits: digits[0].zfill(12), plain_name(name))
