"""Safe Markdown: emphasis, lists and links. No HTML, and no images from other sites."""

import re
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt

_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["image", "code", "lheading"])
# In 2*3*4 the stars are not emphasis.
TIMES = re.compile(r"(?<=[\w)])\*(?=[\w(])")


def _open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """In a new tab, so that a student does not lose their page."""
    tokens[index].attrs.update(target="_blank", rel="noopener noreferrer")
    return renderer.renderToken(tokens, index, options, env)


_parser.add_render_rule("link_open", _open_link)
# A real heading would break the outline of the page around it.
_parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
_parser.add_render_rule("heading_close", lambda *_: "</strong></p>")


@lru_cache(maxsize=512)
def render(text: str) -> str:
    return _parser.render(TIMES.sub(r"\\*", text))


@lru_cache(maxsize=8192)
def render_inline(text: str) -> str:
    return _parser.renderInline(TIMES.sub(r"\\*", text))
