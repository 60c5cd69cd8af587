"""Which of the pairs on a product's page are its attributes."""

from collections.abc import Iterator

from extraction.blocks.prices.wording import ends_with
from extraction.records import Attribute
from extraction.sdom.pairs import Pair, find_pairs
from extraction.sdom.pairs.model import CONTROLS, is_control
from extraction.sdom.product.draft import Draft
from extraction.vocabulary import fold, phrases

# As a line on its own, any other term's label is as likely a heading or a button.
LONE_LABELS = frozenset({"sku", "gtin", "mpn", "brand", "color", "material", "availability"})
ROW_LABELS = ("th", "td", "dt")
FORM_PARTS = (*CONTROLS, "label")
# Pairs no more than this many lines apart are one block; a group's heading may come between.
MAX_GAP, MAX_ROW_GAP = 2, 3
# Within one table, a few rows that are no pairs may come between too.
MAX_TABLE_GAP = 8
# A block of this many pairs is the product's specification.
SPECIFICATION_PAIRS = 8
# So many make a list of facts; beside a specification, it takes twice as many.
MIN_BLOCK_PAIRS = 3
# A value of more words than this is a sentence; with a full stop, it takes fewer.
MAX_VALUE_WORDS, MAX_WORDS_BEFORE_STOP = 10, 5


def read_attributes(draft: Draft) -> None:
    """Find the product's pairs, and keep those that describe it, each once."""

    def is_label(folded: str) -> bool:
        found = draft.schema.terminology.exact(folded)
        return found is not None and found.meaning.name in LONE_LABELS

    name = draft.record.fields.get("name")
    found = find_pairs(draft.view.layout, draft.lines, is_label)
    draft.pairs = [
        pair for pair in found if _describes(pair, name) and not _is_an_offer(draft, pair)
    ]
    blocks = list(_blocks(draft.pairs))
    has_specification = any(_is_list(block, SPECIFICATION_PAIRS) for block in blocks)
    kept = (
        (pair.label, pair.value)
        for block in blocks
        for pair in _worth_keeping(draft, block, has_specification)
    )
    draft.record.attributes += [Attribute(*pair) for pair in dict.fromkeys(kept)]


def _describes(pair: Pair, name: str | None) -> bool:
    """A form's fields, a notice on delivery and a name with a colon in it describe nothing."""
    if name and name in (pair.label, pair.line.text):
        return False
    if is_control(pair.runs[0]) or any(run.element.tag in FORM_PARTS for run in pair.runs):
        return False
    folded = fold(pair.label)
    return not any(phrases("offers", kind).is_all_of(folded) for kind in ("asides", "no_attribute"))


def _is_an_offer(draft: Draft, pair: Pair) -> bool:
    """With a sum in its label it is an advertisement: "£5 off: join our club"."""
    return any(price.text in pair.label for price in draft.view.prices.among(pair.line.runs))


def _blocks(pairs: list[Pair]) -> Iterator[list[Pair]]:
    block: list[Pair] = []
    for pair in pairs:
        if block and not _continues(block[-1], pair):
            yield block
            block = []
        block.append(pair)
    if block:
        yield block


def _continues(last: Pair, pair: Pair) -> bool:
    gap = pair.line.index - last.runs[-1].line.index
    if gap <= (MAX_ROW_GAP if pair.is_tabular else MAX_GAP):
        return True
    table, before = (one.line.area.element.closest("table") for one in (pair, last))
    return pair.is_tabular and gap <= MAX_TABLE_GAP and table is not None and table is before


def _is_list(block: list[Pair], least: int) -> bool:
    """So many pairs, each on a line of its own, and few of them sentences."""
    terse = {pair.line for pair in block if not _is_sentence(pair)}
    return len(terse) >= least and 2 * len(terse) > len(block)


def _is_sentence(pair: Pair) -> bool:
    words = pair.value.count(" ") + 1
    return words > (MAX_WORDS_BEFORE_STOP if pair.value.endswith((".", "!")) else MAX_VALUE_WORDS)


def _worth_keeping(draft: Draft, block: list[Pair], has_specification: bool) -> list[Pair]:
    """Beside a full specification, a stray colon is a turn of phrase or a known label."""
    if _is_list(block, SPECIFICATION_PAIRS):
        return block
    facts = [pair for pair in block if not _is_a_term_of_sale(draft, pair)]
    if _is_list(facts, 2 * MIN_BLOCK_PAIRS if has_specification else MIN_BLOCK_PAIRS):
        return facts

    def is_kept(pair: Pair) -> bool:
        is_in_row = pair.line.area.element.tag in ROW_LABELS and pair.runs[0].line is not pair.line
        is_plain = not (has_specification or _is_sentence(pair))
        return is_in_row or is_plain or draft.schema.term_for(pair.label) is not None

    return list(filter(is_kept, facts))


def _is_a_term_of_sale(draft: Draft, pair: Pair) -> bool:
    """A sum or a note on delivery, under a label that names no term."""
    if draft.schema.term_for(pair.label):
        return False
    if any(price.runs[0] in pair.runs for price in draft.view.prices.among(pair.runs)):
        return True
    is_about_delivery = phrases("prices", "delivery").search(fold(pair.label)) is not None
    return is_about_delivery and not _is_measured(pair)


def _is_measured(pair: Pair) -> bool:
    """A "shipping weight" is the product's own."""
    return ends_with("measure", fold(pair.value)) > 0
