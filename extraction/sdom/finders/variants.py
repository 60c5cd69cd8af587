"""Variants: from markup that lists them, from a table of them, or from the controls that choose."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from extraction.blocks.prices import Role
from extraction.blocks.prices.wording import states_tax
from extraction.html.markup.products import MAX_VARIANTS, UNNAMED_OPTION
from extraction.schemas.labels import LOOSE
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.choices import Choice, Option, find_choices
from extraction.sdom.finders.product_values import type_term
from extraction.sdom.scope import Scope
from extraction.values.money import find_money, format_amount
from extraction.values.stock import OUT_OF_STOCK, read_stock
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

Variant = dict[str, Any]
MIN_VARIANTS = 2
MAX_REMARK_WORDS = 3
# Rows that differ in more than this, and have no codes, are different products.
MAX_VARIANT_COLUMNS = 5
EXTRA_SHARE = Decimal("0.5")
VARIANT_TERMS = ("sku", "gtin", "price", "regular_price", "availability")
REMARK_BREAK = re.compile(r"\s[-–—|:]\s|\s?[(\[（]|[)\]）]|[:,]\s")


def find_variants(scope: Scope) -> Iterator[Candidate]:
    """It also notes the lines that speak of one variant only."""
    layout = scope.page.layout
    choices = [
        one
        for one in find_choices(layout, scope.elements, scope.name)
        if _is_own(scope, one) and not _is_an_extra(scope, one)
    ]
    found = []
    if choices:
        for option in (option for choice in choices for option in choice.options):
            scope.variant_lines.update(layout.lines_in(option.element))
        # Which combinations exist, the controls alone do not say, so each option is a variant.
        variants = [_of_option(scope, choice, one) for choice in choices for one in choice.options]
        holder = choices[0].element.common_ancestor(choices[-1].element)
        found.append(
            Candidate("variants", variants[:MAX_VARIANTS], choices[0].options[0].text, holder)
        )
        found[0].features, found[0].label = {"in_controls": 1}, choices[0].label
        yield from _chosen(scope, choices)
    own = set(scope.own_lines)
    for table in scope.page.view.tables:
        lines = layout.lines_in(table.element)
        if lines and lines[0] in own and (variants := _of_table(scope, table)):
            text = variants[0]["options"][0]["value"]
            found.append(Candidate("variants", variants, text, table.element, {"in_a_table": 1}))
            scope.variant_lines.update(lines)
    for product in scope.stated:
        if variants := [_named(variant.to_dict(), choices) for variant in product.variants]:
            text = variants[0].get("sku") or variants[0]["options"][0]["value"]
            element = product.item.element
            found.append(
                Candidate("variants", variants, text, element, {"stated": 1}, None, "markup")
            )
    offered = _option_keys(found[0].value) if choices else set()
    for one in found:
        one.features |= _of_variants(scope, one.value, offered)
        yield one


def _named(variant: Variant, choices: list[Choice]) -> Variant:
    """Markup may run a variant's options together, as "Red / XL". The controls name each."""
    options = variant["options"]
    if len(options) != 1 or (
        options[0]["name"] != UNNAMED_OPTION and " / " not in options[0]["value"]
    ):
        return variant
    labels = {option.text: one.label for one in choices for option in one.options}
    values = options[0]["value"].split(" / ")
    if labels.keys().isdisjoint(values):
        return variant
    named = [{"name": labels.get(value) or UNNAMED_OPTION, "value": value} for value in values]
    return variant | {"options": named}


def _option_keys(variants: list[Variant]) -> set[str]:
    values = (option["value"] for variant in variants for option in variant["options"])
    return {key_of(part) for value in values for part in value.split(" / ")}


def _of_variants(scope: Scope, variants: list[Variant], offered: set[str]) -> Features:
    """A list is the better for saying more of each, and for naming the options that are shown."""
    options = [option for variant in variants for option in variant["options"]]
    keys = _option_keys(variants)
    prices = [Decimal(variant["price"]) for variant in variants if "price" in variant]
    asked = Decimal(price.value) if (price := scope.winner("price")) else None
    return {
        "no_options": not options,
        "unnamed_options": any(option["name"] == UNNAMED_OPTION for option in options),
        "each_with_a_code": all("sku" in variant for variant in variants),
        "each_with_a_price": len(prices) == len(variants),
        "each_with_stock": all("availability" in variant for variant in variants),
        "lacks_shown_options": len(offered - keys) / len(offered) if offered else 0,
        "far_from_the_price": bool(
            asked and prices and not min(prices) / 2 <= asked <= max(prices) * 2
        ),
    }


