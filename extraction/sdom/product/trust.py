"""How a page's price stands against its rivals: the record's confidence, and why they lost."""

from extraction.blocks.prices.model import ASKING_ROLES, Role
from extraction.blocks.subject import Subject
from extraction.blocks.subject.model import Candidate
from extraction.blocks.subject.names import SAME_NAME, likeness
from extraction.html.markup.offers import stated_prices
from extraction.sdom.confidence import confidence
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.pricing import is_on_request
from extraction.values.money import format_amount
from extraction.vocabulary import fold

# A price is unrivalled when the best sum of another amount scores this much less.
CLEAR_LEAD = 3.0
MAX_RIVALS = 12
SETTLED_TERMS = ("price", "regular_price", "net_price")


def rate_detail(draft: Draft, subject: Subject) -> float:
    title, heading = fold(subject.title), fold(draft.view.layout.document.title)
    is_confirmed = subject.stated or title in heading or likeness(title, heading) >= SAME_NAME
    signals = {"detail": 1.0, "name_confirmed": bool(is_confirmed)}
    return confidence(signals | _price_signals(draft, subject))


def _price_signals(draft: Draft, subject: Subject) -> dict[str, float]:
    price = subject.price
    if price is None:
        if draft.has("price"):
            return {"price_only_in_markup": 1}
        return {"price_on_request" if is_on_request(draft) else "unpriced": 1}
    stated = {one.amount for one in stated_prices(draft.stated)}
    settled = {draft.record.fields.get(term) for term in SETTLED_TERMS}
    rivals = (one for one in subject.candidates if format_amount(one.price.amount) not in settled)
    lead = subject.candidates[0].score - max((one.score for one in rivals), default=0)
    return {
        "price_in_markup_too": price.amount in stated,
        "price_against_markup": bool(stated) and price.amount not in stated,
        "price_by_the_button": subject.button is not None,
        # From -1 for a tie to 1 for a clear lead.
        "price_unrivalled": min(lead / CLEAR_LEAD, 1) * 2 - 1,
        "price_doubtful": price.role not in ASKING_ROLES,
    }


def explain_price(draft: Draft, subject: Subject) -> None:
    """Keep the sums that lost, each with what counted most against it."""
    winner = next((one for one in subject.candidates if one.price is subject.price), None)
    for loser in subject.candidates[:MAX_RIVALS]:
        if loser is not winner:
            reason = _why_it_lost(loser, winner.signals if winner else {})
            draft.reject("price", loser.price.text, loser.price.element, reason)
    for stated in stated_prices(draft.stated):
        if subject.price and stated.amount != subject.price.amount:
            draft.reject("price", stated.value.text, stated.value.element, "the page shows another")


def _why_it_lost(loser: Candidate, winning: dict[str, float]) -> str:
    if loser.price.role is not Role.CURRENT and not loser.price.hidden:
        return f"it is {loser.price.role}"
    own = loser.signals
    gaps = {name: own.get(name, 0) - winning.get(name, 0) for name in own | winning}
    worst = min(gaps, key=gaps.__getitem__, default="")
    if gaps.get(worst, 0) >= 0:
        return "it is the other half of a pair, or the later of two alike"
    whose = "the chosen price" if winning.get(worst, 0) > 0 else "it"
    return f"{whose} is {worst.replace('_', ' ')}"
