"""The page's `<title>` and address, as witnesses to which of its texts names its subject."""

import re
from urllib.parse import urlsplit

from extraction.html.document import Document
from extraction.sdom.described.candidates import Signal
from extraction.sdom.described.page.wording import is_site_page, names_section, text_key

TITLE_BREAK = re.compile(
    r"\s[-–—/>]+\s|\s?[|•·»«｜_]\s?|(?<=[\u4e00-\u9fff])-+|::|(?<=\.com): |: (?=\S+\.com$)"
)
# A text that is this much of a part of the page's title is what that part speaks of.
TITLE_SHARE = 0.25
# A shorter text turns up in any title by chance.
MIN_ECHO_LENGTH = 4
# "Ann B. Lee" is "Ann Lee" in a title.
INITIAL = re.compile(r"(?<= )\w\. ")
DOMAIN = re.compile(r"(?:\S+ )?\S+\.(?:com|net|org)\b\S*(?: \S+)?", re.IGNORECASE)


class PageTitle:
    """What `<title>` and its social twin call the page, and what they call the site."""

    def __init__(self, document: Document) -> None:
        self._address = urlsplit(document.url or "")
        self.host = (self._address.hostname or "").removeprefix("www.")
        self._echo = text_key(document.title)
        self._all_parts = [part.strip() for part in TITLE_BREAK.split(document.title)]
        # A home page is about whoever has the site: a person, a restaurant, a university.
        self.is_home = not self._address.path.strip("/") and not self._address.query
        self._site_keys = set() if self.is_home else _site_keys(document, self.host)
        has_parts = len(self._all_parts) > 1
        self._sections = {
            text_key(one) for one in self._all_parts if has_parts and names_section(one)
        }
        # The parts that may name the subject. Titles run from the particular to the general.
        self.parts = [
            part
            for part in self._all_parts
            if text_key(part) not in {"", *self._sections} and not self.names_site(part)
        ]
        social = TITLE_BREAK.split(document.meta.get("og:title", ""))[0]
        self._whole = "".join(map(text_key, self.parts))
        self._openings = [key for key in (self._whole, text_key(social)) if key]
        self._keys = [*map(text_key, self.parts), *self._openings]

    @property
    def is_site_page(self) -> bool:
        """Whether the title or the address is that of a page which any site has."""
        leaf = self._address.path.rstrip("/").rpartition("/")[2].partition(".")[0]
        return any(map(is_site_page, (*self.parts[:1], re.sub("[-_]", " ", leaf))))

    def names_site(self, text: str) -> bool:
        return text_key(text) in self._site_keys or DOMAIN.fullmatch(text) is not None

    def echoes(self, text: str) -> bool:
        """Whether the title holds the text."""
        key = text_key(text)
        return len(key) >= MIN_ECHO_LENGTH and key in self._echo

    def opens_with(self, text: str) -> bool:
        key = text_key(text)
        return len(key) >= MIN_ECHO_LENGTH and any(one.startswith(key) for one in self._openings)

    def agreement(self, text: str) -> list[Signal]:
        """What the title says for or against the text's being the subject's name."""
        key = text_key(text)
        if key in self._sections:
            return [Signal.SECTION_NAME]
        if key in self._keys:
            return [Signal.PAGE_TITLE]
        if self.names_site(text):
            return [Signal.SITE_NAME]
        if ". " in text and text_key(INITIAL.sub("", text)) in self._keys:
            return [Signal.PAGE_TITLE]
        found = [signal for part in self._keys if (signal := _overlap(key, part))]
        return [max(found, key=lambda signal: signal.weight)] if found else []


def _site_keys(document: Document, host: str) -> set[str]:
    names = (*host.split(".")[:-1], host, document.meta.get("og:site_name", ""))
    return set(map(text_key, names)) - {""}


def _overlap(key: str, part: str) -> Signal | None:
    share = len(key) / len(part)
    if part.startswith(key) and share >= TITLE_SHARE / 2:
        return Signal.PAGE_TITLE if share >= TITLE_SHARE else Signal.IN_PAGE_TITLE
    is_inside = key in part and share >= TITLE_SHARE
    return Signal.IN_PAGE_TITLE if is_inside or (part in key and share <= 1 / TITLE_SHARE) else None
