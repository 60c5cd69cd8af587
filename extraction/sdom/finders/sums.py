"""The page's sums of money as candidates for its price, or for any other term of money."""

from decimal import Decimal
from math import log2
from typing import Any

from extraction.blocks.class_names import is_named
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.sales import (
    LABELLED_PAIR_RUNS,
    differ_by_tax,
    is_sold_by_measure,
    is_undercut,
    neighbours,
    plain_partner,
)
from extraction.html.element import Element
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, Sign, key_of
from extraction.sdom.finders.stated import as_candidate
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.values.money import format_amount
from extraction.vocabulary import fold, phrases

ROLE_FEATURES = {
    Role.CURRENT: "plain_price",
    Role.NET: "before_tax",
    Role.UNIT: "by_measure",
    Role.UNSIGNED: "no_sign",
    Role.FORMER: "called_former",
    Role.RESTRICTED: "for_some_buyers",
    Role.INSTALMENT: "instalment",
    Role.MENTION: "in_a_sentence",
}
# Only so many sums on each side of the title are weighed.
MAX_BEFORE, MAX_AFTER = 8, 40
# A sale's two sums stand within this many runs of each other.
SALE_RUNS = 8
NEAR_BUTTON_LINES, FIRST_OFFER_LINES = 12, 50
# Beyond a label and a remark, this many characters on its line make a sum part of a message.
WORDY = 40
# The box that holds one sum and what it is for has at most this many lines.
MAX_BOX_LINES = 4
# A sum under this share of the stated price is that of something else.
STRAY_SHARE = Decimal("0.25")
MIN_ROUNDED = 1000


def find_sums(scope: Scope, term: Term) -> list[Candidate]:
    """That a hidden or struck sum is not the price is a rule; all else is weighed."""
    sums = _weighed(scope)
    stated = _stated_amounts(scope)
    first = next((price for price in sums if _is_first_offer(scope, price)), None)
    if any(one.amount in stated and _is_converted(one.currency, first) for one in sums):
        stated = set()
    sizes = [price.figure.style.size for price in sums]
    largest = max(sizes, default=0) if len(set(sizes)) > 1 else None
    is_on_request = _is_on_request(scope)
    found = []
    for price in sums:
        if term.unlike and not scope.schema.is_built_in(term) and _is_ruled_out(scope, term, price):
            continue
        features = {**_look(scope, price), **_pairing(scope, price), **_condition(scope, price)}
        features["first_offer"] = price is first
        features["largest_sum"] = price.figure.style.size == largest
        if scope.kind == PAGE:
            features |= _place(scope, price)
        # A card may ask for a call, and still show a price.
        is_other_cost = price.is_of_something_else or price.stray_length > WORDY / 2
        features["price_is_on_request"] = is_on_request and (scope.kind == PAGE or is_other_cost)
        if price.label and not scope.schema.is_built_in(term):
            features["called_by_its_name"] = term.labels.is_all_of(fold(price.label))
            features["class_named_former"] = 0
        features["converted"] = _is_converted(price.currency, first)
        if stated:
            features["stated_too"] = price.amount in stated
            features["against_markup"] = price.amount not in stated
            features["stated_but_undercut"] = price.amount in stated and _is_undercut(scope, price)
            features["fraction_of_stated"] = price.amount < min(stated) * STRAY_SHARE
        found.append(sum_candidate(scope, term, price, features))
    if scope.page.view.options.explain:
        never = (one for one in scope.sums[:MAX_AFTER] if one.struck or one.hidden)
        found += [
            sum_candidate(scope, term, one, {"struck_or_hidden": 1})
            for one in never
            if one not in sums
        ]
    if term.name == "price":
        found += _stated_prices(scope, found, is_on_request, first)
    return found


def _weighed(scope: Scope) -> list[Price]:
    lines, line = scope.page.lines, scope.title_line if scope.kind == PAGE else None
    depth = lines[line].hidden if line is not None else 0
    sums = [one for one in scope.sums if _is_shown(one, depth) and not one.struck]
    if line is None or scope.schema.base != "product":
        return sums[: MAX_AFTER + MAX_BEFORE]
    before = [price for price in sums if price.line.index < line]
    return before[-MAX_BEFORE:] + sums[len(before) : len(before) + MAX_AFTER]


def _is_shown(price: Price, depth: int) -> bool:
    """A closed list box shows its chosen option."""
    hidden = price.runs[0].style.hidden
    if hidden == depth + 1 and (option := price.runs[0].element.closest("option")):
        return _is_chosen(option)
    return hidden <= depth


def sum_candidate(scope: Scope, term: Term, price: Price, features: Features) -> Candidate:
    amount = format_amount(price.amount)
    extras: dict[str, Any] = {"currency": price.currency}
    if term.name == "price":
        extras |= {"unit": price.unit, "tax_included": price.tax_included}
        extras["price_max"] = price.high and format_amount(price.high)
    elif scope.schema.is_built_in(term):
        extras = {}
    value = [amount] if term.repeated else amount
    found = Candidate(term.name, value, price.text, price.element, features, price.line.index)
    found.label, found.source = price.label, price
    if "currency" in extras and price.basis is not None:
        found.sign = Sign(price.basis.sureness, price.possible)
    terms = scope.schema.terms
    found.extras = {name: one for name, one in extras.items() if one is not None and name in terms}
    return found


