"""Availability: from a remark near the price, from the buy button, the variants or the markup."""

import re
from collections.abc import Iterator

from extraction.blocks.buttons import control_of, is_disabled
from extraction.html.element import Element
from extraction.schemas import LOOSE
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.product_values import STOCK_TERMS
from extraction.sdom.finders.stated import as_candidate
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.values.stock import IN_STOCK, OUT_OF_STOCK, Stock, read_stock
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

MAX_REMARKS = 20
MAX_OFFER_LINES = 60
MAX_BADGE_LENGTH = 20
# A longer line is prose, and what it has in stock may be spare parts or other sizes.
MAX_REMARK_LENGTH = 55
PART_AND_REMARK = re.compile(r"(\S+(?: \S+)?)(?: [-–—] | \()")


def find_stock(scope: Scope) -> Iterator[Candidate]:
    button = scope.button.element if scope.button else None
    can_buy = button is not None and not is_disabled(button)
    remarks = list(_remarks(scope))[:MAX_REMARKS]
    states = {stock.availability for stock, *_ in remarks}
    stated = [
        one.terms["availability"].value for one in scope.stated if "availability" in one.terms
    ]
    for stock, text, element, line in remarks:
        features: Features = {"remark": 1, "on_a_control": control_of(element) is not None}
        if stock.availability == IN_STOCK:
            features["in_prose"] = len(text) > MAX_REMARK_LENGTH
            features["beside_disabled_button"] = button is not None and not can_buy
        else:
            features |= _against_sold_out(scope, text, element, line)
            is_out = stock.availability == OUT_OF_STOCK
            features["beside_working_button"] = can_buy and is_out
            features["unstyled"] = (
                can_buy and is_out and _may_be_the_template_s(scope, text, element)
            )
            features["another_says_in_stock"] = IN_STOCK in states and is_out
        yield Candidate("availability", stock.availability, text, element, features, line.index)
        if stock.quantity is not None:
            counted = Candidate("stock_quantity", stock.quantity, text, element, {"remark": 1})
            counted.line, counted.basis = line.index, ("availability", key_of(stock.availability))
            yield counted
    yield from _of_the_only_option(scope)
    yield from _drawn(scope)
    if scope.button:
        said = [one.availability for one, text, *_ in remarks if len(text) <= MAX_REMARK_LENGTH]
        yield _by_button(scope, scope.button.element, can_buy, stated, IN_STOCK in said + stated)
    yield from _by_variants(scope)
    for product in scope.stated:
        for term in STOCK_TERMS:
            if term in product.terms:
                found = as_candidate(scope, term, product.terms[term], product)
                found.features["beside_working_button"] = can_buy and found.value == OUT_OF_STOCK
                found.features["another_says_in_stock"] = (
                    IN_STOCK in stated and found.value == OUT_OF_STOCK
                )
                found.features["says_more_than_a_button"] = found.value not in (
                    IN_STOCK,
                    OUT_OF_STOCK,
                )
                yield found


def _remarks(scope: Scope) -> Iterator[tuple[Stock, str, Element, Line]]:
    """A line as a whole, so that a negation counts; else a badge or a button within it."""
    name = fold(scope.name)
    for line in dict.fromkeys([*scope.near, *_in_place_of_the_button(scope)]):
        if line.hidden or not line.runs or line in scope.variant_lines:
            continue
        is_name = bool(name) and name in line.folded
        if not is_name and (stock := read_stock(line.folded)):
            yield stock, line.text, line.element, line
            continue
        for run in line.runs if len(line.runs) > 1 else ():
            folded = fold(run.text)
            is_apart = is_name or control_of(run.element) or run in (line.runs[0], line.runs[-1])
            if is_apart and folded not in name and (stock := read_stock(folded)):
                yield stock, run.text, run.element, line
                break


