"""Migrates the addresses of format 1, which kept a start URL's tokens and escaped nothing."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from crawler.batching import batches
from crawler.redaction import MASK, redact, secret_parameters
from crawler.store.backends.base import Backend, Row, Where
from crawler.store.layout import (
    CHANGES,
    DOCUMENTS,
    FINDINGS,
    HARVESTS,
    PAGES,
    RECORDS,
    SOURCES,
    Collection,
)
from crawler.store.models import Job, content_hash
from crawler.store.packing import compress, decompress, pack, unpack
from extraction.identity import address

PACKED = ("wants", "reasons", "content")
ANY_ORIGIN = "http://host"


@dataclass
class _Masking:
    """The texts to replace in one site's rows: its tokens, and the digests made from them."""

    texts: dict[str, str] = field(default_factory=dict)

    def add(self, job: Job) -> None:
        masked = replace(job, start=redact(job.start))
        if masked != job:
            tokens = secret_parameters(job.start)
            self.texts |= {f"{name}={value}": f"{name}={MASK}" for name, value in tokens.items()}
            self.texts |= {job.key: masked.key, job.territory: masked.territory}

    def apply(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.apply(name): self.apply(one) for name, one in value.items()}
        if isinstance(value, list | tuple):
            return [self.apply(one) for one in value]
        if isinstance(value, str):
            for old, new in self.texts.items():
                value = value.replace(old, new)
        elif isinstance(value, bytes):
            for old, new in self.texts.items():
                value = value.replace(old.encode(), new.encode())
        return value


def respell(backend: Backend) -> None:
    sites: dict[str, _Masking] = defaultdict(_Masking)
    harvests = list(backend.scan(HARVESTS, {}))
    for harvest in harvests:
        sites[harvest["site"]].add(msgspec.convert(harvest["job"], Job))
    for site, masking in sites.items():
        if masking.texts:
            _mask_site(backend, site, masking, [one for one in harvests if one["site"] == site])
    for batch in batches(backend.scan(RECORDS, {}, columns=["shown_on"])):
        escaped = [row | {"shown_on": list(map(_escaped, row["shown_on"]))} for row in batch]
        backend.patch(RECORDS, [new for new, old in zip(escaped, batch, strict=True) if new != old])


def _mask_site(backend: Backend, site: str, masking: _Masking, harvests: list[Row]) -> None:
    """The harvests go last, since they alone tell the tokens if this has to be done again."""
    for collection in (RECORDS, CHANGES):
        _mask_rows(backend, collection, {"site": site}, masking)
    old_sources = set()
    for harvest in harvests:
        where = {"harvest": harvest["_id"]}
        old_sources |= _mask_sources(backend, where, masking)
        for collection in (PAGES, DOCUMENTS, FINDINGS):
            _mask_rows(backend, collection, where, masking)
    for digest in old_sources:
        if not backend.count(PAGES, {"content_hash": digest}):
            backend.delete(SOURCES, {"_id": digest})
    backend.put(HARVESTS, masking.apply(harvests))


def _mask_rows(backend: Backend, collection: Collection, where: Where, masking: _Masking) -> None:
    for row in backend.scan(collection, where):
        packed = {name: unpack(row[name]) for name in PACKED if isinstance(row.get(name), bytes)}
        masked = masking.apply(row | packed)
        if masked == row | packed:
            continue
        masked |= {name: pack(masked[name]) for name in packed}
        if collection in (PAGES, DOCUMENTS):
            masked["_id"] = f"{row['harvest']}:{content_hash(masked['url'].encode())}"
        backend.put(collection, [masked])
        if masked["_id"] != row["_id"]:
            backend.delete(collection, {"_id": row["_id"]})


def _mask_sources(backend: Backend, where: Where, masking: _Masking) -> set[str]:
    """Give a harvest's pages masked sources. Returns the digests of those that they had."""
    replaced = set()
    for page in backend.scan(PAGES, where, columns=["content_hash"]):
        digest = page["content_hash"]
        stored = backend.get(SOURCES, [digest]).get(digest) if digest else None
        source = decompress(stored["content"]) if stored else b""
        if (masked := masking.apply(source)) != source:
            backend.add(SOURCES, [{"_id": content_hash(masked), "content": compress(masked)}])
            backend.patch(PAGES, [{"_id": page["_id"], "content_hash": content_hash(masked)}])
            replaced.add(digest)
    return replaced


def _escaped(sighting: Row) -> Row:
    """Where a record was shown is kept as paths, which must match those of later harvests."""

    def path(written: str | None) -> str | None:
        return address(ANY_ORIGIN + written) if written and written[0] == "/" else written

    paths = {name: path(sighting[name]) for name in ("page", "listing", "link")}
    return sighting | paths | {"above": list(map(path, sighting["above"]))}
