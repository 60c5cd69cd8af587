"""Data in scripts: JSON, JSON as careless templates write it, and JavaScript's object literals."""

import json
import re
from collections.abc import Iterator
from typing import Any

# Numbers stay text: money is never a float, and a code keeps its digits.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
TOKEN = re.compile(
    r"""
      (?P<gap> \s+ | //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<mark> [{}\[\]:,] )
      # A quote closes its text only before a mark or a comment; any other is a stray, as in 27".
    | (?P<quote>["']) (?P<text> (?: \\. | (?!(?P=quote)\s*+(?:[,:}\]]|/[/*])) . )*+ ) (?P=quote)?
    | (?P<bare> (?: \([^()]*\) | [^{}\[\]:,\s] )++ )
    """,
    re.VERBOSE | re.DOTALL,
)
# Quotes, and escapes that JSON does not have.
TO_ESCAPE = re.compile(r"""(\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|\\?(")|\\""")
CONSTANT = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false")
# What is not JSON is read slowly, so only this many characters of it.
MAX_LOOSE_LENGTH = 100_000


def decode_literal(source: str, start: int = 0) -> Any:
    """The object or list that begins at `start`, or None when it is past mending."""
    if not source.startswith(("{", "["), start):
        return None
    found = decode_json(source, start)
    if found is None:
        return decode_json("".join(_as_json(source[start : start + MAX_LOOSE_LENGTH])))
    return found


def decode_json(source: str, start: int = 0) -> Any:
    """The JSON value that begins at `start`, or None when it is broken."""
    try:
        return DECODER.raw_decode(source, start)[0]
    except (ValueError, RecursionError):
        return None


def _as_json(source: str) -> Iterator[str]:
    """The literal rewritten part by part. What only running the script would tell is null."""
    depth, comma = 0, ""
    pending: list[re.Match[str]] = []
    for token in TOKEN.finditer(source):
        mark = token["mark"]
        if not mark:
            pending += [] if token["gap"] else [token]
            continue
        if pending or mark in "{[":
            yield comma + (_scalar(pending, is_key=mark == ":") if pending else "")
        comma, pending = "," if mark == "," else "", []
        yield "" if comma else mark
        depth += (mark in "{[") - (mark in "}]")
        if not depth:
            return


def _scalar(tokens: list[re.Match[str]], is_key: bool) -> str:
    first = tokens[0]
    if tokens[1:]:
        return "null"
    if first["quote"]:
        escaped = TO_ESCAPE.sub(lambda one: one[1] or ('\\"' if one[2] else ""), first["text"])
        return f'"{escaped}"'
    if is_key:
        return json.dumps(first[0])
    return first[0] if CONSTANT.fullmatch(first[0]) else "null"
