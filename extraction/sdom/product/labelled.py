"""Attributes, and the terms that their labels name."""

from extraction.records import Attribute
from extraction.sdom.pairs import Pair, find_pairs
from extraction.sdom.product.codes import code_term
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.terms import type_term
from extraction.visual.layout import join_runs
from extraction.vocabulary import fold, phrases

# The name and the prices are not here: the look of the page tells them better than a label.
LABELLED_TERMS = frozenset(
    {"brand", "description", "color", "size", "sku", "gtin", "mpn", "category", "unit"}
    | {"min_quantity", "availability", "stock_quantity", "rating", "review_count", "spec"}
    | {"material", "origin", "price_change", "remark", "vendor", "contact"}
)
# As a line on its own, any other term's label is as likely a heading or a button.
LONE_LABELS = frozenset({"sku", "gtin", "mpn", "brand", "color", "material", "availability"})
CONTROLS = ("option", "button", "select", "input", "label")
MAX_TERM_LENGTH = 80


def read_pairs(draft: Draft) -> None:
    """Find the product's pairs, and keep each once as an attribute."""

    def is_label(folded: str) -> bool:
        found = draft.schema.terminology.exact(folded)
        return found is not None and found.meaning.name in LONE_LABELS

    name = draft.record.fields.get("name")
    found = find_pairs(draft.view.layout, draft.lines, is_label)
    draft.pairs = [pair for pair in found if _describes(pair, name)]
    unique = dict.fromkeys((pair.label, pair.value) for pair in draft.pairs)
    draft.record.attributes += [Attribute(*pair) for pair in unique]


def _describes(pair: Pair, name: str | None) -> bool:
    """A form's fields, a notice on delivery and a name with a colon in it describe nothing."""
    if name and name in (pair.label, pair.line.text):
        return False
    if any(run.element.tag in CONTROLS for run in pair.runs):
        return False
    folded = fold(pair.label)
    return not any(
        phrases("offers", concept).is_all_of(folded) for concept in ("asides", "no_attribute")
    )


def read_labelled_terms(draft: Draft) -> None:
    """The closest label wins a term, and of equals the first that is shown."""
    matched = []
    for pair in draft.pairs:
        found = draft.schema.match(pair.label)
        if found and draft.schema.term_for(pair.label):
            matched.append((pair.line.hidden > 0, -found.closeness, found.meaning.name, pair))
        elif any(map(str.isdigit, pair.value)) and (term := code_term(draft, pair.label)):
            matched.append((pair.line.hidden > 0, 0.0, term, pair))
    for is_hidden, _, term, pair in sorted(matched, key=lambda one: one[:2]):
        is_stock = term in ("availability", "stock_quantity")
        if term not in LABELLED_TERMS or (is_stock and is_hidden):
            continue
        if len(pair.value) <= MAX_TERM_LENGTH or term in ("description", "remark"):
            _put(draft, term, pair)


def _put(draft: Draft, term: str, pair: Pair) -> None:
    text, element = pair.value, pair.element
    links = [run for run in pair.runs if run.link]
    if term == "category" and links:
        text, element = (
            join_runs([run for run in links if run.link is links[0].link]),
            links[0].link or element,
        )
    fields = type_term(term, text, pair.label, draft.view.prices.conventions)
    if term == "gtin" and not fields:
        draft.reject(term, text, element, "its check digit is wrong")
    for name, value in fields.items():
        draft.put(name, value, text, element, pair.label)
