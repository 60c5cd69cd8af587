"""Picking the reader that suits a schema and a kind of page."""

from extraction.blocks.model import View
from extraction.blocks.price_tables import find_price_tables
from extraction.schemas import Schema, load_schema
from extraction.sdom import described, listed, product
from extraction.sdom.reading import Reading


def read(view: View, schema: Schema) -> Reading:
    if schema.base == "any" and not schema.terms:
        return Reading(records=listed.read_anything(view, schema), listed=True)
    if schema.base != "product":
        return described.read(view, schema)
    reading = _read_products(view, schema)
    described.extend(view, schema, reading)
    return reading


def _read_products(view: View, schema: Schema) -> Reading:
    if view.kind == "detail":
        record = product.read_detail(view, schema)
        return Reading(records=[record] if record else [], fragment=record)
    records = [
        record
        for listing in view.listings
        if listing.sells
        for record in listed.read_listing(view, listing, schema)
    ]
    tables = view.price_tables
    if not records and schema.fingerprint != load_schema("product").fingerprint:
        # A schema that extends `product` may know headers that it does not.
        tables = find_price_tables(view, schema)
    for table in tables:
        records += listed.read_price_table(view, table, schema)
    if records:
        return Reading(records=records, listed=True)
    return Reading(fragment=product.read_fragment(view, schema))
