"""CSS values: lengths, font sizes, colours and custom properties."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2 import color4

Token = Any  # tinycss2 has no type hints.

PIXELS_PER_POINT = 4 / 3
SCREEN_WIDTH, SCREEN_HEIGHT = 1366, 768
MEDIUM = 12.0
POINTS_PER_UNIT = {
    "pt": 1,
    "px": 0.75,
    "pc": 12,
    "in": 72,
    "cm": 72 / 2.54,
    "mm": 72 / 25.4,
    **dict.fromkeys(("vw", "vmax"), SCREEN_WIDTH / PIXELS_PER_POINT / 100),
    **dict.fromkeys(("vh", "vmin"), SCREEN_HEIGHT / PIXELS_PER_POINT / 100),
}
EMS_PER_UNIT = {"em": 1, "ex": 0.5, "ch": 0.5}
NAMED_SIZES = {
    "xx-small": 6.75,
    "x-small": 7.5,
    "small": 9.75,
    "medium": MEDIUM,
    "large": 13.5,
    "x-large": 18.0,
    "xx-large": 24.0,
    "xxx-large": 36.0,
}
SIZE_STEPS = {"larger": 1.2, "smaller": 1 / 1.2}
LARGEST_SIZE = 1000.0
# No real value comes near these, and one that did would cost its square or the stack.
LONGEST_VALUE = 2000
MOST_BRACKETS = 50
MOST_SUBSTITUTIONS = 30

INNERMOST_VARIABLE = re.compile(
    r"var\(\s*(--[^\s,()]+)\s*(?:,((?:(?!var\()[^()]|\([^()]*\))*+))?\)", re.I
)
UNDEFINED = "\0"
# In generated text, an attribute's name stands between two of these until its value is known.
ATTRIBUTE_MARK = "\1"
# Icon fonts draw their pictures with characters of the private use area.
PRIVATE_USE = re.compile("[\ue000-\uf8ff]")


def lex(value: str) -> list[Token]:
    """A value's tokens, less its white space; none when it is absurdly long or deep."""
    if len(value) > LONGEST_VALUE or sum(map(value.count, "([{")) > MOST_BRACKETS:
        return []
    tokens = tinycss2.parse_component_value_list(value, skip_comments=True)
    return [token for token in tokens if token.type != "whitespace"]


def length(token: Token, em: float = MEDIUM, rem: float = MEDIUM) -> float | None:
    """A length in points. A percentage is one of `em`, as in font sizes."""
    if token.type == "function":
        return _calculated(token.lower_name, token.arguments, em, rem)
    if token.type == "() block":
        return _calculated("calc", token.content, em, rem)
    if token.type not in ("dimension", "percentage", "number") or not math.isfinite(token.value):
        return None
    if token.type == "dimension":
        unit = token.lower_unit
        scale = rem if unit == "rem" else POINTS_PER_UNIT.get(unit, EMS_PER_UNIT.get(unit, 0) * em)
        return float(token.value * scale) if scale or unit in EMS_PER_UNIT else None
    # Old pages leave out `px`, and browsers bear with them.
    return float(token.value * (em / 100 if token.type == "percentage" else POINTS_PER_UNIT["px"]))


def _calculated(function: str, tokens: list[Token], em: float, rem: float) -> float | None:
    sums: list[list[float]] = [[]]
    sign = "+"
    for token in tokens:
        if token == ",":
            sums.append([])
        elif token.type == "literal":
            sign = token.value
        elif token.type != "whitespace":
            amount = token.value if token.type == "number" else length(token, em, rem)
            terms = sums[-1]
            if amount is None or (sign == "/" and not amount):
                return None
            if sign in ("*", "/") and terms:
                terms[-1] *= amount if sign == "*" else 1 / amount
            else:
                terms.append(-amount if sign == "-" else amount)
            sign = "+"
    results = sorted(map(sum, sums))
    place = {"calc": 0, "min": 0, "max": -1, "clamp": len(results) // 2}.get(function)
    return None if place is None or not math.isfinite(results[place]) else results[place]


@lru_cache(maxsize=4096)
def font_size(value: str, em: float = MEDIUM, rem: float = MEDIUM) -> float | None:
    """A font size in points, given the parent's and the root's; None when it is not one."""
    if value in NAMED_SIZES:
        return NAMED_SIZES[value]
    if value in SIZE_STEPS:
        size: float | None = em * SIZE_STEPS[value]
    else:
        tokens = lex(value)
        size = length(tokens[0], em, rem) if len(tokens) == 1 else None
    return None if size is None or size < 0 else round(min(size, LARGEST_SIZE), 2)


@lru_cache(maxsize=4096)
def pixels(value: str) -> float | None:
    """A box's length in pixels; None for `auto`, and for shares of a box that we do not measure."""
    tokens = lex(value)
    points = length(tokens[0]) if len(tokens) == 1 and "%" not in value else None
    return None if points is None else points * PIXELS_PER_POINT


@lru_cache(maxsize=4096)
def color(value: str) -> str | None:
    """A colour in one spelling for all its names; None when it is not one."""
    tokens = lex(value)
    try:
        parsed = color4.parse_color(tokens[0]) if len(tokens) == 1 else None
        if parsed is None or isinstance(parsed, str):
            return None
        channels = parsed.to("srgb").coordinates
        return "#" + "".join(f"{round(255 * min(1, max(0, one or 0))):02x}" for one in channels)
    except NotImplementedError:
        return value
    except (ArithmeticError, ValueError):
        return None


@lru_cache(maxsize=4096)
def generated_text(content: str) -> str:
    """The text that a `content` value shows."""
    text = ""
    for token in lex(content):
        if token == "/":
            break
        if token.type == "string":
            text += token.value
        elif token.type == "function" and token.lower_name == "attr":
            names = [one.lower_value for one in token.arguments if one.type == "ident"]
            text += "".join(ATTRIBUTE_MARK + name + ATTRIBUTE_MARK for name in names[:1])
    return "" if not text.strip() or PRIVATE_USE.search(text) else text


def substitute(value: str, variables: Mapping[str, str]) -> str | None:
    """The value with each `var()` filled in; None when one is undefined, circular or vast."""

    def fill(found: re.Match[str]) -> str:
        return variables.get(found[1], UNDEFINED if found[2] is None else found[2])

    for _ in range(MOST_SUBSTITUTIONS):
        if len(value) > LONGEST_VALUE:
            return None
        value, filled = INNERMOST_VARIABLE.subn(fill, value)
        if not filled:
            return None if UNDEFINED in value else value.strip()
    return None
