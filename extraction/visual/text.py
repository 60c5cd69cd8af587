"""Text elements: runs of constant look, with Burget's markedness and weight."""

from dataclasses import dataclass
from functools import lru_cache

from extraction.css.style import Style
from extraction.visual.areas import Line, Run
from extraction.visual.layout import join_runs

# Both are above 4, so that a point of size, or a colon, outranks all four emphases together.
SIZE_FACTOR = 5
COLON_WEIGHT = 5
COLONS = (":", "：")
LOOKS_KEPT = 1024


@dataclass(slots=True, eq=False)
class TextElement:
    """Text of constant look in one line."""

    text: str
    runs: list[Run]
    markedness: float
    weight: float

    @property
    def is_label(self) -> bool:
        return self.text.endswith(COLONS)


@lru_cache(maxsize=LOOKS_KEPT)
def markedness(style: Style, default: Style) -> float:
    """How much text stands out: x = (F·Δf + b + o + u + c) · (1 − z)."""
    return 0.0 if style.struck else _size_term(style, default) + _emphasis(style, default)


@lru_cache(maxsize=LOOKS_KEPT)
def weight(style: Style, default: Style, *, starts_line: bool, ends_in_colon: bool) -> float:
    """How far text rules what follows: w = (F·Δf + (b + o + u + c)·l + W·p) · (1 − z)."""
    if style.struck:
        return 0.0
    emphasis = _emphasis(style, default) * starts_line
    return _size_term(style, default) + emphasis + COLON_WEIGHT * ends_in_colon


def text_elements(line: Line, default: Style) -> list[TextElement]:
    """The line's runs, joined wherever a reader sees no border between them."""
    groups: list[list[Run]] = []
    for run in line.runs:
        if groups and _continues(groups[-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    elements = []
    for place, runs in enumerate(groups):
        text, style = join_runs(runs), runs[0].style
        rule = weight(style, default, starts_line=not place, ends_in_colon=text.endswith(COLONS))
        elements.append(TextElement(text, runs, markedness(style, default), rule))
    return elements


def _continues(group: list[Run], run: Run) -> bool:
    """A colon belongs to the label before it, whatever its look, and ends that label."""
    if run.text in COLONS:
        return True
    first = group[0]
    alike = _look(first.style) == _look(run.style) and first.link is run.link
    return alike and not group[-1].text.endswith(COLONS)


def _look(style: Style) -> tuple[object, ...]:
    return style.size, style.bold, style.italic, style.underlined, style.struck, style.color


def _size_term(style: Style, default: Style) -> float:
    return round(SIZE_FACTOR * (style.size - default.size), 2)


def _emphasis(style: Style, default: Style) -> int:
    return style.bold + style.italic + style.underlined + (style.color != default.color)
