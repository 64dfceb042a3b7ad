"""Safe Markdown: emphasis, lists, links and LaTeX mathematics. No HTML, and no images from other sites."""

import re
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .mathml import to_mathml

_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["image", "code", "lheading"])
# In 2*3*4 the stars are not emphasis.
TIMES = re.compile(r"(\$\S[^$]*\$)|(?<=[\w)])\*(?=[\w(])")


def _open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """In a new tab, so that a student does not lose their page."""
    tokens[index].attrs.update(target="_blank", rel="noopener noreferrer")
    return renderer.renderToken(tokens, index, options, env)


# With a space or a digit beside it, a dollar sign is money.
_parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _parser.add_render_rule(
        _rule, lambda _renderer, tokens, index, *_: to_mathml(tokens[index].content, tokens[index].markup)
    )
_parser.add_render_rule("link_open", _open_link)
# A real heading would break the outline of the page around it.
_parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
_parser.add_render_rule("heading_close", lambda *_: "</strong></p>")


def _prepare(text: str) -> str:
    """Moodle writes mathematics as \\(…\\) and \\[…\\]."""
    text = re.sub(r"\\\((.+?)\\\)", lambda match: f"${match[1].strip()}$", text)
    text = re.sub(r"\\\[(.+?)\\\]", lambda match: f"$${match[1].strip()}$$", text)
    return TIMES.sub(lambda match: match[1] or r"\*", text)


@lru_cache(maxsize=512)
def render(text: str) -> str:
    return _parser.render(_prepare(text))


@lru_cache(maxsize=8192)
def render_inline(text: str) -> str:
    return _parser.renderInline(_prepare(text))
