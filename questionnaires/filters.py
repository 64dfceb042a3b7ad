"""Template filters that every page has."""

import math
import re

from django import template
from django.forms import BoundField
from django.utils.html import conditional_escape, format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import get_language

from . import markup
from .percentages import whole_percent
from .schema.definition import Question
from .schema.translations import Spoken
from .translating import is_right_to_left

register = template.Library()
FORMULA = re.compile(r"<math.*?</math>", re.DOTALL)


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{whole_percent(share)}%"


@register.filter
def svg_length(share: float) -> str:
    """A share as an SVG length, with a decimal point in every language."""
    return f"{share * 100:.1f}%"


@register.filter
def picture_text(text: str, longest: int) -> str:
    """One line for an SVG file, which cannot wrap it, and which a control character would make unreadable."""
    return Truncator("".join(each for each in " ".join(text.split()) if each.isprintable())).chars(longest)


@register.filter
def colour(profile: int) -> int:
    """The stylesheet has eight colours for profiles, and 0 for none."""
    return (profile - 1) % 8 + 1 if profile else 0


@register.filter
def markdown(text: str) -> SafeString:
    return _in_language(text, markup.render(text), "div")


@register.filter
def spoken(text: str) -> SafeString:
    """A title or a name, on a page that may be in another language than it is."""
    return _in_language(text, conditional_escape(text), "span")


def _in_language(text: str, html: str, tag: str) -> SafeString:
    if not isinstance(text, Spoken) or text.language == get_language():
        return SafeString(html)
    direction = "rtl" if is_right_to_left(text.language) else "ltr"
    return format_html('<{0} lang="{1}" dir="{2}">{3}</{0}>', tag, text.language, direction, SafeString(html))


@register.filter
def wording(question: Question) -> SafeString:
    """With its grid's stem, for where it stands alone."""
    texts = filter(None, (question.stem, question.text))
    return SafeString(" — ".join(as_written(text, question) for text in texts))


@register.filter
def as_written(text: str, question: Question) -> SafeString:
    """One of the question's texts: its own wording, its stem, a label, feedback or the explanation."""
    return _in_language(text, markup.render_inline(text, is_plain=question.is_plain), "span")


@register.filter
def plain_text(text: str, question: Question | None = None) -> str:
    """Markdown, or one of the question's texts, where no markup can stand: in a title, an SVG file or a label."""
    return markup.plain_text(text, is_plain=bool(question and question.is_plain))


@register.filter
def plain_wording(question: Question) -> str:
    return " — ".join(plain_text(text, question) for text in (question.stem, question.text) if text)


@register.filter
def heading(question: Question) -> SafeString:
    """Its wording, at the head of a table's row."""
    return wording(question) if question.stem else as_heading(question.text, question)


@register.filter
def as_heading(text: str, question: Question) -> SafeString:
    """A formula alone gives a row or a column no name that a screen reader could announce with its cells."""
    html = as_written(text, question)
    if "<math" not in html or strip_tags(FORMULA.sub("", html)).strip():
        return html
    return format_html('<span class="unseen">{}</span>{}', plain_text(text, question), html)


@register.filter
def chosen_labels(answer: str, question: Question) -> list[str]:
    """None for an answer that was typed."""
    return [option.label for option in question.options if option.code in question.kind.chosen(answer)]


@register.filter
def displayed(answer: str, question: Question) -> str:
    """Of an answer that was typed."""
    return answer if question.options else question.kind.display(question, answer)


@register.filter
def percent_range(interval: tuple[float, float]) -> str:
    """Rounded outwards."""
    return f"{math.floor(100 * interval[0])}–{math.ceil(100 * interval[1])}%"


@register.filter
def in_hundred(share: float) -> int:
    return whole_percent(share)


@register.filter
def points(share: float) -> str:
    """A difference between shares, in percentage points."""
    return str(round(100 * share))


@register.filter
def place(value: float, span: tuple[float, float]) -> str:
    """Along a scale, as an SVG length."""
    return svg_length(min(max((value - span[0]) / ((span[1] - span[0]) or 1), 0), 1))


@register.filter
def down(value: float) -> float:
    """To tenths. An interval's ends are rounded outwards."""
    return math.floor(value * 10 + 1e-6) / 10


@register.filter
def up(value: float) -> float:
    return math.ceil(value * 10 - 1e-6) / 10


@register.filter
def figure(value: float) -> str:
    """A number that a student typed, or a statistic of such: of any size, and yet short."""
    if 1 <= abs(value) < 1e9:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.3g}"


@register.filter
def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.1f} min"


@register.filter
def hidden_initial(field: BoundField) -> SafeString:
    return field.as_hidden(only_initial=True)
