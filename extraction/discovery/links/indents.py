"""How far a link stands from the margin, as far as the markup tells."""

import re
from functools import lru_cache

from extraction.html.element import Element

# In pixels. Only their order counts, so they need not be exact.
STEP = 16
SPACE = 4
PIXELS = {"px": 1, "pt": 1.3, "em": STEP, "rem": STEP, "ex": 8, "ch": 8, "%": 10}
LEFT_MARGIN = re.compile(
    r"(?:(?:margin|padding)-(?:left|inline-start)|text-indent)\s*:\s*"
    rf"(\d{{1,4}}(?:\.\d+)?)({'|'.join(PIXELS)})"
)
LEVEL = re.compile(r"(?:level|lvl|depth|indent|toc)[-_]?[hl]?([1-9])(?![\w])", re.IGNORECASE)
# HTML collapses these; any other space keeps its width.
COLLAPSED = " \t\r\n\f"


class Indents:
    """The indents of one page's elements, each worked out once."""

    def __init__(self) -> None:
        self._known: dict[Element, float] = {}

    def of(self, link: Element) -> float:
        unknown, element = [], link
        while element not in self._known and element.parent is not None:
            element = element.parent
            unknown.append(element)
        for holder in reversed(unknown):
            self._measure_children(holder)
        opening = link.content[0] if link.content else None
        return self._known.get(link, 0) + _leading_space(opening)

    def _measure_children(self, holder: Element) -> None:
        margin = self._known.get(holder, 0)
        before: Element | str | None = None
        for part in holder.content:
            if isinstance(part, Element):
                own = _declared(part.attrs.get("style", ""), part.attrs.get("class", ""))
                quoted = STEP * (part.tag == "blockquote")
                self._known[part] = margin + own + quoted + _leading_space(before)
            before = part


@lru_cache(maxsize=1024)
def _declared(style: str, classes: str) -> float:
    margins = sum(float(size) * PIXELS[unit] for size, unit in LEFT_MARGIN.findall(style))
    level = LEVEL.search(classes)
    return margins + (STEP * (int(level[1]) - 1) if level else 0)


def _leading_space(text: Element | str | None) -> int:
    if not isinstance(text, str) or text.isascii():
        return 0
    blank = text[: len(text) - len(text.lstrip())]
    return SPACE * sum(one not in COLLAPSED for one in blank)