def _is_ruled_out(scope: Scope, term: Term, price: Price) -> bool:
    """What a sum is said to be, in its own line or by the label above it."""
    labels = [node.label for node in scope.tree.above(price.line.index)[:1] if node.label]
    return bool(term.false_friends.search(fold(price.label or price.before or " ".join(labels))))


def _is_converted(currency: str | None, first: Price | None) -> bool:
    """A shop shows its visitor's currency first, and may state or show the price in others too."""
    is_plain = first is not None and len(first.possible) == 1
    return bool(is_plain and currency and first and currency != first.currency)


def _stated_amounts(scope: Scope) -> set[Decimal]:
    prices = (product.terms.get("price") for product in scope.stated)
    amounts = {Decimal(price.value) for price in prices if price}
    for product in scope.stated:
        varied = (variant.terms.get("price") for variant in product.variants)
        amounts.update(Decimal(price.value) for price in varied if price)
    # A page may round what its markup states.
    return amounts | {amount.to_integral() for amount in amounts if amount >= MIN_ROUNDED}


def _stated_prices(
    scope: Scope, shown: list[Candidate], is_on_request: bool, first: Price | None
) -> list[Candidate]:
    written = {key_of(format_amount(price.amount)): price for price in reversed(scope.sums)}
    has_own = any(
        one.features.get("first_offer") or one.features.get("labelled_a_price") for one in shown
    )
    found = []
    for product in scope.stated:
        if stated := product.terms.get("price"):
            one = as_candidate(scope, "price", stated, product)
            for name in ("currency", "price_max", "tax_included"):
                if name in product.terms:
                    one.extras[name] = product.terms[name].value
            same = written.get(one.key)
            one.features["in_the_text_too"] = same is not None
            one.features["stated_but_struck"] = same is not None and same.struck
            one.features["stated_but_undercut"] = same is not None and _is_undercut(scope, same)
            one.features["another_is_shown"] = has_own and (same is None or same.hidden)
            one.features["price_is_on_request"] = is_on_request
            one.features["converted"] = _is_converted(
                same.currency if same else one.extras.get("currency"), first
            )
            found.append(one)
    return found


def _is_undercut(scope: Scope, price: Price) -> bool:
    """Markup often keeps the former price. The lower of two may also be a net price or a saving."""
    other = plain_partner(scope.page.view.prices, price)
    return (
        other is not None
        and price.amount / 2 <= other.amount < price.amount
        and not differ_by_tax(other, price)
    )


def _role(scope: Scope, price: Price) -> Role:
    return Role.CURRENT if is_sold_by_measure(scope.page.view.prices, price) else price.role


def _is_first_offer(scope: Scope, price: Price) -> bool:
    """Of several offers, the price is that of the one shown first."""
    if _role(scope, price) is not Role.CURRENT or price.stray_length > WORDY / 2:
        return False
    if scope.kind != PAGE:
        return price.text not in scope.name
    distance = scope.page.distance(scope.title_line or 0, price.line.index)
    is_own = scope.page.view.regions.is_content(price.element) and not scope.is_foreign(
        price.element
    )
    return 0 <= distance <= FIRST_OFFER_LINES and is_own


def _is_on_request(scope: Scope) -> bool:
    line, words = scope.title_line or 0, phrases("prices", "on_request")
    lines, start = (scope.page.lines, line) if scope.kind == PAGE else (scope.lines, 0)
    return any(
        not one.hidden and words.search(one.folded) and not scope.is_foreign(one.element)
        for one in lines[start : start + NEAR_BUTTON_LINES]
    )


def _look(scope: Scope, price: Price) -> Features:
    """A shop makes its price easy to find: large, bold, labelled, and on a line of its own."""
    style, usual = price.figure.style, scope.page.layout.default
    growth = style.size / usual.size - 1 if usual.size else 0
    # In "Gift voucher £20" the name only looks like a label.
    is_named_so = scope.kind != PAGE and bool(price.label) and str(price.label) in scope.name
    role = Role.MENTION if is_named_so and price.amount else _role(scope, price)
    return {
        ROLE_FEATURES.get(role, "never_a_price"): 1,
        "large": min(max(growth, 0), 1),
        "small": growth < 0,
        "bold": style.bold,
        "coloured": style.color != usual.color,
        "labelled_a_price": price.role is Role.CURRENT and price.label is not None,
        "class_named": is_named(price.element, phrases("prices", "price_class"), 2),
        "class_named_current": is_named(price.element, phrases("prices", "current_class"), 1),
        "among_words": min(price.stray_length / WORDY, 1),
        "after_other_words": price.is_of_something_else,
        "in_the_name": len(price.text) > 1 and price.text in scope.name,
        "part_of_a_label": _is_in_a_label(scope, price),
    }


