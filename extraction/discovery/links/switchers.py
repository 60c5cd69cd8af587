"""Links that show the same site in another language, country, currency or view."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from extraction.blocks.regions import Region
from extraction.discovery.addresses import opens_account
from extraction.discovery.anchors import Anchor, label_of, names_of, target_of
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import ADDRESSES_CACHED, TOKEN, Address
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

LOCALE_DIRECTORY = re.compile(r"/([a-z]{2})(?:[-_]([a-z]{2,4}))?(?=/|$)", re.IGNORECASE)
# How a country or a language stands in an address: `us`, `de-at`.
CODE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?")
SWITCHER_NAME = re.compile(
    r"""(?<![a-z])(?: lang | languages? | locales? | currency | currencies
                    | (?:country|region|store|market)[-_]?(?:switch|select|pick|choos)\w*
        )(?![a-z])""",
    re.VERBOSE,
)
CURRENCY_SIGNS = frozenset("$€£¥₽₹₩₫")
# A page with fewer links than this beside them, and no menu, exists to offer the choice.
MIN_OTHER_LINKS = 6
# The page's own translation, and the home page's.
MAX_LINKS_A_LANGUAGE = 2
MAX_LABEL_LENGTH = 40
# From a link up to the box that holds all the choices and their caption.
BOX_NESTING = 4


def find_switches(layout: Layout, anchors: list[Anchor], here: Address) -> set[str]:
    """The addresses that switch to another edition of the page, or of the site."""
    inner = [one for one in anchors if one.address.host == here.host and one.address != here]
    page = _Page(layout, inner, here)
    found = {one.url for one in inner if len(one.label) <= MAX_LABEL_LENGTH and page.switches(one)}
    found.update(_choices_of_a_setting(inner))
    if not found:
        return found
    others = [one for one in inner if one.url not in found and not opens_account(one.url)]
    has_menu = any(one.region in (Region.MENU, Region.HEADER) for one in others)
    return found if has_menu or len({one.url for one in others}) >= MIN_OTHER_LINKS else set()


def edition_of(place: Address) -> str | None:
    """The directory that may stand for a language or a country: `/de`, `/en-gb`."""
    found = LOCALE_DIRECTORY.match(place.path)
    return found[0].lower() if found else None


class _Page:
    def __init__(self, layout: Layout, inner: list[Anchor], here: Address) -> None:
        self._layout, self._inner, self._here = layout, inner, here
        self._tag = (layout.document.language or "").replace("_", "-").lower()
        self._language = self._tag.partition("-")[0]
        self._edition = edition_of(here)
        self._declared = _declared_editions(layout.document)

    def switches(self, anchor: Anchor) -> bool:
        if anchor.region is Region.FOOTER and self._is_captioned(anchor, "ship_to"):
            return True
        if not (self._edition or anchor.url in self._declared or _has_code(anchor.address)):
            return False
        return (
            self._changes_setting(anchor.address)
            or self._is_declared_another(anchor)
            or self._leaves_edition(anchor)
            or self._picks_by_code(anchor)
        )

    def _changes_setting(self, place: Address) -> bool:
        """It is this page's address with `currency=EUR` or `view=list`, and perhaps a session."""
        if place.path != self._here.path:
            return False
        added = place.parameters - self._here.parameters
        changed = [(name, value) for name, value in added if not TOKEN.fullmatch(value)]
        return bool(changed) and all(_is_setting(name, value) for name, value in changed)

    def _is_declared_another(self, anchor: Anchor) -> bool:
        """`de` and `de-at` may be one edition, but `de-de` and `de-at` are two."""
        tag = self._declared.get(anchor.url)
        if not (tag and self._tag):
            return False
        if tag.partition("-")[0] != self._language:
            return True
        return tag != self._tag and edition_of(anchor.address) != self._edition

    def _leaves_edition(self, anchor: Anchor) -> bool:
        """A bookshop has a category called "Deutsch", but does not keep it in `/de/`."""
        there, now = edition_of(anchor.address), self._edition
        if there == now or (now is None and there == f"/{self._language}"):
            return False
        if anchor.label in phrases("navigation", "language").all:
            return True
        if there is None:
            return anchor.label in phrases("navigation", "language_code").all
        rest = anchor.address.path[len(there) :]
        if rest and rest == self._here.path[len(now or "") :]:
            return True
        codes = there[1:].replace("_", "-").split("-")
        is_coded = anchor.label in phrases("navigation", "language_code").all
        return not rest and (is_coded or self._shows_flag(anchor) or self._names(anchor, codes))

    def _picks_by_code(self, anchor: Anchor) -> bool:
        """Its address ends in a code, and its label, folder or box says what that chooses."""
        codes = _codes_in(anchor.address, self._here)
        if not codes:
            return False
        if not phrases("navigation", "currency_code").all.isdisjoint(codes):
            words = anchor.label.split()
            if anchor.label in codes or not CURRENCY_SIGNS.isdisjoint(words):
                return True
        # A wine shop's menu has countries too.
        if anchor.region is Region.FOOTER and self._names(anchor, codes):
            return True
        if SWITCHER_NAME.fullmatch(anchor.address.path.rpartition("/")[0].lstrip("/")):
            return True
        named = (box for box in _boxes_round(anchor) if SWITCHER_NAME.search(names_of(box)))
        if any(self._holds_only_choices(box, anchor) for box in named):
            return True
        return self._is_captioned(anchor, "setting") or self._is_captioned(anchor, "ship_to")

    def _names(self, anchor: Anchor, codes: list[str]) -> bool:
        """Whether the label names the country or the language that one of the codes stands for."""
        languages = {"en", self._language, *codes}
        names = (name for code in codes for one in languages for name in _names_of(code, one))
        return any(anchor.label.startswith(name) for name in names)

    def _shows_flag(self, anchor: Anchor) -> bool:
        parts = self._layout.document.subtree(anchor.element)
        is_drawn = any("flag" in names_of(one) + one.attrs.get("src", "") for one in parts)
        return is_drawn or "\U0001f1e6" <= anchor.label[:1] <= "\U0001f1ff"

    def _is_captioned(self, anchor: Anchor, concept: str) -> bool:
        """Whether the words before its list are a caption such as "Ship to"."""
        layout = self._layout
        for box in _boxes_round(anchor):
            start = layout.run_starts[box.index]
            if start < layout.run_starts[anchor.element.index] and not layout.runs[start].link:
                caption = label_of(layout.runs[start].text)
                is_said = phrases("navigation", concept).is_all_of(caption)
                return is_said and self._holds_only_choices(box, anchor)
        return False

    def _holds_only_choices(self, box: Element, anchor: Anchor) -> bool:
        """A header that begins with its switcher holds the menu too."""
        folder = anchor.address.path.rpartition("/")[0]
        return all(
            _codes_in(one.address, self._here)
            or (folder and one.address.path.rpartition("/")[0] == folder)
            for one in self._inner
            if one.element in box
        )


