"""E-mail addresses, also those disguised against spam."""

import re
from functools import cache
from urllib.parse import unquote

from extraction.values.found import Found
from extraction.values.numbers import plain
from extraction.vocabulary import phrases

OPEN, CLOSE = r"[\[({<_*'\"«【-]", r"[\])}>_*'\"»】-]"
SPAM_TRAP = re.compile(r"[._-]?(?:NO[_-]?SPAM|REMOVE[_-]?(?:THIS|ME)?|DELETE[_-]?THIS)[._-]?")
WELL_FORMED = re.compile(r"[\w+'-]+(?:\.[\w+'-]+)*@(?:[a-z0-9-]+\.)+[a-z]{2,24}", re.I | re.A)
# "logo@2x.png" is a file.
FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def find_email(text: str, expected: bool = False) -> Found | None:
    """The first address. "Meet us at example.org" is one only where an address is `expected`."""
    if not expected and not _hint().search(text):
        return None
    for found in _address().finditer(plain(text)):
        sign = found["at"].strip()
        is_prose = sign == "#" or (sign.isalpha() and not sign.isupper())
        spells_dots = _spelt_dot().search(found["host"])
        if is_prose and not expected and (not spells_dots or _begins_with_article(found["host"])):
            continue
        spelt = _spelt_dot().sub(".", f"{found['user']}@{found['host']}")
        if address := _checked(SPAM_TRAP.sub(_trap_filler, spelt)):
            return Found(address, *found.span())
    # Where the sign is a picture, the text has a gap in its place.
    address = _checked(text.strip().replace(" ", "@", 1)) if expected else None
    return Found(address, 0, len(text)) if address else None


def email_in_link(href: str) -> str | None:
    """The address of a `mailto:` link."""
    scheme, _, rest = href.strip().partition(":")
    if scheme.lower() != "mailto":
        return None
    found = find_email(unquote(rest.partition("?")[0]), expected=True)
    return str(found.value) if found else None


def unscramble_email(digits: str) -> str | None:
    """An address that a proxy hid as hexadecimal bytes, each XORed with the first."""
    try:
        key, *hidden = bytes.fromhex(digits)
    except ValueError:
        return None
    return _checked(bytes(byte ^ key for byte in hidden).decode("latin-1"))


def _checked(address: str) -> str | None:
    if not WELL_FORMED.fullmatch(address) or address.lower().endswith(FILE_ENDINGS):
        return None
    is_recipe = phrases("described", "placeholders").search(address.lower())
    return None if is_recipe else address.lower()


def _trap_filler(trap: re.Match[str]) -> str:
    return "." if trap[0].startswith(".") and trap[0].endswith(".") else ""


def _begins_with_article(host: str) -> bool:
    return phrases("described", "minor_words").is_all_of(host.split()[0].lower())


def _spelt(concept: str, sign: str) -> str:
    """A pattern for a sign that is written as a word, or set off by brackets or spaces."""
    words = "|".join(sorted(phrases("described", concept).all))
    return rf" ?{OPEN} ?(?:{words}|{sign}) ?{CLOSE} ?| (?:{words}|{sign}) "


@cache
def _hint() -> re.Pattern[str]:
    """What any address holds, and is quicker to look for."""
    words = "|".join(sorted(phrases("described", "at").all))
    return re.compile(rf"[@#＠★☆]|(?<![a-z])(?:{words})(?![a-z])", re.I)


@cache
def _spelt_dot() -> re.Pattern[str]:
    return re.compile(_spelt("dot", r"\."), re.I)


@cache
def _address() -> re.Pattern[str]:
    dot = rf"(?:{_spelt_dot().pattern}|\.)"
    return re.compile(
        rf"(?<![\w.+-])(?P<user>[\w+][\w+'-]{{0,63}}?(?:{dot}[\w+'-]{{1,63}}?){{0,5}})"
        rf"(?P<at>{_spelt('at', '@')}| ?@ ?|[#★☆])"
        rf"(?P<host>(?:[a-z0-9][a-z0-9-]{{0,62}}?{dot}){{1,6}}[a-z]{{2,24}})(?![a-z0-9])",
        re.I | re.A,
    )
