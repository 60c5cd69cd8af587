"""The terms that the labels of a product's pairs name."""

from extraction.sdom.pairs import Pair
from extraction.sdom.product.codes import code_term
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.terms import STOCK_TERMS, type_term
from extraction.values.characters import has_digit
from extraction.visual.layout import join_runs

# The name and the prices are not here: the look of the page tells them better than a label.
LABELLED_TERMS = frozenset(
    {"brand", "description", "color", "size", "sku", "gtin", "mpn", "category", "unit"}
    | {"min_quantity", "availability", "stock_quantity", "rating", "review_count", "spec"}
    | {"material", "origin", "price_change", "remark", "vendor", "contact"}
)
MAX_TERM_LENGTH = 80


def read_labelled_terms(draft: Draft) -> None:
    """The closest label wins a term, and of equals the first that is shown."""
    matched = []
    for pair in draft.pairs:
        found = draft.schema.match(pair.label)
        if found and draft.schema.term_for(pair.label):
            matched.append((pair.line.hidden > 0, -found.closeness, found.meaning.name, pair))
        elif has_digit(pair.value) and (term := code_term(draft, pair.label)):
            matched.append((pair.line.hidden > 0, 0.0, term, pair))
    for is_hidden, _, term, pair in sorted(matched, key=lambda one: one[:2]):
        is_stock = term in STOCK_TERMS
        if term not in LABELLED_TERMS or (is_stock and is_hidden):
            continue
        if term in ("color", "size") and draft.view.prices.among(pair.runs):
            continue
        if len(pair.value) <= MAX_TERM_LENGTH or term in ("description", "remark"):
            _put(draft, term, pair)


def _put(draft: Draft, term: str, pair: Pair) -> None:
    text, element = pair.value, pair.element
    links = [run for run in pair.runs if run.link]
    if term == "category" and links:
        text = join_runs([run for run in links if run.link is links[0].link])
        element = links[0].link or element
    fields = type_term(term, text, pair.label, draft.view.prices.conventions)
    if term == "gtin" and not fields:
        draft.reject(term, text, element, "its check digit is wrong")
    for name, value in fields.items():
        draft.put(name, value, text, element, pair.label)
