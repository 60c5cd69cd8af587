"""`@media`, `@container` and `@supports`, answered for a present-day desktop browser."""

import operator
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from extraction.css.values import PIXELS_PER_POINT, SCREEN_HEIGHT, SCREEN_WIDTH, Token, length, lex

MEASURES = {
    "width": SCREEN_WIDTH,
    "height": SCREEN_HEIGHT,
    "aspect-ratio": SCREEN_WIDTH / SCREEN_HEIGHT,
    "resolution": 1,
    "pixel-ratio": 1,
    "color": 8,
}
TRAITS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "forced-colors": "none",
    "scripting": "enabled",
}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
OTHER_BROWSERS = ("-ms-", "-moz-", "-o-", "-webkit-touch")
DOTS_PER_PIXEL = {"dpi": 96, "dppx": 1, "x": 1}


@lru_cache(maxsize=2048)
def media_applies(queries: str) -> bool:
    """Whether any of the comma-separated media queries fits the screen."""
    tokens = lex(queries.lower())
    parts = (list(part) for comma, part in groupby(tokens, lambda one: one == ",") if not comma)
    return not queries.strip() or any(_holds(part, _screen_has) for part in parts)


def container_applies(query: str) -> bool:
    """Boxes are not measured, so a container is taken to be as large as the screen."""
    tokens = lex(query.lower().replace("inline-size", "width").replace("block-size", "height"))
    if tokens and tokens[0].type == "ident" and tokens[0].value != "not":
        tokens = tokens[1:]
    asks_for_style = any(token.type == "function" for token in tokens)
    return not asks_for_style and _holds(tokens, _screen_has)


def is_supported(condition: str) -> bool:
    """Whether a `@supports` condition holds: all does, but what is another browser's own."""

    def known(tokens: list[Token]) -> bool:
        return not any(
            one.type == "ident" and one.value.startswith(OTHER_BROWSERS) for one in tokens
        )

    return _holds(lex(condition.lower()), known)


def _holds(tokens: list[Token], feature_holds: Callable[[list[Token]], bool]) -> bool:
    words = [token.value for token in tokens if token.type == "ident"]
    terms = []
    for token in tokens:
        if token.type == "() block":
            inner = [part for part in token.content if part.type != "whitespace"]
            nested = any(part.type == "() block" for part in inner)
            terms.append(_holds(inner, feature_holds) if nested else feature_holds(inner))
        elif token.type != "ident":
            terms.append(token.type == "function")
        elif token.value not in ("and", "or", "not", "only"):
            terms.append(token.value in ("all", "screen"))
    holds = any(terms) if "or" in words else bool(terms) and all(terms)
    return holds != ("not" in words)


def _screen_has(tokens: list[Token]) -> bool:
    names = [token.value for token in tokens if token.type == "ident"]
    if not names:
        return False
    name = names[0].replace("device-", "").removeprefix("-webkit-")
    if name in TRAITS:
        return TRAITS[name] in names[1:] if len(names) > 1 else not TRAITS[name].startswith("no")
    measure = MEASURES.get(name.removeprefix("min-").removeprefix("max-"))
    if measure is None:
        return False
    colon = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
    return _comparisons_hold(tokens, measure, colon)


def _comparisons_hold(tokens: list[Token], measure: float, colon: str) -> bool:
    """A chain such as `40em <= width < 900px`, in which a colon stands for a comparison."""
    amounts: list[float] = []
    signs: list[str] = []
    for is_sign, group in groupby(tokens, lambda token: token in ("<", ">", "=", ":")):
        part = list(group)
        if is_sign:
            signs.append("".join(sign.value for sign in part).replace(":", colon))
        elif (amount := measure if part[0].type == "ident" else _amount(part)) is None:
            return False
        else:
            amounts.append(amount)
    return all(
        sign in COMPARISONS and COMPARISONS[sign](left, right)
        for left, sign, right in zip(amounts, signs, amounts[1:], strict=False)
    )


def _amount(tokens: list[Token]) -> float | None:
    first, last = tokens[0], tokens[-1]
    if first.type == last.type == "number":
        return float(first.value / last.value if first is not last and last.value else first.value)
    if first.type == "dimension" and first.lower_unit in DOTS_PER_PIXEL:
        return float(first.value / DOTS_PER_PIXEL[first.lower_unit])
    points = length(first)
    return None if points is None else round(points * PIXELS_PER_POINT, 3)
