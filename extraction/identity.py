"""What makes a record the same thing on another day, and the id that it is first given."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Self
from zlib import crc32

from extraction.html.urls import resolve
from extraction.records import Record
from extraction.schemas import Schema

ORIGIN = re.compile(r"[a-zA-Z]+://[^/?#]*")
ID_BYTES = 10
# A record names each of its few pages many times.
ADDRESSES_CACHED = 256
# What tells apart the rows of a trade list, which often share a name and have no code.
PRODUCT_TRAITS = ("spec", "material", "origin", "vendor", "size", "color")
LOOKS = ("image", "description")
MOSTLY_FIGURES = re.compile(r"\D{0,4}[\d\W]*\d\D{0,4}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Shape:
    """The little of a schema that identity and storing need, as plain data."""

    name: str
    terms: tuple[str, ...] = ()
    title: str | None = None
    codes: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    money: tuple[tuple[str, ...], ...] = ()
    dates: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, schema: Schema) -> Self:
        money = schema.paths_of("money")
        texts = tuple(name for name, term in schema.terms.items() if term.type == "text")
        if schema.base == "product":
            money += [("variants", "price"), ("price_tiers", "price")]
        title = schema.title.name if schema.title else next(iter(texts), None)
        codes = tuple(term.name for term in schema.identity)
        traits = PRODUCT_TRAITS if schema.base == "product" else texts
        return cls(
            name=schema.name,
            terms=tuple(schema.terms),
            title=title,
            codes=codes,
            traits=tuple(name for name in traits if name != title and name not in codes),
            money=tuple(dict.fromkeys(money)),
            dates=tuple(schema.paths_of("date")),
        )

    @property
    def prices(self) -> list[str]:
        """The money terms that are not nested, the chief one first."""
        return [path[0] for path in self.money if len(path) == 1]


@dataclass(frozen=True, slots=True)
class Marks:
    """What a record is recognised by. A mark that it lacks is empty."""

    page: str
    # The page is about this record alone, and does not merely list it.
    own_page: bool
    name: str
    codes: dict[str, str]
    # Words that describe it, and figures that may change from day to day.
    traits: str
    figures: str
    # Where on the page it stands; and digests of its picture and its description.
    block: str
    looks: dict[str, int]


@lru_cache(ADDRESSES_CACHED)
def address(url: str | None) -> str:
    """A URL less its scheme and host, which a site may change without changing its pages."""
    # Format 1 has links as their pages wrote them, with nothing escaped.
    url = url and (resolve(None, url) or url)
    if url and (origin := ORIGIN.match(url)):
        return "/" + url[origin.end() :].removeprefix("/")
    return url or ""


def marks_of(record: Mapping[str, Any], shape: Shape, own_page: bool = False) -> Marks:
    """The marks of a record in its documented shape."""
    fields = record["fields"]
    if shape.terms:
        name = fields.get(shape.title)
        traits = [fields.get(term) for term in shape.traits]
        figures = [amount(fields.get(term)) for term in shape.prices]
    else:
        values = [pair["value"] for pair in record["attributes"]]
        figures = [value for value in values if MOSTLY_FIGURES.fullmatch(value)]
        words = [value for value in values if not MOSTLY_FIGURES.fullmatch(value)]
        name, *traits = words or values[:1] or [None]
    return Marks(
        page=address(record["url"]),
        own_page=own_page or ("url" in fields and fields["url"] == record["url"]),
        name=_plain(name),
        codes={term: _plain(fields[term]) for term in shape.codes if term in fields},
        traits=_joined(traits),
        figures=_joined(figures),
        block=record["block"],
        looks={term: _checksum(fields[term]) for term in LOOKS if term in fields},
    )


def amount(text: object) -> Decimal | None:
    """A sum of money as a number, in one form however many zeros it was written with."""
    try:
        value = Decimal(text) if isinstance(text, str) else None
    except InvalidOperation:
        return None
    return value.normalize() if value is not None and value.is_finite() else None


def first_id(site: str | None, schema: str, marks: Marks, twin: int = 0) -> str:
    """The id of a record never seen before. `twin` counts those that would get the same one."""
    key = [] if marks.own_page else [marks.name, marks.codes, marks.traits]
    text = json.dumps([site, schema, marks.page, *key, twin], sort_keys=True)
    return blake2b(text.encode(), digest_size=ID_BYTES).hexdigest()


def thing_key(record: Mapping[str, Any], shape: Shape) -> str:
    """The same for a record on each night that it stays in its place."""
    return first_id(None, shape.name, marks_of(record, shape))


def name_records(records: list[Record], site: str | None, schema: Schema) -> list[Record]:
    """Give one page's records their `site` and their `id`."""
    shape = Shape.of(schema)
    twins: dict[str, int] = {}
    for record in records:
        record.site = site
        marks = marks_of(record.to_dict(), shape)
        first = first_id(record.site, shape.name, marks)
        twin = twins[first] = twins.get(first, -1) + 1
        record.id = first_id(record.site, shape.name, marks, twin) if twin else first
    return records


def _plain(value: object) -> str:
    return "" if value is None else " ".join(str(value).casefold().split())


def _checksum(value: object) -> int:
    return crc32(address(_plain(value)).encode(errors="replace"))


def _joined(values: Iterable[object]) -> str:
    return "\t".join(map(_plain, values)).rstrip("\t")
