"""Availability: from a remark near the price, from the buy button, or from markup."""

import re
from typing import NamedTuple

from extraction.blocks.subject.buttons import control_of, is_disabled
from extraction.html.element import Element
from extraction.html.markup import Value, read_markup
from extraction.html.markup.offers import offers_of
from extraction.schemas.labels import LOOSE
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.terms import STOCK_TERMS
from extraction.values.numbers import parse_count
from extraction.values.stock import IN_STOCK, OUT_OF_STOCK, Stock, read_stock, stock_from_markup
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

MAX_REMARKS = 20

PART_AND_REMARK = re.compile(r"(\S+(?: \S+)?)(?: [-–—] | \()")


class Remark(NamedTuple):
    stock: Stock
    text: str
    element: Element


def read_availability(draft: Draft, button: Element | None, variant_lines: set[Line]) -> None:
    """A remark on one variant says nothing of the product, unless all variants agree."""
    name = fold(draft.record.fields.get("name", ""))
    remarks = [
        remark
        for line in draft.near
        if not line.hidden and line not in variant_lines and (remark := _remark(line, name))
    ]
    remarks = [
        one
        for one in remarks[:MAX_REMARKS]
        if one.stock.availability == IN_STOCK or _is_general(draft, one)
    ]
    stated = _stated(draft)
    # Markup is often stale, or speaks of the first variant alone; the button is what a reader sees.
    is_denied = stated is not None and stated[0] == OUT_OF_STOCK and not remarks
    if is_denied and button and not is_disabled(button):
        stated = None
    if remark := _most_credible(draft, remarks, stated, button):
        stock, text, element = remark
        draft.put("availability", stock.availability, text, element)
    for stock, text, element in remarks:
        if stock.availability == draft.record.fields.get("availability"):
            draft.put("stock_quantity", stock.quantity, text, element)
    states = [variant.get("availability") for variant in draft.record.fields.get("variants", ())]
    if IN_STOCK in states or (states and all(states)):
        draft.put_beside("availability", IN_STOCK if IN_STOCK in states else states[0], "variants")
    may_be_enabled = states or (stated and _has_scripts(draft))
    if button and is_disabled(button) and not may_be_enabled and not _awaits_choice(draft):
        draft.put("availability", OUT_OF_STOCK, draft.view.layout.text(button), button)
    if stated:
        draft.put_stated("availability", *stated)
    _read_stated_quantity(draft)


def _remark(line: Line, name: str) -> Remark | None:
    """The line as a whole, so that a negation counts; else a badge or a button within it."""
    is_name = bool(name) and name in line.folded
    if not is_name and (stock := read_stock(line.folded)):
        return Remark(stock, line.text, line.element)
    for run in line.runs if len(line.runs) > 1 else ():
        folded = fold(run.text)
        stands_apart = (
            is_name or control_of(run.element) or run is line.runs[-1] or run is line.runs[0]
        )
        if stands_apart and folded not in name and (stock := read_stock(folded)):
            return Remark(stock, run.text, run.element)
    return None


def _is_general(draft: Draft, remark: Remark) -> bool:
    """A remark that names a size, or stands under another label than stock, is about a part."""
    _, text, element = remark
    folded = fold(text)
    opening = PART_AND_REMARK.match(folded) if element.closest("li", "td", "label") else None
    labels = [
        fold(pair.label)
        for pair in draft.pairs
        if pair.element in element or element in pair.element
    ]
    labels += [opening[1]] if opening else []
    is_other = (not (_is_stock_label(draft, label) or read_stock(label)) for label in labels)
    return not any(is_other) and not phrases("offers", "variant").search(folded)


def _is_stock_label(draft: Draft, label: str) -> bool:
    term = draft.schema.term_for(label, LOOSE)
    return term is not None and term.name in STOCK_TERMS


def _most_credible(
    draft: Draft, remarks: list[Remark], stated: tuple[str, Value] | None, button: Element | None
) -> Remark | None:
    """Templates hold a remark for every state, and leave it to styles to show the right one."""
    if not remarks:
        return None
    can_buy = button is not None and not is_disabled(button)
    states = {remark.stock.availability for remark in remarks}
    if IN_STOCK in states and OUT_OF_STOCK in states:
        likeliest = IN_STOCK if can_buy else remarks[0].stock.availability
        wanted = stated[0] if stated else likeliest
        return next((one for one in remarks if one.stock.availability == wanted), None)
    if states == {OUT_OF_STOCK} and can_buy and _has_scripts(draft):
        is_labelled = any(":" in remark.text for remark in remarks)
        if stated and stated[0] == IN_STOCK:
            return None
        if not (stated or is_labelled or _are_styled(draft, remarks)):
            return None
    return remarks[0]


def _are_styled(draft: Draft, remarks: list[Remark]) -> bool:
    """Whether a rule of the page has reached one of them, and yet has left it in view."""
    layout = draft.view.layout
    styles = (layout.style(remark.element) for remark in remarks)
    return any(style.bold or style.color != layout.default.color for style in styles)


def _has_scripts(draft: Draft) -> bool:
    """A page that loads scripts may enable its button, or hide a badge, after it has arrived."""
    return any("src" in script.attrs for script in draft.view.layout.document.all("script"))


def _awaits_choice(draft: Draft) -> bool:
    return any(
        element.tag == "select" and "required" in element.attrs for element in draft.elements
    )


def _stated(draft: Draft) -> tuple[str, Value] | None:
    """Any offer in stock makes the product so. Open Graph speaks only when nothing else does."""
    open_graph = read_markup(draft.view.layout.document).open_graph
    for items in ([one for one in draft.stated if one is not open_graph], [open_graph]):
        offers = (offer for item in items for offer in offers_of(item))
        values = filter(None, (offer.value("availability") for offer in offers))
        states = [(state, value) for value in values if (state := stock_from_markup(value.text))]
        if states:
            return next((one for one in states if one[0] == IN_STOCK), states[0])
    return None


def _read_stated_quantity(draft: Draft) -> None:
    for item in draft.stated:
        for offer in item.items("offers")[:1]:
            holder = next(iter(offer.items("inventorylevel")), offer)
            if level := holder.value("inventorylevel", "value"):
                draft.put_stated("stock_quantity", parse_count(level.text), level)
