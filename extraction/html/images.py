"""The picture that an `<img>` ends up showing, once lazy loading has run."""

import re
from collections.abc import Iterator

from extraction.html.document import Document
from extraction.html.element import Element

# Loaders keep the real address in an attribute of their own, and a stand-in in `src`.
LAZY = re.compile(r"(data-?)?(lazy|original|echo|defer|img|image|ks-lazy|lz|[\w-]*src)[\w-]*")
STAND_IN = re.compile(
    r"(^|[/_.-])(blank|spacer|pixel|placeholder|loading|loader|lazy(load)?|transparent|1x1)"
    r"[\w.-]{0,12}\.(gif|png|svg|jpe?g|webp)($|\?)",
    re.IGNORECASE,
)
LAZY_BACKGROUNDS = ("data-bg", "data-bgset", "data-background", "data-background-image")
# On anything but an image these name its background, or else a frame or a script.
LAZY_SOURCES = ("data-src", "data-original")
PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|avif)($|\?)", re.IGNORECASE)
BACKGROUND = re.compile(r"background(?:-image)?\s*:[^;]*?url\(([^)]+)\)", re.IGNORECASE)
SECOND_PICTURES = ("hover", "alt", "error", "fallback", "placeholder", "sizes")
# Themes leave the width for a script to fill in.
WIDTH_SLOT, USUAL_WIDTH = re.compile(r"\{width\}|%7Bwidth%7D"), "600"
WIDTH = re.compile(r"\b[0-9]{2,4}\b")


def image_address(document: Document, image: Element) -> str | None:
    """The absolute address of the real picture; None when there is only a stand-in."""
    for written in _written_addresses(image):
        if written and not STAND_IN.search(written):
            address = document.resolve(WIDTH_SLOT.sub(_width(image), written))
            if address:
                return address
    return None


def background_address(document: Document, element: Element) -> str | None:
    """The picture behind an element: by its own style, or as a lazy loader will set it."""
    attrs = element.attrs
    lazy = [attrs[name] for name in LAZY_BACKGROUNDS if name in attrs]
    if element.tag not in ("img", "source"):
        lazy += filter(PICTURE_FILE.search, (attrs.get(name, "") for name in LAZY_SOURCES))
    for written in (*map(_first_of_set, lazy), *BACKGROUND.findall(attrs.get("style", ""))):
        written = written.removeprefix("url(").strip("\"') ")
        if "." in written and not STAND_IN.search(written) and (found := document.resolve(written)):
            return found
    return None


def backdrops(document: Document) -> list[Element]:
    """The elements that have a picture behind them, in order."""
    lazy = {*LAZY_BACKGROUNDS, *LAZY_SOURCES}
    found = []
    for one in document.having("style", *lazy):
        is_lazy = one.tag != "img" and not lazy.isdisjoint(one.attrs)
        if (is_lazy or "url(" in one.attrs.get("style", "")) and background_address(document, one):
            found.append(one)
    return found


def _width(image: Element) -> str:
    """The widest of the sizes that the image offers to the script."""
    offered = WIDTH.findall(image.attrs.get("data-widths", ""))
    return max(offered, key=int, default=USUAL_WIDTH)


def _written_addresses(image: Element) -> Iterator[str]:
    attrs = image.attrs
    lazy = [
        name
        for name, value in attrs.items()
        if name not in ("src", "srcset")
        and ("/" in value or "." in value)
        and LAZY.fullmatch(name)
        and not any(word in name for word in SECOND_PICTURES)
    ]
    for name in sorted(lazy, key=lambda name: (name.endswith("set"), name != "data-src")):
        yield _first_of_set(attrs[name]) if name.endswith("set") else attrs[name]
    yield attrs.get("src", "")
    yield _first_of_set(attrs.get("srcset", ""))
    if image.parent and image.parent.tag == "picture":
        for source in image.parent.children:
            yield _first_of_set(source.attrs.get("data-srcset") or source.attrs.get("srcset", ""))


def _first_of_set(written: str) -> str:
    return next(iter(written.split(maxsplit=1)), "").rstrip(",")
