"""LaTeX as MathML."""

import html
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
SIGNS, BEFORE_A_SIGN = frozenset("−+±"), frozenset("([{=≠<>≤≥≈,;×·⋅÷/−+")


def to_mathml(latex: str, delimiter: str) -> str:
    """What cannot be converted is shown as it was typed."""
    try:
        formula = convert_to_element(latex.strip(), display="block" if delimiter == "$$" else "inline")
    except Exception:  # The library's errors share no base class.
        return html.escape(delimiter + latex + delimiter)
    if len(html.unescape("".join(formula.itertext()))) <= ALWAYS_FITS:
        return _serialise(formula)
    # Whatever scrolls must take the focus, or a keyboard cannot reach its end.
    return f'<span class="formula" tabindex="0">{_serialise(formula)}</span>'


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
