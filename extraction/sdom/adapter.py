"""The adapter: it picks the rules that suit a schema and a kind of page."""

from extraction.blocks.model import View
from extraction.schemas import Schema
from extraction.sdom import described, product
from extraction.sdom.reading import Reading


def read(view: View, schema: Schema) -> Reading:
    if schema.base != "product":
        return described.read(view, schema)
    record = product.read_detail(view, schema)
    return Reading(records=[record] if record else [])
