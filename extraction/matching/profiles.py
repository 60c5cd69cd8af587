"""A product as it is compared: its words, codes and traits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from sys import intern
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from extraction.matching.traits import Traits, kinds_in, plain, read_traits, words_of
from extraction.values.codes import GTIN_LENGTHS, is_gtin
from extraction.variants import OPTION_TERMS, without_remarks

UNSPACED = "\u2e80-\ud7ff"
# Letters and figures are words apart, so that `kx200`, `kx-200` and `kx 200` are the same two.
WORD = re.compile(rf"\d+(?:\.\d+)?|[{UNSPACED}]+|[^\W\d_{UNSPACED}]+")
CODE = re.compile(r"[a-z\d]+(?:[-/.][a-z\d]+)*")
SPACED_CODE = re.compile(r"(?<!\S)(?!for|and|to|x)([a-z]{1,2}) (\d{3,4})(?!\S)")
NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
DIGIT = re.compile(r"\d")
# With fewer characters it is a count or a version, and with only digits it needs one more.
SHORTEST_CODE = 3
LONGEST_NAME = 300
# A description names the product in its first sentences, and other things later.
DESCRIPTION_OPENING = 300
SIMILAR_BRANDS = 80
NAMING_TERMS = ("name", "spec")


class Product(NamedTuple):
    """A record's `fields`. Products of one `family`, such as variants, are not rivals."""

    id: str
    fields: Mapping[str, Any]
    family: str = ""
    # The page that shows it, perhaps among others.
    page: str | None = None


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    family: str
    # Its own page.
    url: str | None
    gtin: str | None
    brand: str
    mpn: str
    # Of its name, in order. And of what else it states, which the other's name may or may not say.
    words: tuple[str, ...]
    stated: tuple[str, ...]
    # Model and part numbers, less their punctuation.
    codes: tuple[str, ...]
    # Its name, brand and part number run together, to be searched; and with its description.
    letters: str
    all_letters: str
    traits: Traits
    # The colour and size that its record states, in whatever words.
    colour: str
    size: str
    price: float | None
    currency: str | None


def profile_of(product: Product) -> Profile:
    fields = product.fields

    def text(term: str, longest: int = LONGEST_NAME) -> str:
        return plain(str(fields.get(term) or "")[:longest])

    name = " ".join(filter(None, map(text, NAMING_TERMS)))
    for option in fields.get("options", ()):
        if (chosen := without_remarks(option["value"])) not in map(fields.get, OPTION_TERMS):
            name += f" {plain(chosen)}"
    brand, mpn, colour, size = text("brand"), text("mpn"), text("color"), text("size")
    traits, rest = read_traits(name)
    if colour or size:
        traits = _with_stated(traits, colour, size)
    words = _words(rest)
    stated = [
        one for one in _words(f"{brand} {colour} {size} {text('material')}") if one not in words
    ]
    letters = squeezed(name)
    for said in map(squeezed, (brand, mpn, colour, size)):
        letters += "" if said in letters else said
    description = squeezed(text("description", DESCRIPTION_OPENING))
    return Profile(
        id=product.id,
        family=product.family or product.id,
        url=fields.get("url"),
        gtin=_gtin(str(fields.get("gtin") or "")),
        brand=intern(squeezed(brand)),
        mpn=squeezed(mpn),
        words=tuple(map(intern, words)),
        stated=tuple(map(intern, stated)),
        codes=_codes(rest, mpn),
        letters=letters,
        all_letters=letters + description if description else letters,
        traits=traits,
        colour=squeezed(colour),
        size=squeezed(size),
        price=_price(fields.get("price")),
        currency=fields.get("currency"),
    )


def same_brand(ours: Profile, theirs: Profile) -> bool:
    """Whether either's brand is the other's, or stands in its name."""
    if ours.brand and theirs.brand and fuzz.ratio(ours.brand, theirs.brand) >= SIMILAR_BRANDS:
        return True
    return any(a.brand and a.brand in b.letters for a, b in ((ours, theirs), (theirs, ours)))


def squeezed(text: str) -> str:
    return NOT_ALPHANUMERIC.sub("", text)


def _with_stated(traits: Traits, colour: str, size: str) -> Traits:
    """What a record or variant states outweighs its name, which may speak of them all."""
    stated, _ = read_traits(size)
    sizes = stated.sizes or ((size,) if size.replace(".", "").isdigit() else traits.sizes)
    quantities = {measure.quantity for measure in stated.measures}
    others = [measure for measure in traits.measures if measure.quantity not in quantities]
    return traits._replace(
        colours=kinds_in(colour, "colours") or traits.colours,
        sizes=sizes,
        measures=(*stated.measures, *others),
        pack=stated.pack or traits.pack,
    )


def _words(text: str) -> list[str]:
    words = []
    for word in WORD.findall(text):
        if word >= UNSPACED[0]:
            words += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        elif word in words_of("colours"):
            words += kinds_in(word, "colours")
        elif word in words_of("sizes"):
            words += kinds_in(word, "sizes")
        elif word not in words_of("filler"):
            words.append(word)
    return words


def _codes(name: str, mpn: str) -> tuple[str, ...]:
    written = CODE.findall(name) + CODE.findall(mpn)
    if len(mpn.split()) == 2:
        written.append(mpn)
    codes = []
    for one in written:
        if DIGIT.search(one) and not ("." in one and len(one) <= SHORTEST_CODE + 3):
            code = squeezed(one)
            if len(code) >= SHORTEST_CODE + code.isdigit():
                codes.append(code)
    codes += (letters + digits for letters, digits in SPACED_CODE.findall(name))
    return tuple(dict.fromkeys(codes))


def _gtin(text: str) -> str | None:
    """In its longest form, as a UPC is the EAN that begins with a zero."""
    digits = squeezed(text)
    padded = digits.zfill(max(GTIN_LENGTHS))
    return padded if len(digits) >= min(GTIN_LENGTHS) and is_gtin(padded) else None


def _price(value: object) -> float | None:
    try:
        price = float(str(value))
    except ValueError:
        return None
    return price if 0 < price < float("inf") else None
