"""A label and its value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.blocks.measures import element_of
from extraction.html.element import Element
from extraction.values.characters import has_letter
from extraction.visual.areas import Line, Run

MAX_LABEL_LENGTH = 100
MAX_LABEL_WORDS = 12
MAX_VALUE_LENGTH = 600
BRACKETS = {"(": ")", "[": "]", "（": "）", "〈": "〉", "【": "】"}
# A colon, a row of dots that leads to the value, or the mark of a tooltip.
LABEL_END = re.compile(r"(?:[-–:：…ⓘ\s]|\.{2,}+|(?<= )\?)++$")
CONTROLS = ("option", "button", "select", "input")
NO_ADDRESS = ("", "#", "javascript")
BULLETS = "•·▪●■*-–—✓✔>? "


@dataclass(slots=True, eq=False)
class Pair:
    label: str
    value: str
    # The label's line.
    line: Line = field(repr=False)
    # The runs that show the value.
    runs: Sequence[Run] = field(repr=False)
    # Whether it stands in a table, a definition list or rows like them, and not in a line of text.
    is_tabular: bool

    @property
    def element(self) -> Element:
        """The smallest element that holds the value."""
        return element_of(self.runs)


def make_pair(
    label: str, value: str, line: Line, runs: Sequence[Run], is_tabular: bool
) -> Pair | None:
    """The pair, if the label reads like one and the value says something."""
    if len(label) > 2 * MAX_LABEL_LENGTH:
        return None
    label, value = LABEL_END.sub("", label.lstrip(BULLETS)), value.lstrip(":： ").rstrip()
    if label[:1] in BRACKETS and value.endswith(BRACKETS[label[0]]):
        label, value = label[1:], value[:-1]
    is_value = runs and value.strip("/ ") and len(value) <= MAX_VALUE_LENGTH
    if not is_value or not reads_like_label(label):
        return None
    return Pair(label, value, line, runs, is_tabular)


def without_controls(runs: list[Run]) -> list[Run]:
    """A label or a value, less the button that follows it: "Help", "Follow", "Show more"."""
    end = len(runs)
    while end > 1 and is_control(runs[end - 1]) and not is_control(runs[0]):
        end -= 1
    return runs[:end]


def is_control(run: Run) -> bool:
    is_action = run.link is not None and run.link.attrs["href"].partition(":")[0] in NO_ADDRESS
    holder = run.element.parent or run.element
    return is_action or run.element.tag in CONTROLS or holder.tag == "button"


def reads_like_label(text: str) -> bool:
    """A label is a few words, and no sentence."""
    return (
        0 < len(text) <= MAX_LABEL_LENGTH
        and text.count(" ") < MAX_LABEL_WORDS
        and not text.endswith(("!", '"'))
        and text.count("(") == text.count(")")
        and has_letter(text)
    )
