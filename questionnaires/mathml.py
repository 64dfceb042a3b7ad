"""LaTeX as MathML."""

import html
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

# Those that only shape the mathematics. A link or a style from \href or \style is dropped.
ATTRIBUTES = frozenset(
    "accent accentunder columnalign display displaystyle fence form linethickness lspace mathvariant maxsize minsize"
    " movablelimits notation rspace scriptlevel stretchy width".split()
)
# A formula of up to this many symbols fits a phone. A longer one may have to scroll.
ALWAYS_FITS = 12
OPENING, CLOSING, BETWEEN_TERMS = frozenset("([{"), frozenset(")]}"), frozenset("+−±=≠<>≤≥≈×·⋅÷")
SIGNS, BEFORE_A_SIGN = frozenset("−+±"), frozenset("([{=≠<>≤≥≈,;×·⋅÷/−+")


def to_mathml(latex: str, delimiter: str) -> str:
    """What cannot be converted is shown as it was typed."""
    try:
        formula = convert_to_element(latex.strip(), display="block" if delimiter == "$$" else "inline")
    except Exception:  # The library's errors share no base class.
        return html.escape(delimiter + latex + delimiter)
    if _symbols(formula) <= ALWAYS_FITS:
        return _serialise(formula)
    # Browsers do not break a formula over lines, so a long one is written as several.
    pieces = "<wbr>".join(map(_scrolling_if_long, _break_up(formula)))
    return f'<span class="displayed">{pieces}</span>' if delimiter == "$$" else pieces


def _symbols(element: Element) -> int:
    return len(html.unescape("".join(element.itertext())))


def _break_up(formula: Element) -> Iterator[Element]:
    """After each sign that stands between two terms and outside any brackets."""
    row, depth = formula[0] if len(formula) == 1 and formula[0].tag == "mrow" else formula, 0
    _mark_signs(row)
    attributes = {"displaystyle": "true"} if formula.get("display") == "block" else {}
    piece = Element("math", attributes)
    for child in row:
        piece.append(child)
        symbol = html.unescape(child.text or "")
        depth += (symbol in OPENING) - (symbol in CLOSING)
        if symbol in BETWEEN_TERMS and not depth and len(piece) > 1 and child.get("form") != "prefix":
            child.set("form", "infix")
            yield piece
            piece = Element("math", attributes)
    if len(piece):
        yield piece


def _scrolling_if_long(piece: Element) -> str:
    """Whatever scrolls must take the focus, or a keyboard cannot reach its end."""
    if _symbols(piece) <= ALWAYS_FITS:
        return _serialise(piece)
    return f'<span class="formula" tabindex="0">{_serialise(piece)}</span>'


def _mark_signs(element: Element) -> None:
    """Browsers would space the minus of (-2) or x = -4 as a subtraction."""
    for before, child in pairwise(element):
        symbols = [html.unescape(each.text or "") for each in (before, child)]
        if child.tag == "mo" and symbols[0] in BEFORE_A_SIGN and symbols[1] in SIGNS:
            child.set("form", "prefix")


def _serialise(element: Element) -> str:
    """The library's own string output leaves the contents of \\text unescaped."""
    _mark_signs(element)
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items() if name in ATTRIBUTES)
    inner = html.escape(html.unescape(element.text or "")) + "".join(map(_serialise, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"
