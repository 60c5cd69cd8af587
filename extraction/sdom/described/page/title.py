"""The page's `<title>`, as a witness to which of its texts names its subject."""

import re
from urllib.parse import urlsplit

from extraction.sdom.described.candidates import Signal
from extraction.sdom.described.page.sheet import Sheet, text_key
from extraction.vocabulary import fold, phrases

TITLE_BREAK = re.compile(r"\s[-–—/]+\s|\s?[|•·»«｜_]\s?|::|(?<=\.com): |: (?=\S+\.com$)")
# A text that is this much of a part of the page's title is what that part speaks of.
TITLE_SHARE = 0.25
MOST_SECTION_WORDS = 2
DOMAIN = re.compile(r"\w\.(?:com|net|org)\b", re.IGNORECASE)


class PageTitle:
    """What `<title>` and its social twin call the page, and what they call the site."""

    def __init__(self, sheet: Sheet) -> None:
        document = sheet.document
        host = urlsplit(document.url or "").hostname or ""
        self.site_keys = {*host.split(".")[:-1], text_key(host.removeprefix("www."))} - {"www"}
        self.site_keys.add(text_key(document.meta.get("og:site_name", "")))
        parts = [part.strip() for part in TITLE_BREAK.split(document.title)]
        # A home page is about whoever has the site: a person, a restaurant, a university.
        path = urlsplit(document.url or "").path.strip("/")
        if is_home := not path and "?" not in (document.url or ""):
            self.site_keys.clear()
        self._sections = {
            text_key(part) for part in parts if len(parts) > 1 and _names_section(part)
        }
        self.parts = [part for part in parts if text_key(part) and not self._names_site(part)]
        # What a home page's title begins with.
        self.opening = parts[0] if is_home else None
        social = TITLE_BREAK.split(document.meta.get("og:title", ""))[0]
        self._keys = [key for key in map(text_key, (*self.parts, social)) if key]
        self._whole = "".join(map(text_key, self.parts))

    def _names_site(self, part: str) -> bool:
        is_domain = DOMAIN.search(part) and len(part.split()) <= MOST_SECTION_WORDS
        return bool(is_domain) or text_key(part) in self.site_keys | self._sections

    def agreement(self, key: str) -> list[Signal]:
        if key in self._sections:
            return [Signal.SECTION_NAME]
        if key in self._keys or key == self._whole:
            return [Signal.PAGE_TITLE]
        if key in self.site_keys:
            return [Signal.SITE_NAME]
        for part in (*self._keys, self._whole):
            share = len(key) / max(len(part), 1)
            if part.startswith(key) and share >= TITLE_SHARE / 2:
                return [Signal.PAGE_TITLE if share >= TITLE_SHARE else Signal.IN_PAGE_TITLE]
            if (key in part and share >= TITLE_SHARE) or (
                part in key and 0 < share <= 1 / TITLE_SHARE
            ):
                return [Signal.IN_PAGE_TITLE]
        return []


def _names_section(part: str) -> bool:
    """Whether a part of the page's title is like "College Search" or "Job Details"."""
    words = fold(part).split()
    ends_so = phrases("described", "section_words").is_all_of(words[-1]) if words else False
    return ends_so and len(words) <= MOST_SECTION_WORDS


def is_site_page(title: str) -> bool:
    """Whether the title is that of a page which any site has, such as "About us"."""
    return phrases("described", "site_pages").is_all_of(fold(title))
