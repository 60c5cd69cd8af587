"""How a page writes its numbers and what its currency signs mean."""

import re
from dataclasses import dataclass
from enum import Enum

from extraction.errors import ExtractionError
from extraction.values import locales

# Country endings that are sold worldwide as words, and so say nothing of a shop's country.
VANITY_ENDINGS = frozenset({"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "to", "tv", "ws"})
COUNTRY_ENDING = re.compile(r"\w+://[^/?#]*?(\.com)?\.([a-z]{2})(?::\d+)?(?:[/?#]|$)")
LOCALE_FOLDER = re.compile(r"\w+://[^/?#]+/[a-z]{2}[-_]([a-zA-Z]{2})(?:/|$)")
LANGUAGE_TAG = re.compile(r"([a-zA-Z]{2,3})(?:[-_][a-zA-Z]{4})?(?:[-_]([a-zA-Z]{2}))?\b")
# Two digits after a mark can only be decimals. Dates and versions have a second mark.
CENTS = re.compile(r"([.,])(?<=\d.)\d\d(?![.,]?\d)(?<![.,]\d\d[.,]\d\d)")
KANA = re.compile("[ぁ-ヿ]")


class Basis(Enum):
    """What a currency rests on, and how sure that makes it."""

    GIVEN = "the user gave it", 1.0
    OWN_SIGN = "its code, or a sign that no other has, is shown", 0.99
    WORDS = "the page says so in words", 0.98
    MARKUP = "the markup names it", 0.97
    SCRIPT = "the page's scripts name it", 0.9
    COUNTRY = "it is that of the page's country", 0.85
    SHARED_SIGN = "it is the commonest that the sign may mean", 0.6

    def __init__(self, reason: str, sureness: float) -> None:
        self.reason = reason
        self.sureness = sureness


@dataclass(frozen=True, slots=True)
class Options:
    """What the user says of a site, overruling inference; and whether to keep the rivals."""

    locale: str | None = None
    currency: str | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        if self.locale and not locales.decimal_mark(self.locale):
            raise ExtractionError(f"The locale {self.locale!r} is unknown; write it like de-CH.")
        if self.currency and self.currency.upper() not in locales.currency_codes():
            raise ExtractionError(
                f"The currency {self.currency!r} is unknown; give its ISO 4217 code, like EUR."
            )


@dataclass(frozen=True, slots=True)
class Conventions:
    """What is known of a page's way with numbers. None stands for unknown."""

    language: str | None = None
    territory: str | None = None
    # The decimal mark that the page is seen to use, or that the user's locale has.
    shown_mark: str | None = None
    # What a number without a sign is counted in; it also settles what `$` or `kr` means.
    currency: str | None = None
    basis: Basis = Basis.OWN_SIGN

    @property
    def decimal_mark(self) -> str:
        """The mark that is shown, or else the one that the page's language uses."""
        return (
            self.shown_mark
            or locales.decimal_mark(f"{self.language}-{self.territory}")
            or locales.decimal_mark(self.language or "en")
            or "."
        )

    @property
    def local_currency(self) -> str | None:
        """The currency of the page's country, or of its language's."""
        territory = self.territory or locales.likely_territory(self.language)
        return locales.territory_currency(territory)

    def counted_in(self, currency: str | None, basis: Basis | None = None) -> "Conventions":
        """The same conventions, with bare numbers counted in this currency."""
        basis = basis or (self.basis if currency == self.currency else Basis.OWN_SIGN)
        return Conventions(self.language, self.territory, self.shown_mark, currency, basis)


def infer_conventions(
    language: str | None, url: str | None, sample: str, options: Options
) -> Conventions:
    """The conventions of a page, from its language tag, its address and some of its text."""
    currency = options.currency.upper() if options.currency else None
    if options.locale:
        language, territory = _split_tag(options.locale)
        mark = locales.decimal_mark(options.locale)
        return Conventions(language, territory, mark, currency, Basis.GIVEN)
    language, territory = _split_tag(language)
    if language in (None, "en") and KANA.search(sample):
        language, territory = "ja", None
    # Templates ship with `en-US` left in, so the address is the better witness.
    territory = _territory_of(url or "") or territory
    return Conventions(language, territory, _usual_mark(sample), currency, Basis.GIVEN)


def _split_tag(tag: str | None) -> tuple[str | None, str | None]:
    found = LANGUAGE_TAG.match((tag or "").replace("_", "-"))
    return (found[1].lower(), found[2] and found[2].upper()) if found else (None, None)


def _territory_of(url: str) -> str | None:
    if folder := LOCALE_FOLDER.match(url):
        return folder[1].upper()
    ending = COUNTRY_ENDING.match(url)
    if not ending or (ending[2] in VANITY_ENDINGS and not ending[1]):
        return None
    return "GB" if ending[2] == "uk" else ending[2].upper()


def _usual_mark(sample: str) -> str | None:
    marks = CENTS.findall(sample)
    points = marks.count(".")
    if points * 2 == len(marks):
        return None
    return "." if points * 2 > len(marks) else ","
