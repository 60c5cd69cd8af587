"""Whether two sources of a page must read the same, though comments, tokens and clocks differ."""

import re
from collections.abc import Iterator

# Tags are passed whole: in an attribute, what looks like a comment or a script is none.
TAG = (
    rb"""[a-zA-Z] [^>=]*+ (?: = (?: "[^"]*+" | \s*+ (?:"[^"]*+"|'[^']*+'|[^\s>]*+) ) [^>=]*+ )*+"""
)
RAW_TEXT = rb"(?i: script|style|textarea|title|xmp|iframe|noembed|noframes ) (?=[\s/>])"
MARKUP = rb"(?: [^<]++ | < (?! !-- | !\[ | %s ) (?:%s)? )*+" % (RAW_TEXT, TAG)
COMMENT = rb"<!-- (?: -?> | .*? (?: --!?> | \Z ) )"
CDATA = rb"<!\[ (?: CDATA\[ .*? (?: \]\]> | \Z ) )?"
# A source is a row of these: markup, and then an element whose content is not.
STRETCH = re.compile(
    rb"(?P<markup> (?: %s (?: %s | %s ) )*+ %s )" % (MARKUP, COMMENT, CDATA, MARKUP)
    + rb"(?: (?P<tag> < (?=(?P<name>%s)) %s )" % (RAW_TEXT, TAG)
    + rb"(?P<text> [^<]*+ (?: < (?! /(?i:(?P=name))[\s/>] ) [^<]*+ )*+ ) )?",
    re.VERBOSE | re.DOTALL,
)
# React's comments, which begin with a dollar, mark the places of its late parts.
UP_TO_A_COMMENT = re.compile(
    rb"( (?: %s (?: (?=<!--/?\$) %s | %s ) )*+ %s ) (?:%s)?"
    % (MARKUP, COMMENT, CDATA, MARKUP, COMMENT),
    re.VERBOSE | re.DOTALL,
)

# What a server makes anew for each visitor, as an attribute, a key in a script, or a form's field.
TOKEN = rb"""
    (?: nonce | [tT]oken | csrf | CSRF | form_?[kK]ey | [rR]equest_?[iI]d | sessid ) \b
    ["']? [ ]? (?: [:=] | (?:type=["']hidden["'][ ])? (?:value|content)= ) [ ]?
    ["'] ( [\w+/=.:-]{8,}+ ) (?=["'])
"""
DAY, MONTH = rb"(?:[12]\d|3[01]|0?[1-9])", rb"(?:1[012]|0?[1-9])"
MONTH_NAME = rb"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
# Each part of a clock stands alone, since a value may be made of only one.
CLOCK = rb"""
    (?<![\d.,]) (
        [0-2]?\d : [0-5]\d (?: : [0-5]\d (?:\.\d+)? )?
      | 20\d\d [-/.] %(month)s [-/.] %(day)s
      | %(day)s [-/.] %(day)s [-/.] 20\d\d
      | %(day)s [ ] %(name)s [ ] 20\d\d
      | %(name)s [ ] %(day)s , [ ] 20\d\d
      | \b (?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun) (?:day)? (?=,[ ](?:\d|%(name)s))
      | \d\.\d{3,} (?= [ ]? (?:s|secs?|seconds)\b )
    ) (?![.,]?\d)
""" % {b"day": DAY, b"month": MONTH, b"name": MONTH_NAME}
# In a script also the seconds since 1970 under a name for a time, and ids drawn by chance.
STAMP = rb"""
    (?: [tT]ime | [sS]tamp | [nN]ow | \bts | _at | At ) ["']? [ ]? [:=] [ ]? ["']?
    ( 1\d{9} (?:\d{3}|\.\d+)? ) \b
  | \b ( [0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12} | (?=\d*[a-f]) [0-9a-f]{16,} ) \b
"""
PASSING_IN_MARKUP = re.compile(b"|".join((TOKEN, CLOCK)), re.VERBOSE)
PASSING_IN_A_SCRIPT = re.compile(b"|".join((TOKEN, CLOCK, STAMP)), re.VERBOSE)
# In UTF-16 and ISO-2022 these patterns mean nothing.
SHIFT = b"\x1b$"


def read_the_same(earlier: bytes, later: bytes, taken: bytes) -> bool:
    """`taken` has, as it was written, all that was read from the earlier source.

    A token or a clock is known by its form. One that was taken is a value, and may not change.
    """
    if any(b"\0" in source[:4] or SHIFT in source for source in (earlier, later)):
        return earlier == later
    for one, other in _differing_stretches(earlier, later):
        is_script = (one["name"] or b"").lower() == b"script"
        if not (
            _alike(_markup(one), _markup(other), b"<", PASSING_IN_MARKUP, taken)
            and (is_script or one["text"] == other["text"])
            and _alike(one["text"] or b"", other["text"] or b"", b";", PASSING_IN_A_SCRIPT, taken)
        ):
            return False
    return True


def _differing_stretches(
    earlier: bytes, later: bytes
) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """The later source is parsed only where it differs."""
    place = 0
    for one in STRETCH.finditer(earlier):
        # With the tag that ends it, lest the other's text go on.
        with_ending = earlier[one.start() : one.end() + len(b"</textarea>")]
        if one["tag"] and one.end() < len(earlier) and later.startswith(with_ending, place):
            place += one.end() - one.start()
        else:
            other = STRETCH.match(later, place)
            assert other is not None, "a stretch may be empty"
            place = other.end()
            yield one, other


def _markup(stretch: re.Match[bytes]) -> bytes:
    markup = stretch["markup"]
    if b"<!--" in markup:
        markup = b"".join(UP_TO_A_COMMENT.findall(markup))
    return markup + (stretch["tag"] or b"")


def _alike(one: bytes, other: bytes, cut: bytes, passing: re.Pattern[bytes], taken: bytes) -> bool:
    """The pattern is slow, so it sees only those pieces between the cuts that differ."""

    def blanked(found: re.Match[bytes]) -> bytes:
        value = found[found.lastindex or 0]
        return found[0] if value in taken else found[0].removesuffix(value) + b"\0"

    if one == other:
        return True
    ours, theirs = one.split(cut), other.split(cut)
    return len(ours) == len(theirs) and all(
        our == their or passing.sub(blanked, our) == passing.sub(blanked, their)
        for our, their in zip(ours, theirs, strict=True)
    )
