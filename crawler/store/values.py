"""A record's values as they are stored and compared: money as Decimals, and dates as dates."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

from crawler.store.models import Json
from extraction.identity import Shape, amount

ATTRIBUTES = "attributes"
ISO_DATE_LENGTH = len("2026-01-05")


def values_of(record: Json) -> Json:
    """The record's fields, with its attributes as one more."""
    attributes = {ATTRIBUTES: record[ATTRIBUTES]} if record[ATTRIBUTES] else {}
    return {**attributes, **record["fields"]}


def typed(values: Json, shape: Shape) -> Json:
    """A copy with money as Decimals and dates as dates."""
    for path in shape.money:
        values = converted(values, path, _money)
    for path in shape.dates:
        values = converted(values, path, as_date)
    return values


def converted(value: Any, path: tuple[str, ...], convert: Callable[[Any], Any]) -> Any:
    """A copy in which all that lies at `path`, through any lists, is converted."""
    if isinstance(value, list):
        return [converted(one, path, convert) for one in value]
    if not path:
        return convert(value)
    if isinstance(value, dict) and path[0] in value:
        return {**value, path[0]: converted(value[path[0]], path[1:], convert)}
    return value


def as_date(text: Any) -> Any:
    """The day that the text names, or else the text."""
    try:
        return date.fromisoformat(text) if len(text) == ISO_DATE_LENGTH else text
    except (TypeError, ValueError):
        return text


def _money(text: Any) -> Any:
    return text if amount(text) is None else Decimal(text)