def _is_in_a_label(scope: Scope, price: Price) -> bool:
    """As the 1 of "Price per 1 kg", whose line is a label and no more."""
    index = price.line.index
    return (
        index in scope.tree.label_lines
        and not scope.tree.in_line.get(index)
        and not scope.tree.labels_in(price.line)
    )


def is_named_former(price: Price) -> bool:
    """Where the stylesheet that would strike a sum out is missing, its class name may tell."""
    return is_named(price.element, phrases("prices", "former_class"), 1)


def beside(scope: Scope, price: Price, reach: int) -> list[Price]:
    near = neighbours(scope.page.view.prices, price, reach)
    return near if scope.kind == PAGE else [one for one in near if one in scope.sums]


def _pairing(scope: Scope, price: Price) -> Features:
    """Two sums side by side are a sale, or a price with tax and without."""
    prices = scope.page.view.prices
    if not (near := beside(scope, price, LABELLED_PAIR_RUNS)):
        return {}
    partner = plain_partner(prices, price)
    features: Features = {
        "class_named_former": is_named_former(price) and is_undercut(prices, price, SALE_RUNS),
        "beside_a_former_price": price.role is Role.CURRENT
        and any(one.role is Role.FORMER and one.amount > price.amount for one in near[:2]),
        "gross_beside_net": any(is_gross_of(one, price) for one in near),
        "net_beside_gross": any(is_gross_of(price, one) for one in near),
    }
    if (
        partner in near
        and partner
        and not (partner.is_of_something_else and partner.amount < price.amount)
    ):
        low, high = sorted((price, partner), key=lambda one: one.amount)
        looks = [(one.figure.style.size, one.figure.style.bold) for one in (low, high)]
        side = "lower" if price is low else "higher"
        features[f"{side}_of_a_pair"] = 1
        features["stands_out_in_its_pair"] = looks[price is high] > looks[price is low]
        features["partner_of_something_else"] = partner.is_of_something_else
        features["far_below_its_partner"] = price is low and 2 * low.amount < high.amount
    return features


def is_gross_of(net: Price, gross: Price) -> bool:
    """What one pays includes the tax, however large a trade shop prints the price without it."""
    if gross.role is not Role.CURRENT or net.tax_included or not differ_by_tax(net, gross):
        return False
    if net.role is Role.NET:
        return gross.tax_included is not False
    # A remark on tax after two sums may be about both; one in brackets or in front is not.
    is_its_own = bool(gross.label) or gross.before.endswith("(")
    return net.role is Role.CURRENT and bool(gross.tax_included) and is_its_own


def _condition(scope: Scope, price: Price) -> Features:
    """The box that holds this sum alone says whose it is, such as a member's or an option's."""
    page, box = scope.page, price.element
    while (
        (outer := box.parent)
        and page.view.prices.count(outer) == 1
        and page.size(outer) <= MAX_BOX_LINES
        and (scope.title is None or scope.title.place not in outer)
    ):
        box = outer
    control = _option_in(scope, box)
    is_chosen = control is not None and _is_chosen(control)
    words = fold(page.layout.text(box)) if page.view.prices.count(box) == 1 else fold(price.before)
    condition = phrases("prices", "condition").search(words)
    is_lifted = bool(condition and phrases("prices", "without").search(words[: condition.start]))
    return {
        "under_a_condition": bool(condition) and not is_lifted,
        "chosen_option": is_chosen,
        "unchosen_option": control is not None and not is_chosen,
    }


def _option_in(scope: Scope, box: Element) -> Element | None:
    if option := box.closest("option") or scope.page.document.first("option", box):
        return option if scope.page.view.prices.count(option) else None
    inputs = scope.page.document.all("input", box)
    return next((one for one in inputs if one.attrs.get("type") in ("radio", "checkbox")), None)


def _is_chosen(control: Element) -> bool:
    """A closed list box shows its first option, unless another is selected."""
    if "checked" in control.attrs or "selected" in control.attrs:
        return control.attrs.get("type") != "checkbox"
    siblings = control.parent.children if control.parent and control.tag == "option" else []
    return siblings[:1] == [control] and not any("selected" in one.attrs for one in siblings)


def _place(scope: Scope, price: Price) -> Features:
    """The price stands by the button, in one box with it and the title."""
    page, element, link = scope.page, price.element, price.figure.link
    to_button = NEAR_BUTTON_LINES
    if scope.button:
        to_button = abs(page.distance(price.line.index, scope.button.line.index))
    return {
        "apart_from_title": log2(1 + page.size(element.common_ancestor(scope.title_element))),
        "near_the_button": max(0, 1 - to_button / NEAR_BUTTON_LINES),
        "has_a_button": scope.button is not None,
        "in_a_link": link is not None and not link.attrs["href"].startswith(SCRIPTED_LINKS),
    }
