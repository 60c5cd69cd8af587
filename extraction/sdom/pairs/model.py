"""A label and its value."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.html.element import Element
from extraction.visual.areas import Line, Run

COLONS = (":", "：")
MAX_LABEL_LENGTH = 100
MAX_LABEL_WORDS = 12
MAX_VALUE_LENGTH = 600
BRACKETS = {"(": ")", "[": "]", "（": "）", "〈": "〉", "【": "】"}
BULLETS = "•·▪●■*-–—✓✔> "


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
        return self.runs[0].element.common_ancestor(self.runs[-1].element)


def make_pair(
    label: str, value: str, line: Line, runs: Sequence[Run], is_tabular: bool
) -> Pair | None:
    """The pair, if the label reads like one and the value says something."""
    label, value = label.lstrip(BULLETS).rstrip(":： -–"), value.lstrip(":： ").rstrip()
    if label[:1] in BRACKETS and value.endswith(BRACKETS[label[0]]):
        label, value = label[1:], value[:-1]
    if not runs or not value or len(value) > MAX_VALUE_LENGTH or not reads_like_label(label):
        return None
    return Pair(label, value, line, runs, is_tabular)


def reads_like_label(text: str) -> bool:
    """A label is a few words, and no sentence."""
    return (
        0 < len(text) <= MAX_LABEL_LENGTH
        and text.count(" ") < MAX_LABEL_WORDS
        and not text.endswith(("!", '"'))
        and text.count("(") == text.count(")")
        and any(map(str.isalpha, text))
    )
