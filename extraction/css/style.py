"""An element's computed look."""

from typing import NamedTuple


class Style(NamedTuple):
    """What a reader can tell of an element's look. Like elements share one instance."""

    display: str = "inline"
    # The font size in points.
    size: float = 12.0
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    color: str = "#000000"
    # Set above the line, as cents often are.
    raised: bool = False
    # How many of the element and its ancestors hide it: a sort key in a closed tab has 2.
    hidden: int = 0
    keeps_line_breaks: bool = False
    # The text that `::before` and `::after` add, such as a currency sign or a colon.
    before: str = ""
    after: str = ""
