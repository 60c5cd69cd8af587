"""The look that old HTML gives by attributes, said in CSS."""

import re

from extraction.css.values import NAMED_SIZES
from extraction.html.element import Element

COLOR_ATTRIBUTES = {"font": "color", "body": "text"}
# `<font size=1>` to `<font size=7>`.
FONT_SIZES = list(NAMED_SIZES)[1:]
NORMAL_FONT_SIZE = 3
FONT_SIZE = re.compile(r"\s*([+-]?)([0-9]{1,3})")
BARE_HEX = re.compile(r"[0-9a-fA-F]{6}")


def presentational_css(element: Element) -> str:
    """The declarations that a `<font>` or `<body>` element's attributes stand for."""
    declarations = []
    if color := element.attrs.get(COLOR_ATTRIBUTES[element.tag], "").strip().replace(";", ""):
        declarations.append(f"color:{'#' if BARE_HEX.fullmatch(color) else ''}{color}")
    if element.tag == "font" and (size := FONT_SIZE.match(element.attrs.get("size", ""))):
        number = int(size[0]) + (NORMAL_FONT_SIZE if size[1] else 0)
        declarations.append(f"font-size:{FONT_SIZES[min(max(number, 1), len(FONT_SIZES)) - 1]}")
    return ";".join(declarations)
