"""What goes with a price: its former price, its net price, and a remark on tax."""

from collections.abc import Iterator
from decimal import Decimal
from math import log2

from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.reductions import shows_percentage
from extraction.blocks.prices.sales import (
    differ_by_tax,
    plain_partner,
)
from extraction.blocks.prices.wording import states_tax
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.stated import as_candidate
from extraction.sdom.finders.sums import (
    SALE_RUNS,
    beside,
    is_gross_of,
    is_named_former,
    sum_candidate,
)
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.visual.areas import Line

# A price's companions stand within this many runs of it.
COMPANION_RUNS = 14
MAX_REMARK_LENGTH = 80
# A price this likely may yet win, so what goes with it is looked for.
POSSIBLE = 0.05


def find_companions(scope: Scope) -> Iterator[Candidate]:
    """The former price, the net price and the remark on tax of each price that may win."""
    terms = scope.schema.terms
    for value in scope.rankings["price"].values:
        if value.probability < POSSIBLE:
            break
        best = value.best
        same = [one for one in scope.candidates["price"] if one.key == best.key and one.score > 0]
        shown = [one.source for one in same if isinstance(one.source, Price)]
        found = list(_stated_former(scope, best))
        for price in ([best.source] if isinstance(best.source, Price) else shown)[:1]:
            for other in beside(scope, price, COMPANION_RUNS):
                found += _as_companion(scope, price, other, terms)
        for one in found:
            one.basis = ("price", best.key)
            yield one
    winner = scope.winner("price")
    if winner and "tax_included" not in winner.extras and scope.kind == PAGE:
        yield from _tax_remarks(scope)


def _as_companion(
    scope: Scope, price: Price, other: Price, terms: dict[str, Term]
) -> Iterator[Candidate]:
    apart = max(
        price.runs[0].index - other.runs[-1].index, other.runs[0].index - price.runs[-1].index
    )
    if other.amount > price.amount:
        stated = (product.terms.get("regular_price") for product in scope.stated)
        features: Features = {
            "struck": other.struck,
            "called_former": other.role is Role.FORMER,
            "class_named_former": is_named_former(other),
            "other_half_of_a_pair": plain_partner(scope.page.view.prices, price) is other,
            "differs_by_the_saving": other.role is Role.CURRENT
            and _shows_the_saving(scope, price, other),
            "has_another_role": other.role not in (Role.CURRENT, Role.FORMER),
            "after_other_words": other.is_of_something_else,
            "taxed_twin": is_gross_of(price, other) or other.tax_included != price.tax_included,
            "many_times_the_price": other.amount > 5 * price.amount,
            "stated_too": any(one and Decimal(one.value) == other.amount for one in stated),
            "runs_apart": log2(max(apart, 1)),
            "in_the_name": other.text in scope.name,
            "nearer_another_price": _is_anothers(scope, price, other),
            "highest_former": other.role is Role.FORMER
            and not any(
                one.role is Role.FORMER and one.amount > other.amount
                for one in beside(scope, other, SALE_RUNS)
            ),
        }
        yield sum_candidate(scope, terms["regular_price"], other, features)
    elif price.role is not Role.NET and differ_by_tax(other, price):
        is_silent = other.role is Role.CURRENT and other.tax_included is None
        features = {
            "before_tax": other.role is Role.NET,
            "beside_a_taxed_price": is_silent and price.tax_included is True,
            "runs_apart": log2(max(apart, 1)),
        }
        found = sum_candidate(scope, terms["net_price"], other, features)
        found.extras = {"tax_included": True}
        yield found


def _is_anothers(scope: Scope, price: Price, former: Price) -> bool:
    """Whether a lower price stands in a smaller box with it than this one does."""
    box = former.element.common_ancestor(price.element)
    return any(
        one.role is Role.CURRENT
        and price.amount != one.amount < former.amount
        and price.element not in former.element.common_ancestor(one.element)
        and one.element in box
        for one in beside(scope, former, SALE_RUNS)
    )


def _shows_the_saving(scope: Scope, price: Price, former: Price) -> bool:
    prices, saved = scope.page.view.prices, former.amount - price.amount
    if any(
        one.amount == saved and one.role is Role.SAVING
        for one in beside(scope, price, COMPANION_RUNS)
    ):
        return True
    first, second = sorted((price, former), key=lambda one: one.runs[0].index)
    return shows_percentage(prices, first, second, 100 * saved / former.amount)


def _stated_former(scope: Scope, price: Candidate) -> Iterator[Candidate]:
    for product in scope.stated:
        asked, former = product.terms.get("price"), product.terms.get("regular_price")
        if asked and former and key_of(asked.value) == price.key:
            yield as_candidate(scope, "regular_price", former, product)


def _tax_remarks(scope: Scope) -> Iterator[Candidate]:
    """A line such as "Prices include VAT". With a colon it is a specification: "Netto: 2 kg"."""
    for line in scope.near:
        if len(line.text) > MAX_REMARK_LENGTH or ":" in line.folded or line.hidden:
            continue
        said = states_tax(line.folded)
        if said is not None and not _is_about_a_sum(scope, line):
            yield Candidate(
                "tax_included", said, line.text, line.element, {"remark": 1}, line.index
            )


def _is_about_a_sum(scope: Scope, line: Line) -> bool:
    """The line holds a sum, or is the cell that labels one other than the price."""
    prices, winner = scope.page.view.prices, scope.winner("price")
    if prices.among(line.runs):
        return True
    if line.area.element.tag not in ("th", "td", "dt"):
        return False
    after = scope.page.lines[line.index + 1 : line.index + 2]
    labelled = [price for one in after for price in prices.among(one.runs)]
    return bool(labelled) and not (winner and winner.source in labelled)
