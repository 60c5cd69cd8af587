"""The labels and values of a cell or line that crowds several facts, by a schema's synonyms."""

from dataclasses import dataclass

from extraction.schemas import Schema
from extraction.sdom.splitting import Part, split_labelled
from extraction.values.characters import contains_colon
from extraction.vocabulary import Phrases

# Shorter words before a figure are just words: "was 5", "now 3".
MIN_BARE_LENGTH = 5
# Longer text is prose, whatever colons it has.
MAX_CROWDED_LENGTH = 600


@dataclass(frozen=True, slots=True)
class Labels:
    """A schema's labels, and those of them that need no colon before a figure."""

    known: Phrases
    bare: Phrases


# By the schema's fingerprint.
_LABELS: dict[str, Labels] = {}


def labelled_parts(text: str, schema: Schema) -> list[Part]:
    """The labels and values in a cell or line; none when it is one plain value."""
    if len(text) > MAX_CROWDED_LENGTH or not contains_colon(text):
        return []
    if schema.fingerprint not in _LABELS:
        _LABELS[schema.fingerprint] = _labels_of(schema)
    labels = _LABELS[schema.fingerprint]
    return split_labelled(text, labels.known, labels.bare)


def _labels_of(schema: Schema) -> Labels:
    terms = schema.terms.values()
    bare = (
        synonym
        for term in terms
        for synonym in term.synonyms
        if term.type == "money" and (len(synonym) >= MIN_BARE_LENGTH or not synonym.isascii())
    )
    return Labels(Phrases(synonym for term in terms for synonym in term.synonyms), Phrases(bare))