def _boxes_round(anchor: Anchor) -> Iterator[Element]:
    """The link and its nearest holders."""
    box: Element | None = anchor.element
    for _ in range(BOX_NESTING):
        if box is None or box.tag in ("body", "html"):
            return
        yield box
        box = box.parent


@lru_cache(maxsize=ADDRESSES_CACHED)
def _has_code(place: Address) -> bool:
    """Whether any part of the address could name an edition, as none does in most."""
    return bool(place.parameters or edition_of(place) or _is_code(place.path.rpartition("/")[2]))


def _is_code(part: str) -> bool:
    part = part.lower()
    return bool(CODE.fullmatch(part)) or part in phrases("navigation", "currency_code").all


def _codes_in(place: Address, here: Address) -> list[str]:
    parts = [value for _, value in place.parameters - here.parameters]
    if place.path != here.path and not here.lies_beneath(place):
        parts.append(place.path.rpartition("/")[2])
    return [part.lower() for part in parts if _is_code(part)]


def _is_setting(name: str, value: str) -> bool:
    if name.lower() in phrases("navigation", "setting_parameter").all:
        return True
    is_view = name.lower() in phrases("navigation", "view_parameter").all
    return is_view and value.lower() in phrases("navigation", "view").all


def _choices_of_a_setting(anchors: list[Anchor]) -> Iterator[str]:
    """Links that differ in a setting alone. A value that other links carry too is the page's."""
    rivals: dict[tuple[Address, str], dict[str, str]] = defaultdict(dict)
    carried: Counter[tuple[str, str]] = Counter()
    for url, place in {one.url: one.address for one in anchors if one.address.parameters}.items():
        for name, value in place.parameters:
            if name.lower() in phrases("navigation", "setting_parameter").all:
                rest = place._replace(parameters=place.parameters - {(name, value)})
                rivals[rest, name][value] = url
                carried[name, value] += 1
    for (_, name), urls in rivals.items():
        if len(urls) > 1:
            yield from (url for value, url in urls.items() if carried[name, value] == 1)


def _declared_editions(document: Document) -> dict[str | None, str]:
    """By address. A switcher has few links for each language; some sites mark all their links."""
    tags = {
        target_of(document, one.attrs.get("href")): one.attrs["hreflang"].replace("_", "-").lower()
        for one in (*document.all("link"), *document.all("a"))
        if one.attrs.get("hreflang", "x-default") != "x-default"
    }
    counts = Counter(tags.values())
    return {url: tag for url, tag in tags.items() if tag and counts[tag] <= MAX_LINKS_A_LANGUAGE}


@lru_cache(maxsize=1024)
def _names_of(code: str, language: str) -> list[str]:
    """What a language calls the country and the language that have this code."""
    try:
        locale = Locale.parse(language)
    except (ValueError, UnknownLocaleError):
        return []
    names = locale.territories.get(code.upper()), locale.languages.get(code)
    return [fold(name) for name in names if name]
