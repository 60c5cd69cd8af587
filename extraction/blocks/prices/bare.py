"""Numbers that are sums although they have no currency sign."""

import re
from decimal import Decimal

from extraction.blocks.class_names import is_named, words_in
from extraction.blocks.prices import wording
from extraction.blocks.prices.model import Role
from extraction.blocks.prices.passages import Passage
from extraction.blocks.prices.roles import REACH, is_label
from extraction.html.element import Element
from extraction.values.context import Conventions
from extraction.values.currencies import CASELESS_LENGTH, all_signs
from extraction.values.money import Money, bare_sum
from extraction.values.numbers import NUMBER, SCALES
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

WITH_CENTS = re.compile(r"\d[.,]\d\d\D*$")
MAX_SIGN_LENGTH = 5
# Only on a line of its own: elsewhere `60p` is a frame rate and `2p` a tent.
SMALL_CHANGE = re.compile(r"([1-9][0-9])([p¢])")


def find_bare_sum(
    layout: Layout, passage: Passage, conventions: Conventions
) -> tuple[Money, Role] | None:
    """A lone number is a price by its label or its class name, and perhaps by its cents."""
    text = passage.text
    if coins := _small_change(text, conventions):
        return coins, Role.CURRENT
    number = NUMBER.search(text) if len(text) <= REACH else None
    if not number:
        return None
    before, after = text[: number.start()].rstrip(), text[number.end() :].strip("* ")
    if before and not wording.words("noun").search(fold(before)):
        return None
    is_plain = not after or _is_remark(fold(after))
    if not is_plain and not _may_be_currency(after):
        return None
    role = _role(layout, passage, before)
    if role is Role.UNSIGNED and not is_plain:
        return None
    return (bare_sum(text, number, conventions), role) if role else None


def _small_change(text: str, conventions: Conventions) -> Money | None:
    """`85p` where the pound is at home, and `85¢`."""
    coins = SMALL_CHANGE.fullmatch(text)
    if not coins or (coins[2] == "p" and conventions.local_currency != "GBP"):
        return None
    sign = all_signs()["£" if coins[2] == "p" else "$"]
    currency, basis = sign.meaning(conventions)
    return Money(Decimal(coins[1]).scaleb(-2), currency, 0, len(text), basis, sign.currencies)


def _may_be_currency(word: str) -> bool:
    """After a number that is called a price, a short word may be a currency that is not listed."""
    is_unit = any(wording.words(unit).is_all_of(word.lower()) for unit in ("measure", "piece"))
    return len(word) <= MAX_SIGN_LENGTH and word.replace(".", "").isalpha() and not is_unit


def _is_remark(folded: str) -> bool:
    is_scale = folded in SCALES
    return is_scale or bool(wording.unit_after(folded)) or wording.states_tax(folded) is not None


def _role(layout: Layout, passage: Passage, before: str) -> Role | None:
    run = passage.runs[0]
    above = layout.lines[run.line.index - 1]
    label = fold(before) if before else above.folded if run.line.index else ""
    if len(label) <= REACH and wording.words("noun").search(label) and (before or is_label(above)):
        return Role.CURRENT if wording.role_before(label) else None
    has_cents = WITH_CENTS.search(passage.text) is not None
    if is_named(run.element, wording.words("price_class"), levels=2 if has_cents else 1):
        return Role.CURRENT if has_cents else Role.UNSIGNED
    is_table_figure = run.line.area.element.tag == "td" and not run.style.bold
    return Role.UNSIGNED if has_cents and not is_table_figure else None


def find_drawn_sums(layout: Layout, passage: Passage, conventions: Conventions) -> list[Money]:
    """Numbers whose sign is an icon, which its class name gives away: `<i class="icon-rub">`."""
    found = []
    for run, start in zip(passage.runs, passage.starts, strict=True):
        number = NUMBER.fullmatch(passage.text, start, start + len(run.text))
        if number and (currency := _currency_drawn_by(layout, run.element)):
            found.append(bare_sum(passage.text, number, conventions.counted_in(currency)))
    return found


def _currency_drawn_by(layout: Layout, figure: Element) -> str | None:
    elements = layout.document.elements
    # The element before it, the first inside it, and the one after it.
    places = (figure.index - 1, figure.index + 1, figure.end)
    for icon in (elements[place] for place in places if place < len(elements)):
        is_beside = icon.parent in (figure, figure.parent) and not icon.children
        if is_beside and len(icon.own_text.strip()) <= 1:
            for word in words_in(icon.attrs.get("class", "")):
                sign = all_signs().get(word.upper()) if len(word) >= CASELESS_LENGTH else None
                if sign and not sign.is_doubtful:
                    return sign.currencies[0]
    return None


def with_struck_numbers(
    passage: Passage, signed: list[Money], conventions: Conventions
) -> list[Money]:
    """Beside a sum, a number that is struck out is its former self, with the sign left off."""
    if len(signed) > 1:
        return signed
    for run, start in zip(passage.runs, passage.starts, strict=True):
        end = start + len(run.text)
        is_apart = end <= signed[0].start or start >= signed[0].end
        if run.style.struck and is_apart and (number := NUMBER.fullmatch(passage.text, start, end)):
            former = bare_sum(passage.text, number, conventions.counted_in(signed[0].currency))
            return sorted([*signed, former], key=lambda money: money.start)
    return signed
