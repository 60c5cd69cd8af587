"""A record's variants, each in the form of a record."""

from crawler.store.models import Json
from extraction.variants import variant_fields, variant_ids, variants_in


def variant_records(record: Json) -> list[Json]:
    """None for a record without variants."""
    variants = variants_in(record["fields"])
    ids = variant_ids(record["_id"], variants)
    found = []
    for key, variant, fields in zip(ids, variants, variant_fields(record["fields"]), strict=True):
        proofs = record["evidence"]
        sources = {term: "variants" if term in variant else term for term in fields}
        options = variant.get("options", [])
        labels = {option.get("name") for option in options}
        others = [pair for pair in record["attributes"] if pair["name"] not in labels]
        own = {
            "_id": key,
            "url": variant.get("url") or record["url"],
            "fields": fields,
            "attributes": [*options, *others],
            "evidence": {term: proofs[one] for term, one in sources.items() if one in proofs},
        }
        found.append({"_id": key, "parent": record["_id"]} | record | own)
    return found
