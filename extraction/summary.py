"""All that a harvest needs of a page, as plain data that can be sent, cached and stored."""

from functools import cached_property
from hashlib import blake2b
from typing import Any, Self

import msgspec

from extraction.blocks.obstacles import Obstacle
from extraction.discovery.model import Navigation
from extraction.records import Record
from extraction.sdom.reading import Reading

# These follow the address or the way to the page, not the thing that it shows.
INCIDENTAL_TERMS = frozenset({"url", "image", "category", "categories"})


class Shown(msgspec.Struct, array_like=True, gc=False):
    """A record as its page alone would have it, with no evidence: enough to walk a site by."""

    url: str | None
    fields: dict[str, Any]
    # The same for one thing, on whichever page it is shown.
    digest: int

    @classmethod
    def of(cls, record: Record) -> Self:
        own = [pair for pair in record.fields.items() if pair[0] not in INCIDENTAL_TERMS]
        digest = blake2b(repr((own, record.attributes)).encode(), digest_size=7).digest()
        return cls(record.url, record.fields, int.from_bytes(digest))


class PageSummary(msgspec.Struct, kw_only=True, dict=True):
    url: str
    kind: str
    title: str
    navigation: Navigation
    # The records whose own page this is, and those that it only lists.
    subjects: list[Shown]
    entries: list[Shown]
    # The largest part, which only joining needs.
    encoded_readings: bytes
    obstacle: Obstacle | None
    # Whether a browser would show prices or entries that the page lacks.
    awaits_script: bool
    # Whether its listing goes on at pages that have no address.
    pages_by_script: bool
    # Whether it asks the visitor to sign in for its prices.
    hides_prices: bool
    warnings: list[str]

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """By the schema's name."""
        return _decode_readings(self.encoded_readings)

    @property
    def shown(self) -> list[Shown]:
        return [*self.subjects, *self.entries]

    @property
    def digest(self) -> int | None:
        """The same for pages that show the same records, in any order. None when there are none."""
        digests = frozenset(one.digest for one in self.shown)
        return hash(digests) if digests else None


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(PageSummary).decode
_decode_readings = msgspec.msgpack.Decoder(dict[str, Reading]).decode
