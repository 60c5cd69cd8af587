"""Variants: from markup that lists them, from a table of them, or from the controls that choose."""

import re
from decimal import Decimal
from typing import Any

from extraction.blocks.prices import Role
from extraction.blocks.subject import Subject
from extraction.html.markup import read_product
from extraction.schemas.labels import LOOSE
from extraction.sdom.product.choices import Choice, Option, find_choices
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.pricing import read_price
from extraction.sdom.product.terms import type_term
from extraction.values.money import find_money, format_amount
from extraction.values.stock import OUT_OF_STOCK, read_stock
from extraction.visual.areas import Line
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

Variant = dict[str, Any]
MIN_VARIANTS = 2
MAX_VARIANTS = 500
# Rows that differ in more than this, and have no codes, are different products.
MAX_VARIANT_COLUMNS = 5
EXTRA_SHARE = Decimal("0.5")
VARIANT_TERMS = ("sku", "price", "availability")
UNNAMED_OPTION = "Option"
REMARK_BREAK = re.compile(r"\s[-–—|:]\s|\s?[(\[（]|[)\]）]|[:,]\s")


def read_variants(draft: Draft, subject: Subject) -> set[Line]:
    """Read the variants, and return the lines that speak of one variant only."""
    layout = draft.view.layout
    choices = [
        one
        for one in find_choices(layout, draft.elements)
        if _is_own(one, subject) and not _is_an_extra(draft, one)
    ]
    lines = {
        line
        for choice in choices
        for one in choice.options
        for line in layout.lines_in(one.element)
    }
    for item in draft.stated:
        if variants := [one.to_dict() for one in read_product(item, layout.document).variants]:
            first = variants[0]
            text = first.get("sku") or first["options"][0]["value"]
            draft.put("variants", variants, text, item.element, method="markup")
    own = set(draft.lines)
    for table in draft.view.tables:
        is_own = not own.isdisjoint(layout.lines_in(table.element)[:1])
        if is_own and (variants := _table_variants(draft, table)):
            draft.put("variants", variants, variants[0]["options"][0]["value"], table.element)
            lines.update(layout.lines_in(table.element))
    if choices:
        _read_choices(draft, choices)
    return lines


def _is_own(choice: Choice, subject: Subject) -> bool:
    """A product's choices say what they vary, or are made on the way to its button."""
    button, place = subject.button, choice.element.index
    if _says_what_it_varies(choice):
        return place > subject.element.index or choice.element in subject.block
    form = button.closest("form") if button else None
    in_form = form is not None and choice.element in form and subject.element not in form
    return in_form or (button is not None and subject.element.index < place < button.index)


def _is_an_extra(draft: Draft, choice: Choice) -> bool:
    """Options that all cost a fraction of the price come on top of it, as a warranty does."""
    sums = [price for one in choice.options for price in draft.view.prices.within(one.element)]
    asked = Decimal(draft.record.fields.get("price", 0))
    is_cheap = all(one.role is Role.CURRENT and one.amount < asked * EXTRA_SHARE for one in sums)
    return bool(sums) and is_cheap and not _says_what_it_varies(choice)


def _says_what_it_varies(choice: Choice) -> bool:
    return phrases("offers", "variant").search(fold(choice.label or "")) is not None


def _table_variants(draft: Draft, table: Table) -> list[Variant]:
    """Rows that each have a price or a code of their own, and a size, a colour or the like."""
    terms = [draft.schema.term_for(label, LOOSE) for label in table.labels]
    names = [term.name if term else "" for term in terms]
    if not _lists_variants(table, names):
        return []
    variants = []
    for row in table.rows:
        variant: Variant = {"options": []}
        for name, label, cell in zip(names, table.labels, row.cells, strict=True):
            if cell and (name in VARIANT_TERMS or name == "stock_quantity"):
                typed = type_term(name, cell.text, label, draft.view.prices.conventions)
                variant |= {key: typed[key] for key in VARIANT_TERMS if key in typed}
            elif cell and label and not name.endswith("price"):
                variant["options"].append({"name": label, "value": cell.text})
        if variant["options"] and ("price" in variant or "sku" in variant):
            variants.append(variant)
    return variants if len(variants) == len(table.rows) else []


def _lists_variants(table: Table, terms: list[str]) -> bool:
    """Whether the rows are variants, and not quantities, other sellers or other products."""
    labels = [fold(label) for label in table.labels]
    if not labels or phrases("offers", "not_a_variant").search(labels[0]) or "vendor" in terms:
        return False
    has_postage = any(map(phrases("prices", "delivery").is_all_of, labels))
    are_others = "sku" not in terms and (has_postage or len(labels) > MAX_VARIANT_COLUMNS)
    return not are_others and MIN_VARIANTS <= len(table.rows) <= MAX_VARIANTS


def _read_choices(draft: Draft, choices: list[Choice]) -> None:
    """Each option is a variant. Which combinations exist, the controls alone do not say."""
    variants = [_chosen_variant(draft, choice, one) for choice in choices for one in choice.options]
    holder = choices[0].element.common_ancestor(choices[-1].element)
    first = choices[0].options[0]
    draft.put("variants", variants[:MAX_VARIANTS], first.text, holder, choices[0].label)
    for choice in choices:
        term = draft.schema.term_for(choice.label or "")
        picked = next((one for one in choice.options if one.is_picked), None)
        if choice.element.tag == "select" and not draft.has("price"):
            _read_option_price(draft, picked or choice.options[0])
        if term and term.name in ("color", "size") and picked:
            value = _chosen_variant(draft, choice, picked)["options"][0]["value"]
            draft.put(term.name, value, picked.text, picked.element, choice.label)


def _read_option_price(draft: Draft, shown: Option) -> None:
    """A closed list box shows one option, and on some pages the only price is in it."""
    for price in draft.view.prices.within(shown.element)[-1:]:
        if price.role is Role.CURRENT:
            read_price(draft, price, [])


def _chosen_variant(draft: Draft, choice: Choice, option: Option) -> Variant:
    """An option's text may add a price or a remark on stock to its value: `XL – £24 (sold out)`."""
    variant: Variant = {}
    text = option.text
    for money in find_money(text, draft.view.prices.conventions)[-1:]:
        sign = text[: money.start].rstrip()[-1:]
        asked = draft.record.fields.get("price")
        is_difference = sign == "+" or (sign == "-" and text[money.start - 1] == "-")
        if not is_difference:
            variant["price"] = format_amount(money.amount)
        elif asked:
            difference = money.amount if sign == "+" else -money.amount
            variant["price"] = format_amount(Decimal(asked) + difference)
        value, rest = text[: money.start].rstrip(" +-–—:("), text[money.end :].lstrip(") ")
        text = f"{value} - {rest}".rstrip("- ")
    for remark in REMARK_BREAK.split(text)[1:]:
        if stock := read_stock(fold(remark)):
            variant["availability"] = stock.availability
            text = text[: text.rfind(remark)].rstrip(" -–—|:,([（")
            break
    if option.is_disabled:
        variant.setdefault("availability", OUT_OF_STOCK)
    if option.sku:
        variant["sku"] = option.sku
    options = [{"name": choice.label or UNNAMED_OPTION, "value": text or option.text}]
    return {"options": options} | variant
