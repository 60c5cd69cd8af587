"""What Babel knows of countries and currencies. It loads slowly, so only when first asked."""

from functools import cache, lru_cache
from typing import Any


def _table(name: Any) -> Any:
    from babel.core import get_global

    return get_global(name)


@lru_cache(maxsize=256)
def decimal_mark(tag: str) -> str | None:
    """The decimal mark of a locale such as `de-CH`, or None when there is no such locale."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(tag.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return None
    return str(locale.number_symbols["latn"]["decimal"])


def country_names(language: str | None) -> list[str]:
    """What the world's countries are called in a language."""
    from babel import Locale

    known = language and decimal_mark(language)
    return list(Locale.parse(language if known else "en").territories.values())


def likely_territory(language: str | None) -> str | None:
    """The country in which a language is most spoken."""
    likely: str | None = _table("likely_subtags").get(language) if language else None
    return likely.rpartition("_")[2] if likely else None


def territory_currency(territory: str | None) -> str | None:
    """The currency that a country uses today."""
    used = _table("territory_currencies").get(territory, ()) if territory else ()
    return next((code for code, _, until, is_tender in used if is_tender and not until), None)


@cache
def currency_codes() -> frozenset[str]:
    """Every ISO 4217 code, past ones included: saved pages are of any age."""
    return frozenset(_table("all_currencies"))


@cache
def current_codes() -> frozenset[str]:
    """The codes of the currencies that some country uses today."""
    used = (one for listed in _table("territory_currencies").values() for one in listed)
    return frozenset(code for code, _, until, is_tender in used if is_tender and not until)


@lru_cache(maxsize=32)
def currency_names(language: str) -> dict[str, str]:
    """What a language calls each of today's currencies; empty for an unknown language."""
    from babel import Locale, UnknownLocaleError

    try:
        names = Locale.parse(language).currencies
    except (ValueError, UnknownLocaleError):
        return {}
    return {code: names[code] for code in sorted(current_codes()) if code in names}


def cash_decimals(currency: str) -> int:
    """How many decimals a currency has in a shop: none for the rupiah, three for the dinar."""
    fractions = _table("currency_fractions")
    return int(fractions.get(currency, fractions["DEFAULT"])[2])
