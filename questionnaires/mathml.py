"""LaTeX as MathML."""

import html
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

# Those that only shape the mathematics. A link or a style from \href or \style is dropped.
ATTRIBUTES = frozenset(
    "accent accentunder columnalign display displaystyle fence form linethickness lspace mathvariant maxsize minsize"
    " movablelimits notation rspace scriptlevel stretchy width".split()
)


def to_mathml(latex: str, delimiter: str) -> str:
    """What cannot be converted is shown as it was typed."""
    try:
        return _serialise(convert_to_element(latex.strip(), display="block" if delimiter == "$$" else "inline"))
    except Exception:  # The library's errors share no base class.
        return html.escape(delimiter + latex + delimiter)


def _serialise(element: Element) -> str:
    """The library's own string output leaves the contents of \\text unescaped."""
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items() if name in ATTRIBUTES)
    inner = html.escape(html.unescape(element.text or "")) + "".join(map(_serialise, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"
