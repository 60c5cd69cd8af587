"""A copy of a page that looks like it, but can neither run nor fetch anything.

It travels as data, and the inspector builds it node by node, so no parser reads it again.
"""

import re

from extraction.css.sheets import Stylesheets, gather_sheets
from extraction.css.syntax import strip_comments
from extraction.html.document import Document
from extraction.html.element import Element, is_plain_name

# Each stays in the copy as an empty box, so that elements keep their numbers.
INERT = frozenset(
    {"script", "style", "link", "meta", "base", "title", "template", "noscript", "noframes"}
    | {"iframe", "frame", "object", "embed", "applet", "video", "audio", "source", "track", "svg"}
)
LOOKS = frozenset(
    {"class", "id", "lang", "dir", "hidden", "open", "role", "alt", "type", "value", "placeholder"}
    | {"disabled", "checked", "selected", "colspan", "rowspan", "width", "height", "align"}
    | {"valign", "border", "cellpadding", "cellspacing", "bgcolor", "color", "size", "face", "text"}
)
IMPORT = re.compile(r"""@import\b(?:"[^"]*"|'[^']*'|\([^)]*\)|[^;])*+;?""", re.I)
FETCHING = re.compile(r"""\b(?:url|src|image-set)\((?!\s*["']?data:)(?=[^)])""", re.I)
BLANK_PICTURE = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='120' height='100'/%3E"
)

# The tag, the attributes, and the content: texts, and children by their numbers.
Copy = tuple[str, dict[str, str], list[str | int]]


def copy_elements(document: Document) -> list[Copy]:
    """Every element, by its index."""
    return [_copy(element) for element in document.elements]


def copy_styles(document: Document, stylesheets: Stylesheets) -> list[str]:
    """The page's sheets in order, each inside the layer that it was imported into."""
    return [
        f"@layer {layer} {{{_offline(sheet.css)}}}" if layer else _offline(sheet.css)
        for sheet, layer, roots in gather_sheets(document, stylesheets).sheets
        if roots == {""}
    ]


def _copy(element: Element) -> Copy:
    if element.tag in INERT:
        return "span", {"style": "display:none"}, []
    attrs = {
        name: value
        for name, value in element.attrs.items()
        if name in LOOKS or (name.startswith(("data-", "aria-")) and is_plain_name(name))
    }
    if "style" in element.attrs:
        attrs["style"] = _offline(element.attrs["style"])
    if element.tag == "a" and "href" in element.attrs:
        attrs["href"] = "#"
    if element.tag == "img":
        source = element.attrs.get("src", "")
        attrs["src"] = source if source.startswith("data:image/") else BLANK_PICTURE
    content = [part if isinstance(part, str) else part.index for part in element.content]
    return element.tag if is_plain_name(element.tag) else "span", attrs, content


def _offline(css: str) -> str:
    """A function that no browser knows voids its declaration. The page's policy is the guard."""
    return FETCHING.sub("offline(", IMPORT.sub("", strip_comments(css)))
