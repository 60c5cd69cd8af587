"""What the words of a short text tell of it, whatever the schema."""

from functools import lru_cache

from extraction.schemas.labels import label_key, unaccented
from extraction.vocabulary import fold, phrases

MAX_SECTION_WORDS = 2


@lru_cache(maxsize=4096)
def text_key(text: str) -> str:
    """The text less its case, accents, spaces and punctuation."""
    return unaccented(label_key(fold(text)))


def is_furniture(text: str) -> bool:
    """Whether the text is a button or the heading of a page's part, as "See all" is."""
    return phrases("described", "furniture").is_all_of(fold(text).strip(" »›>…"))


def is_site_page(text: str) -> bool:
    """Whether the text names a page that any site has, such as "About us"."""
    return phrases("described", "site_pages").is_all_of(fold(text))


def is_greeting(text: str) -> bool:
    """Whether the text opens a page and says nothing of its subject, as "Welcome" does."""
    return phrases("described", "greetings").is_all_of(fold(text))


def names_section(text: str) -> bool:
    """Whether the text is like "College Search" or "About the Job"."""
    if phrases("described", "section_openings").starts(fold(text)):
        return True
    words = fold(text).split()
    is_short = 0 < len(words) <= MAX_SECTION_WORDS
    return is_short and phrases("described", "section_words").is_all_of(words[-1])
