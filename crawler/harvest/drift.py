"""Tells a harvest that is too unlike the published records to be trusted."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Context, Decimal

from crawler.store.models import Json
from extraction.doubts import Doubt
from extraction.identity import Shape, amount

# Fewer records than this make no trend, though a fall to none is always drift.
FEWEST_RECORDS = 4
# A field that fewer records have comes and goes with the goods.
COMMON_SHARE = 0.5
# These leave all records at once when a sale ends.
PASSING_TERMS = frozenset({"regular_price", "price_change"})
# And these leave a few like products at once when they sell out or are restocked.
LOCALLY_PASSING_TERMS = PASSING_TERMS | {"stock_quantity", "price_max", "price_tiers", "variants"}
# A price jumps when it is multiplied or divided by this much.
PRICE_JUMP = Decimal("1.5")
MOST = 0.5
GROUPS_NAMED = 3
# Ratios are compared by two digits, since prices are rounded.
RATIOS = Context(prec=2)
HUNDREDFOLD = frozenset(map(Decimal, ("0.001", "0.01", "100", "1000")))


@dataclass(slots=True)
class Tally:
    """Of the records that a group has both before and after."""

    example: str | None = None
    records: int = 0
    priced: int = 0
    jumped: int = 0
    had: Counter[str] = field(default_factory=Counter)
    have: Counter[str] = field(default_factory=Counter)


class Drift:
    """Compares one schema's records in a job's territory, before and after publishing.

    A fault often strikes one template or one category, so each is judged as the site is.
    """

    def __init__(self, shape: Shape, *, may_empty: bool = False) -> None:
        """`may_empty`: a list of pages often names just one of a host's."""
        self._shape = shape
        self._may_empty = may_empty
        self._price = next(iter(shape.prices), "")
        self._before = self._after = self._corrected = self._strangers = 0
        self._site = Tally()
        # By the ratio of a new price to the old: how many moved so, and a few of their pages.
        self._ratios: Counter[Decimal] = Counter()
        self._moved: defaultdict[Decimal, list[str]] = defaultdict(list)
        self._categories: defaultdict[str, Tally] = defaultdict(Tally)
        self._templates: defaultdict[str, Tally] = defaultdict(Tally)

    def note_new(self) -> None:
        self._after += 1

    def note_kept(self) -> None:
        self._before += 1
        self._after += 1

    def note_gone(self, *, corrected: bool) -> None:
        """A record that the user's own correction removes is no sign of a fault."""
        self._corrected += corrected
        self._before += not corrected
        self._strangers += not corrected

    def note_found(self, before: Json, record: Json) -> None:
        """`before` is its fields as they were, but for what is only read differently now."""
        self.note_kept()
        after, title = record["fields"], self._shape.title or ""
        self._strangers += after.get(title) != before.get(title)
        categories = {*before.get("categories", ()), before.get("category")} - {None}
        tallies = [self._site, *(self._categories[str(name)] for name in categories)]
        if record["template"]:
            tallies.append(self._templates[record["template"]])
        jumped = self._jumped(before, after)
        self._note_ratio(before, record)
        for tally in tallies:
            tally.example = tally.example or record["url"]
            tally.records += 1
            tally.had.update(before.keys())
            tally.have.update(after.keys())
            tally.priced += jumped is not None
            tally.jumped += bool(jumped)

    def signs(self, tolerance: float, moved_from: str | None) -> list[str]:
        """A phrase for each thing that drifted. `moved_from` is a server the site has left."""
        if tolerance >= 1 or not (self._before or self._corrected):
            return []
        if moved_from and self._strangers > MOST * self._before:
            return [
                f"{self._strangers} of the {self._before} records from {moved_from} are not at "
                "this address (another shop needs its own -a site=NAME)"
            ]
        signs = self._fewer_records(tolerance) + self._changed(self._site, tolerance, PASSING_TERMS)
        if signs:
            return signs
        groups = [(f"in the category {name}", one) for name, one in self._categories.items()]
        groups += [(f"on pages like {one.example}", one) for one in self._templates.values()]
        for where, tally in groups:
            changed = self._changed(tally, tolerance, LOCALLY_PASSING_TERMS)
            signs += [f"{where}, {sign}" for sign in changed]
        return signs[:GROUPS_NAMED]

    def doubts(self) -> list[Doubt]:
        """Moves that look like a misreading, though they are too few or too small to be drift."""
        advice = "If a price is wrong, give the right one with `logicaldoc teach ID price=VALUE`."
        found = []
        for ratio, count in self._ratios.items():
            if ratio in HUNDREDFOLD:
                message = f"{count} prices moved by a factor of {ratio:f}, as a misread mark would."
            elif count >= max(FEWEST_RECORDS, MOST * self._site.priced):
                message = (
                    f"{count} prices moved by one ratio, {ratio:f}, with no former price shown."
                )
            else:
                continue
            examples = self._moved[ratio]
            found.append(
                Doubt(
                    kind="price_moves",
                    message=message,
                    count=count,
                    examples=examples,
                    advice=advice,
                )
            )
        return found

    def _note_ratio(self, before: Json, record: Json) -> None:
        after = record["fields"]
        was, now = amount(before.get(self._price)), amount(after.get(self._price))
        if not was or not now or was == now:
            return
        is_sale = was == amount(after.get("regular_price")) or now == amount(
            before.get("regular_price")
        )
        if not is_sale:
            ratio = RATIOS.create_decimal(now / was).normalize()
            self._ratios[ratio] += 1
            self._moved[ratio] = sorted({*self._moved[ratio], record["url"] or ""})[:GROUPS_NAMED]

    def _fewer_records(self, tolerance: float) -> list[str]:
        fall = self._before - self._after
        has_emptied = not (self._after or self._may_empty)
        if has_emptied or (fall > tolerance * self._before and fall >= FEWEST_RECORDS):
            before = self._before + self._corrected
            return [f"the {self._shape.name} records fell from {before} to {self._after}"]
        return []

    def _changed(self, tally: Tally, tolerance: float, passing: frozenset[str]) -> list[str]:
        signs = []
        for term in self._shape.terms:
            had, have = tally.had[term], tally.have[term]
            is_common = had >= COMMON_SHARE * tally.records and term not in passing
            if is_common and have < had * (1 - tolerance) and had - have >= FEWEST_RECORDS:
                was, now = had / tally.records, have / tally.records
                signs.append(f"the share of records with {term} fell from {was:.0%} to {now:.0%}")
        if tally.jumped >= FEWEST_RECORDS and tally.jumped > MOST * tally.priced:
            signs.append(f"{tally.jumped} of {tally.priced} prices jumped at once")
        return signs

    def _jumped(self, before: Json, after: Json) -> bool | None:
        """None unless it has a price on both nights. A sale that shows the old one is no jump."""
        was, now = amount(before.get(self._price)), amount(after.get(self._price))
        if not was or now is None:
            return None
        if not now or before.get("currency") != after.get("currency"):
            return True
        formerly, regular = amount(before.get("regular_price")), amount(after.get("regular_price"))
        is_sale = regular is not None and regular > now and _is_near(was, regular)
        return not (is_sale or _is_near(was, now) or _is_near(formerly or was, regular or now))


def _is_near(was: Decimal, now: Decimal) -> bool:
    return 1 / PRICE_JUMP < now / was < PRICE_JUMP
