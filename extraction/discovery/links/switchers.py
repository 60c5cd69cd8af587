"""Links that show the same site in another language or currency."""

import re
from collections import Counter

from extraction.discovery.anchors import Anchor, target_of
from extraction.html.document import Document
from extraction.html.urls import TOKEN, Address
from extraction.vocabulary import phrases

LOCALE_DIRECTORY = re.compile(r"/([a-z]{2})(?:[-_][a-z]{2,4})?(?=/|$)", re.IGNORECASE)
# A page with fewer links than this beside them exists to offer the choice.
MIN_OTHER_LINKS = 6
# The page's own translation, and the home page's.
MAX_LINKS_A_LANGUAGE = 2


def find_switches(document: Document, anchors: list[Anchor], here: Address) -> set[str]:
    """The addresses of the page's other editions, and of their home pages."""
    own = _language(document.language or "")
    declared = _declared_languages(document)
    inner = [one for one in anchors if one.address.host == here.host]
    found = {
        one.url
        for one in inner
        if _changes_setting(one.address, here) or _leaves_language(one, declared.get(one.url), own)
    }
    return found if len({one.url for one in inner} - found) >= MIN_OTHER_LINKS else set()


def _declared_languages(document: Document) -> dict[str | None, str]:
    """By address. A switcher has few links for each language; some sites mark all their links."""
    tags = {
        target_of(document, one.attrs.get("href")): one.attrs["hreflang"]
        for one in (*document.all("link"), *document.all("a"))
        if one.attrs.get("hreflang", "x-default") != "x-default"
    }
    counts = Counter(tags.values())
    return {url: _language(tag) for url, tag in tags.items() if counts[tag] <= MAX_LINKS_A_LANGUAGE}


def _changes_setting(place: Address, here: Address) -> bool:
    """It is this page's address with `currency=EUR` or the like, and perhaps a session id."""
    if place.path != here.path:
        return False
    changed = {
        name for name, value in place.parameters - here.parameters if not TOKEN.fullmatch(value)
    }
    return bool(changed) and changed <= phrases("navigation", "setting_parameter").all


def _leaves_language(anchor: Anchor, declared: str | None, own: str) -> bool:
    """A bookshop has a category called "Deutsch", but does not keep it in `/de/`."""
    if declared and own:
        return declared != own
    if anchor.label not in phrases("navigation", "language").all:
        return False
    directory = LOCALE_DIRECTORY.match(anchor.address.path)
    return directory is not None and directory[1].lower() != own


def _language(tag: str) -> str:
    return tag.replace("_", "-").partition("-")[0].lower()
