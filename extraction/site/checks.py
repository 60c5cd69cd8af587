"""What a harvest suspects of its own result, by looking down the columns as a person would."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.doubts import Doubt
from extraction.records import Record
from extraction.schemas import Schema
from extraction.site.subtree import Part, Subtree
from extraction.values.context import Basis

MAX_EXAMPLES = 3
# A check needs so many records to speak of a pattern.
MIN_RECORDS = 4
# So many suspect records, and this share of all, make a shop unfit for use.
MIN_DOUBTED, DOUBTED_SHARE = 3, 0.02
UNSURE = 0.8
# Sums that differ by less than this share are one, rounded.
ROUNDING = Decimal("0.0005")
SHARED_TERMS = {"name": "name", "sku": "code", "image": "picture", "description": "description"}
OFFERED_TERMS = ("price", "sku", "brand", "availability")
# These signs mean one currency nearly always.
PLAIN_CURRENCIES = ("GBP", "EUR", "INR", "RUB", "KRW")
TEACH = "Give one product's right value with `logicaldoc teach ID {term}=VALUE`."


@dataclass(eq=False)
class Check:
    """It fires when it touches `share` of a fair sample. Then it counts all that it touches."""

    kind: str
    # With `{count}` for the number of records.
    message: str
    advice: str
    touches: Callable[[Subtree, Record], bool]
    share: float
    # The term whose value it doubts; None for the whole record.
    term: str | None = None
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def fires(self, sample: Sequence[tuple[Subtree, Record]]) -> bool:
        touched = sum(self.touches(*one) for one in sample)
        return touched >= max(self.share * len(sample), MIN_DOUBTED)

    def note(self, url: str) -> None:
        self.count += 1
        self.examples = sorted({*self.examples, url})[:MAX_EXAMPLES]

    def doubt(self) -> Doubt:
        message = self.message.format(count=self.count)
        return Doubt(
            kind=self.kind,
            message=message,
            count=self.count,
            examples=self.examples,
            advice=self.advice,
        )


def checks_of(schema: Schema, sample: Sequence[tuple[Subtree, Record]]) -> list[Check]:
    """Those that fire."""
    checks = [*_of_products(), *_of_shared_values(sample)] if schema.base == "product" else []
    return [check for check in checks if check.fires(sample)]


def _of_products() -> Iterator[Check]:
    teach = TEACH.format(term="price")
    message = "{count} products have one price on their page and another on their listing."
    yield Check("listing_disagrees", message, teach, _differs_from_its_entry, 0.4, "price")
    message = "{count} products show one price and state another in their markup."
    yield Check("markup_disagrees", message, teach, _differs_from_its_markup, 0.5, "price")
    message = (
        "The currency of {count} prices is a guess: the site shows only a bare sign or number."
    )
    advice = "Name it with `-a currency=CODE`, or `logicaldoc reextract --currency CODE`."
    yield Check("currency_guessed", message, advice, _is_currency_guessed, 0.5, "currency")
    message = "{count} records may be wrong in their name or their price, or be no products."
    advice = f"{teach} `logicaldoc teach ID --not-a-record` removes a thing and its like."
    yield Check(
        "unsure", message, advice, lambda _, record: record.confidence < UNSURE, DOUBTED_SHARE
    )
    message = "{count} listed products lead to a page that does not read as a product's."
    yield Check("pages_not_read", message, teach, _has_unread_page, 0.2)
    for term in OFFERED_TERMS:
        message = f"{{count}} products have no {term}, though a label or their markup offers one."
        yield Check("term_not_read", message, TEACH.format(term=term), _is_offered(term), 0.8, term)


def _differs_from_its_entry(subtree: Subtree, record: Record) -> bool:
    """A listing may show the price of any variant, or the price before tax."""
    listed = [draft.best("price") for part, draft in subtree.parts[1:] if part is Part.OFFER]
    if subtree.parts[0][0] is not Part.PAGE or not any(listed) or _is_users(record, "price"):
        return False
    holders = (record.fields, *record.fields.get("variants", ()))
    own = [Decimal(one[term]) for one in holders for term in ("price", "net_price") if term in one]
    shown = (Decimal(price.value) for price in listed if price)
    return all(abs(one - other) > ROUNDING * one for other in shown for one in own)


def _differs_from_its_markup(subtree: Subtree, record: Record) -> bool:
    """A price that its listing bears out needs no markup to."""
    price = subtree.face.best("price")
    if not (price and price.features.get("against_markup")) or _is_users(record, "price"):
        return False
    listed = (draft.best("price") for part, draft in subtree.parts if part is Part.OFFER)
    return all(one is None or one.key != price.key for one in listed)


def _is_users(record: Record, term: str) -> bool:
    return term in record.evidence and record.evidence[term].is_users


def _is_currency_guessed(subtree: Subtree, record: Record) -> bool:
    price = subtree.face.best("price")
    if "price" not in record.fields or "currency" not in record.fields:
        return "price" in record.fields
    is_bare = bool(price and price.sign and price.sign.sureness <= Basis.SHARED_SIGN.sureness)
    return is_bare and record.fields["currency"] not in PLAIN_CURRENCIES


def _has_unread_page(subtree: Subtree, record: Record) -> bool:
    return subtree.parts[0][0] is not Part.PAGE and "url" in record.fields and not record.unread


def _is_offered(term: str) -> Callable[[Subtree, Record], bool]:
    def touches(subtree: Subtree, record: Record) -> bool:
        if term in record.fields or term in subtree.face.denied:
            return False
        offered = subtree.face.candidates.get(term, ())
        return any(one.method in ("query", "markup") and one.score > -2 for one in offered)

    return touches


def _of_shared_values(sample: Sequence[tuple[Subtree, Record]]) -> Iterator[Check]:
    paged = [record for subtree, record in sample if subtree.parts[0][0] is Part.PAGE]
    for term, noun in SHARED_TERMS.items():
        values = Counter(record.fields[term] for record in paged if term in record.fields)
        # A picture or a description may be a range's, and is the template's only if most have it.
        is_mark = term in ("name", "sku")
        least = 2 if is_mark else max(len(paged) / 3, MIN_RECORDS)
        shared = {value for value, count in values.items() if count >= least}
        message = f"{{count}} products share their {noun} with others, as duplicates would."
        yield Check(
            "shared_values", message, TEACH.format(term=term), _has(term, shared), 0.3, term
        )


def _has(term: str, values: set[str]) -> Callable[[Subtree, Record], bool]:
    return lambda _, record: record.fields.get(term) in values and not _is_users(record, term)


def lost_correction(schema: Schema, term: str) -> Check:
    """For a lesson or an override that finds nothing. It touches the records without its value."""
    if any(lesson.term == term for lesson in schema.lessons):
        kind, advice = (
            "lesson",
            f"{TEACH.format(term=term)} `logicaldoc teach --forget` drops the lesson.",
        )
    else:
        kind, advice = "override", "Mend its selector in the schema, or take it out."
    message = f"The {kind} for {term} finds nothing in {{count}} records, as after a redesign."
    return Check(kind, message, advice, lambda _, record: not _is_users(record, term), 0, term)
