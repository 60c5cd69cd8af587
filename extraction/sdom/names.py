"""What a page calls itself and its site, and how alike two names are."""

import re
from functools import cached_property, lru_cache
from urllib.parse import unquote, urlsplit

from extraction.html.document import Document
from extraction.html.markup import read_markup
from extraction.html.urls import is_home
from extraction.sdom.candidate import key_of
from extraction.vocabulary import fold, phrases

MAX_NAME_LENGTH = 250
# Two texts this much alike name the same thing.
SAME_NAME = 0.6
# A shorter text turns up in any title by chance.
MIN_ECHO_LENGTH = 4
MAX_SECTION_WORDS = 2
# Markup of more products than this is a listing's; two are one product, stated in two ways.
MAX_PRODUCTS = 2
TITLE_BREAK = re.compile(
    r"\s[-–—/>]+\s|\s?[|•·»«｜_]\s?|(?<=[\u4e00-\u9fff])-+|::| : |(?<=\.com): |: (?=\S+\.com$)"
)
WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")
DOMAIN = re.compile(r"(?:\S+ )?\S+\.(?:com|net|org)\b\S*(?: \S+)?", re.IGNORECASE)


@lru_cache(maxsize=1024)
def words_of(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(fold(text[:MAX_NAME_LENGTH])))


def likeness(one: str, other: str) -> float:
    """The share of words that two texts have in common, from 0 to 1."""
    words, others = words_of(one), words_of(other)
    return 2 * len(words & others) / (len(words) + len(others)) if words and others else 0.0


def is_furniture(text: str) -> bool:
    """Whether the text is a button or the heading of a page's part, as "See all" is."""
    return phrases("described", "furniture").is_all_of(fold(text).strip(" »›>…"))


def is_site_page(text: str) -> bool:
    """Whether the text names a page that any site has, such as "About us"."""
    return phrases("described", "site_pages").is_all_of(fold(text))


def names_all_goods(text: str) -> bool:
    """Whether the text is like "Products" or "Shop", which is no category."""
    concepts = ("all_goods", "every_product")
    return any(phrases("listings", concept).is_all_of(fold(text)) for concept in concepts)


def names_section(text: str) -> bool:
    """Whether the text is like "College Search" or "About the Job"."""
    folded = fold(text)
    if phrases("described", "section_openings").starts(folded):
        return True
    words = folded.split()
    is_short = 0 < len(words) <= MAX_SECTION_WORDS
    return is_short and phrases("described", "section_words").is_all_of(words[-1])


class PageNames:
    """`<title>`, the markup and the address, as witnesses to what a page is about."""

    def __init__(self, document: Document) -> None:
        self._document = document
        address = urlsplit(document.url or "")
        self.host = (address.hostname or "").removeprefix("www.")
        self.leaf = unquote(address.path).removesuffix("/index.html").rstrip("/").rpartition("/")[2]
        self._title = key_of(document.title)
        parts = [part.strip() for part in TITLE_BREAK.split(document.title) if part.strip()]
        site = [*self.host.split(".")[:-1], self.host, document.meta.get("og:site_name", "")]
        self._site = set(map(key_of, filter(None, site)))
        # Titles run from the particular to the general.
        self.closing = key_of(parts[-1]) if parts[1:] and parts[-1] != max(parts, key=len) else ""
        self.sections = {key_of(part) for part in parts if parts[1:] and names_section(part)}
        self.parts = [
            part for part in parts if key_of(part) not in self.sections and not self.is_site(part)
        ]

    @cached_property
    def stated(self) -> list[str]:
        """What the markup calls the page's one product."""
        products = read_markup(self._document).products
        names = [item.value("name") for item in products] if len(products) <= MAX_PRODUCTS else []
        return [name.text for name in names if name]

    @cached_property
    def all(self) -> list[str]:
        """What the page is called: whole, and less what may be the site's name."""
        social = self._document.meta.get("og:title", "")
        names = [self._document.title, *self.parts[:2], " ".join(self.parts[:-1])]
        names += [social, TITLE_BREAK.split(social)[0]]
        return [name for name in dict.fromkeys(names) if name]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.all))

    def is_site(self, text: str) -> bool:
        """A home page is about whoever has the site: a person, a restaurant, a university."""
        if DOMAIN.fullmatch(text):
            return True
        return key_of(text) in self._site and not is_home(self._document.url)

    def echoes(self, text: str) -> bool:
        """Whether `<title>` holds the text."""
        key = key_of(text)
        return len(key) >= MIN_ECHO_LENGTH and key in self._title

    def opens_with(self, text: str) -> bool:
        key = key_of(text)
        return len(key) >= MIN_ECHO_LENGTH and key_of("".join(self.parts)).startswith(key)

    @property
    def is_site_page(self) -> bool:
        """Whether the title or the address is that of a page which any site has."""
        leaf = re.sub("[-_]", " ", self.leaf.partition(".")[0])
        return any(map(is_site_page, (*self.parts[:1], leaf)))