def _in_place_of_the_button(scope: Scope) -> list[Line]:
    """A button that says "Sold out" stands as far from the price as one that buys."""
    if scope.kind != PAGE or scope.button or not scope.price:
        return []
    lines = (one for one in scope.own_lines[:MAX_OFFER_LINES] if not one.hidden)
    return [one for one in lines if (box := control_of(one.element)) and is_disabled(box)]


def _drawn(scope: Scope) -> Iterator[Candidate]:
    """A badge that is a picture says the same in its caption."""
    for picture in (one for one in scope.elements if one.tag == "img"):
        text = picture.attrs.get("alt", "")
        stock = read_stock(fold(text)) if 0 < len(text) <= MAX_BADGE_LENGTH else None
        if stock and not (scope.page.layout.style(picture).hidden or scope.is_foreign(picture)):
            yield Candidate("availability", stock.availability, text, picture, {"drawn": 1})


def _of_the_only_option(scope: Scope) -> Iterator[Candidate]:
    """A product with no variants may still have a list box, which says that it is sold out."""
    for box in scope.elements if scope.kind == PAGE else ():
        if box.tag == "select" and len(box.children) == 1:
            text = " ".join(box.children[0].own_text.split())
            if stock := read_stock(fold(text)):
                yield Candidate(
                    "availability", stock.availability, text, box.children[0], {"only_option": 1}
                )


def _against_sold_out(scope: Scope, text: str, element: Element, line: Line) -> Features:
    """A remark that names a size, or stands under another label or heading, is about a part."""
    folded = fold(text)
    opening = PART_AND_REMARK.match(folded) if element.closest("li", "td", "label") else None
    above = scope.tree.above(line.index)[:1] if scope.kind == PAGE else []
    labels = [fold(node.label) for node in above if node.label] + ([opening[1]] if opening else [])
    terms = (scope.schema.term_for(label, LOOSE) for label in labels if not read_stock(label))
    is_of_a_part = any(term is None or term.name not in STOCK_TERMS for term in terms)
    headings = " ".join([folded, *(fold(node.text) for node in above if node.text != scope.name)])
    label = element.closest("label")
    return {
        "about_a_part": is_of_a_part or bool(phrases("offers", "variant").search(folded)),
        "about_a_branch": bool(phrases("offers", "branch").search(headings)),
        "about_an_extra": bool(label and scope.page.document.first("input", label)),
    }


def _may_be_the_template_s(scope: Scope, text: str, element: Element) -> bool:
    """Templates hold a remark for every state, and leave it to styles to show the right one."""
    layout = scope.page.layout
    style = layout.style(element)
    is_styled = style.bold or style.color != layout.default.color
    return scope.page.has_scripts and not is_styled and ":" not in text


def _by_button(
    scope: Scope, button: Element, can_buy: bool, stated: list[str], is_stocked: bool
) -> Candidate:
    attrs = button.attrs
    text = scope.page.layout.text(button) or attrs.get("alt") or attrs.get("title") or ""
    if can_buy:
        features: Features = {"working_button": 1, "with_no_price": not scope.winner("price")}
        features["a_script_may_disable_it"] = (
            set(stated) == {OUT_OF_STOCK} and scope.page.has_scripts
        )
        return Candidate("availability", IN_STOCK, text, button, features)
    # A script enables it once the page has loaded, or the buyer has chosen.
    awaits_choice = scope.kind == PAGE and bool(scope.variant_lines)
    features = {
        "disabled_button": 1,
        "awaits_a_choice": awaits_choice,
        "awaits_a_script": is_stocked and scope.page.has_scripts,
    }
    return Candidate("availability", OUT_OF_STOCK, text, button, features)


def _by_variants(scope: Scope) -> Iterator[Candidate]:
    """A sold-out variant leaves the product in stock, unless all are sold out."""
    if (variants := scope.winner("variants")) is None:
        return
    states = [variant.get("availability") for variant in variants.value]
    if IN_STOCK in states or all(states):
        state = IN_STOCK if IN_STOCK in states else states[0]
        features = {"told_by_variants": 1.0}
        yield Candidate(
            "availability", state, variants.text, variants.element, features, None, variants.method
        )
