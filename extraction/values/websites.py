"""Web addresses written out in text."""

import re

from extraction.values.found import Found

WEBSITE = re.compile(
    r"""
    (?<![\w@./-])
    (?P<lead> https?:// | www\d?\. )?
    (?: [a-z0-9][a-z0-9-]{0,62} \. ){1,6} [a-z]{2,24} (?::\d{1,5})? (?![\w@])
    (?: / (?: [^\s<>"]* [^\s<>".,;:)] )? )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def find_website(text: str, expected: bool = False) -> Found | None:
    """The first address, made absolute. A bare domain counts only where one is `expected`."""
    if "." not in text:
        return None
    for found in WEBSITE.finditer(text):
        if found["lead"] or expected:
            scheme = "" if "/" in (found["lead"] or "") else "http://"
            return Found(scheme + found[0], *found.span())
    return None