def _is_own(scope: Scope, choice: Choice) -> bool:
    """A product's choices say what they vary, or are made on the way to its button."""
    button, title = scope.button.element if scope.button else None, scope.title_element
    place = choice.element.index
    if _says_what_it_varies(choice):
        return place > title.index or choice.element in scope.block
    form = button.closest("form") if button else None
    in_form = form is not None and choice.element in form and title not in form
    return in_form or (button is not None and title.index < place < button.index)


def _is_an_extra(scope: Scope, choice: Choice) -> bool:
    """Options that all cost a fraction of the price come on top of it, as a warranty does."""
    prices, asked = scope.page.view.prices, scope.winner("price")
    sums = [price for one in choice.options for price in prices.within(one.element)]
    limit = Decimal(asked.value) * EXTRA_SHARE if asked else 0
    is_cheap = all(one.role is Role.CURRENT and one.amount < limit for one in sums)
    return bool(sums) and is_cheap and not _says_what_it_varies(choice)


def _says_what_it_varies(choice: Choice) -> bool:
    return phrases("offers", "variant").search(fold(choice.label or "")) is not None


def _of_table(scope: Scope, table: Table) -> list[Variant]:
    """Rows that each have a price or a code of their own, and a size, a colour or the like."""
    terms = [scope.schema.term_for(label, LOOSE) for label in table.labels]
    names = [term.name if term else "" for term in terms]
    if not _lists_variants(table, names):
        return []
    variants = []
    for row in table.rows:
        variant: Variant = {"options": []}
        for name, label, cell in zip(names, table.labels, row.cells, strict=True):
            if cell and (name in VARIANT_TERMS or name == "stock_quantity"):
                typed = type_term(name, cell.text, label, scope.page.reader.conventions)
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


def _chosen(scope: Scope, choices: list[Choice]) -> Iterator[Candidate]:
    for choice in choices:
        term = scope.schema.term_for(choice.label or "")
        picked = next((one for one in choice.options if one.is_picked), None)
        if term and term.name in ("color", "size") and picked:
            value = _of_option(scope, choice, picked)["options"][0]["value"]
            features = {"of_the_chosen_option": 1.0}
            yield Candidate(
                term.name, value, picked.text, picked.element, features, label=choice.label
            )


def _less_tax_remark(text: str) -> str:
    words = text.split()
    starts = range(max(len(words) - MAX_REMARK_WORDS, 1), len(words))
    said = {place: states_tax(fold(" ".join(words[place:]))) for place in reversed(starts)}
    return " ".join(words[: next((place for place in said if said[place] is not None), None)])


def _of_option(scope: Scope, choice: Choice, option: Option) -> Variant:
    """An option's text may add a price or a remark on stock to its value: `XL – £24 (sold out)`."""
    variant: Variant = {}
    text, asked = option.text, scope.winner("price")
    sums = find_money(text, scope.page.reader.conventions)
    lead = text[: sums[0].start] if sums else ""
    lead = lead if states_tax(fold(lead)) is None else _less_tax_remark(lead)
    sign = lead.rstrip()[-1:]
    # A surcharge may be given again without tax; of two prices, the last is the present one.
    for money in sums[:1] if sign == "+" else sums[-1:]:
        if sign != "+" and not lead.endswith("-"):
            variant["price"] = format_amount(money.amount)
        elif asked:
            difference = money.amount if sign == "+" else -money.amount
            variant["price"] = format_amount(Decimal(asked.value) + difference)
        value, rest = lead.rstrip(" +-–—:("), text[money.end :].lstrip(") ")
        text = f"{value} - {rest}".rstrip("- ") if read_stock(fold(rest)) else value
    for remark in REMARK_BREAK.split(text)[1:]:
        if stock := read_stock(fold(remark)):
            variant["availability"] = stock.availability
            text = text[: text.rfind(remark)].rstrip(" -–—|:,([（")
            break
    text = text.rstrip(" *")
    if option.is_disabled:
        variant.setdefault("availability", OUT_OF_STOCK)
    if option.sku:
        variant["sku"] = option.sku
    if option.url:
        variant["url"] = option.url
    options = [{"name": choice.label or UNNAMED_OPTION, "value": text or option.text}]
    return {"options": options} | variant
