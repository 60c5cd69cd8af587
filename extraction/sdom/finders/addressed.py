"""The code that a product's address carries."""

import re
from functools import lru_cache
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.values.codes import parse_code
from extraction.vocabulary import phrases

# Shorter numbers in an address are as often pages, years and sizes. Capitals belong to the code,
# but a small letter only says what follows, as in `p4471920`.
PATH_NUMBER = re.compile(r"(?:(?:^|[-_,.])[a-z]?|(?<=\d)[a-z])([A-Z]{0,4}\d{5,})(?=$|[-_,.])")
CAPITAL_CODE = re.compile(r"(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{6,20}")
FILE_ENDING = re.compile(r"\.[a-z]{3,5}$")
NOT_A_LETTER = re.compile("[^a-z]")
MIN_ID_LENGTH = 4
# Steps of the path before these name the shop and its categories.
OWN_STEPS = 2


@lru_cache(maxsize=512)
def key_kind(key: str) -> str | None:
    """Whether a parameter or a form's field is named as a code (`code_key`) or an id (`id_key`)."""
    letters = NOT_A_LETTER.sub("", key.lower())
    kinds = ("code_key", "id_key")
    return next((kind for kind in kinds if letters in phrases("offers", kind).all), None)


def is_id(value: str) -> bool:
    """Whether it is long enough to be a number of one product, and is no word."""
    is_number = value.isdigit() and len(value) >= MIN_ID_LENGTH
    return is_number or CAPITAL_CODE.fullmatch(value) is not None


def code_in_address(url: str, name: str) -> str | None:
    """A parameter that is called a code or an id; else the last code that is not in the name."""
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    steps = [FILE_ENDING.sub("", unquote(step)) for step in address.path.split("/") if step]
    named = [*parse_qsl(address.query), *pairwise(steps)]
    codes = [value for key, value in named if key_kind(key) == "code_key"]
    ids = [(key, value) for key, value in named if key_kind(key) == "id_key" and is_id(value)]
    # `product_id` says more than `id`.
    codes += [value for _, value in sorted(ids, key=lambda pair: -len(pair[0]))]
    for step in reversed(steps[-OWN_STEPS:]):
        found = [step] if CAPITAL_CODE.fullmatch(step) else PATH_NUMBER.findall(step)
        codes += [code for code in reversed(found) if code not in name]
    return next(filter(None, map(parse_code, codes)), None)
