"""The last step: records are gathered in batches, to be published together."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec

from crawler.errors import HarvestError
from crawler.harvest.edits import edits_of
from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import Batch, Kept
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
    def process_item(self, item: object) -> object:
        thing = passing.get()
        assert thing.record is not None
        thing.batch.records.append(_edited(thing.record, item))
        raise Kept("it waits for the other records")

    def note_dropped(self, record: Record, batch: Batch) -> None:
        """A record that a user's pipeline refuses is gone, though the site still has it."""
        [schema] = (one for one in self.context.config.schemas if one.name == record.schema)
        batch.dropped.add(thing_key(record.to_dict(), Shape.of(schema)))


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
