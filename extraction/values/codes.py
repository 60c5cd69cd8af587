"""Product codes. They are text, never numbers: leading zeros matter."""

import re

from extraction.values.characters import has_digit
from extraction.values.numbers import plain

GTIN_LENGTHS = (8, 12, 13, 14)
DIGIT_GROUPS = re.compile(r"\d[\d -]{6,20}\d")
ISBN_10 = re.compile(r"(?<![0-9])[0-9]{9}[0-9xX](?![0-9])")
MAX_CODE_LENGTH = 40
MAX_CODE_WORDS = 3
MIN_WORD_CODE_LENGTH = 3
NO_CODE = re.compile(
    r"n/?a|none|null|undefined|unknown|tbd|sku|0+|[\W_]*|.*[{}<>].*", re.IGNORECASE
)
CODE_END = re.compile(r" [|·•/(]| [-–] (?=[^\W\d]{3})|[,;] |\s[^\W\d]+[.#]?:")
# Plain words after a code are the next remark, or a part of the name.
TRAILING_WORDS = re.compile(r"(?<=\S{3}\d)(?: [^\W\d_][a-zß-žа-я]{2,})+$")


def is_gtin(digits: str) -> bool:
    """Whether the text is a GTIN (an EAN, a UPC or an ISBN-13) with the right check digit."""
    if len(digits) not in GTIN_LENGTHS or not (digits.isascii() and digits.isdigit()):
        return False
    total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits[::-1]))
    return total > 0 and total % 10 == 0


def parse_gtin(text: str) -> str | None:
    """The first valid GTIN in the text, without its spaces and hyphens."""
    for found in DIGIT_GROUPS.finditer(plain(text)):
        for written in (found[0], *found[0].split()):
            if is_gtin(digits := written.replace(" ", "").replace("-", "")):
                return digits
    return None


def parse_isbn(text: str) -> str | None:
    """A book's GTIN, from its ISBN of thirteen digits or of ten."""
    found = ISBN_10.search(plain(text).replace("-", "").replace(" ", ""))
    if not found:
        return parse_gtin(text)
    values = [10 if digit in "xX" else int(digit) for digit in found[0]]
    if sum(place * value for place, value in enumerate(values, 1)) % 11 or not any(values):
        return None
    return next(filter(is_gtin, (f"978{found[0][:9]}{check}" for check in range(10))))


def parse_code(text: str) -> str | None:
    """The code with which a labelled value begins; None for a placeholder or a sentence."""
    code = CODE_END.split(text.strip().lstrip("#:№ "), maxsplit=1)[0].strip(" .,;)")
    code = TRAILING_WORDS.sub("", code)
    words = code.split()
    if len(words) > MAX_CODE_WORDS and has_digit(words[0]):
        code, words = words[0], words[:1]
    if len(code) > MAX_CODE_LENGTH or len(words) > MAX_CODE_WORDS or NO_CODE.fullmatch(code):
        return None
    # With no digit it must look like a code: "Style: Casual" is a description.
    is_word = (
        len(code) < MIN_WORD_CODE_LENGTH
        or len(words) > 1
        or (code.isalpha() and not code.isupper())
    )
    return code if has_digit(code) or not is_word else None
