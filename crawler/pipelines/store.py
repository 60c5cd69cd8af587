"""The last step: records are gathered on disk, and published together."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from tempfile import TemporaryFile
from typing import Any

import msgspec
from scrapy.crawler import Crawler

from crawler.errors import HarvestError, StoreError
from crawler.harvest.edits import edits_of
from crawler.harvest.publishing import publish
from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import Kept
from crawler.pipelines.records import passing
from extraction.identity import Shape, thing_key
from extraction.records import Attribute, Record


class Editable(msgspec.Struct):
    """The parts of a record that a user's pipeline may change."""

    url: str | None
    path: list[str]
    fields: dict[str, Any]
    attributes: list[Attribute]


class StorePipeline(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._count = self._edited = 0
        self._dropped: set[str] = set()
        with _on_disk():
            self._gathered = TemporaryFile()  # noqa: SIM115

    def process_item(self, item: object) -> object:
        record = _edited(passing.get(), item)
        with _on_disk():
            pickle.dump(record, self._gathered)
        self._count += 1
        self._edited += bool(record.edits)
        raise Kept("it waits for the other records")

    def note_dropped(self, record: Record) -> None:
        """A record that a user's pipeline refuses is gone, though the site still has it."""
        [schema] = (one for one in self.context.config.schemas if one.name == record.schema)
        self._dropped.add(thing_key(record.to_dict(), Shape.of(schema)))

    async def publish(self) -> None:
        """End the harvest. If a killed process had begun that, no record needs to be gathered."""
        context, writer = self.context, self.context.writer
        if self._edited or self._dropped:
            writer.harvest.stats["pipelines"] = {
                "edited": self._edited,
                "dropped": len(self._dropped),
            }
        arguments = (
            self._records(),
            context.config.schemas,
            context.policy,
            context.reread,
            self._dropped,
        )
        writer.harvest = await writer.call(publish, writer.store, writer.harvest, *arguments)

    def close_spider(self) -> None:
        self._gathered.close()

    def _records(self) -> Iterator[Record]:
        with _on_disk():
            self._gathered.seek(0)
            for _ in range(self._count):
                yield pickle.load(self._gathered)


def _edited(record: Record, item: object) -> Record:
    """The record with what the pipelines before this one have made of its dict."""
    try:
        given = dict(item) if isinstance(item, Mapping) else item
        edit = msgspec.json.decode(msgspec.json.encode(given), type=Editable)
    except (msgspec.ValidationError, TypeError) as error:
        raise HarvestError(
            f"An item pipeline numbered below 100 must return a record, and one did not: {error}."
        ) from None
    fields = {term: value for term, value in edit.fields.items() if value is not None}
    evidence = {term: proof for term, proof in record.evidence.items() if term in fields}
    edited = replace(
        record,
        url=edit.url,
        path=edit.path,
        fields=fields,
        attributes=edit.attributes,
        evidence=evidence,
    )
    if edited != record:
        edited.edits = edits_of(*msgspec.to_builtins([record.to_dict(), edited.to_dict()]))
    return edited


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"A temporary file cannot be written (TMPDIR): {error.strerror}."
        ) from error
