"""What the pages of a template say of each other: of their kind, their slots, and what repeats.

There is one round and each gain is capped, so that a page may still differ, as on a sale.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from extraction.schemas import Schema
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.ranking import gain
from extraction.sdom.reading import DETAIL, LIST, Draft, Reading, choose
from extraction.site.templates import Card, Template, Templates

TABLES = ("site",)
# So many voters have half a say.
HALF_SAY = 3
# With so many pages that cards lead to, a site has shown what its product pages are like.
MIN_CARDED = 5
# A page that so many products have in their breadcrumbs is their category.
MIN_HEADED = 2
# A table of delivery costs has no more rows than this, and a price list has many.
FEW_ROWS = 5
# What a catalogue says of its goods, and a site does not say of its staff or its news.
GOODS_TERMS = ("sku", "gtin", "mpn", "brand", "material", "spec", "color", "size", "variants")
# No two things have these in common. Currency, stock and brand may be the same everywhere.
OWN_TERMS = ("description", "sku", "gtin", "mpn", "image", "images")
# A value is the template's when this share of its differently named things have it, and so many.
REPEATED_SHARE, MIN_REPEATS = 0.4, 5


@dataclass
class Slots:
    """By term and slot: on how many pages it wins, loses, and agrees with the card."""

    wins: Counter[tuple[str, str]] = field(default_factory=Counter)
    present: Counter[tuple[str, str]] = field(default_factory=Counter)
    agrees: Counter[tuple[str, str]] = field(default_factory=Counter)
    compared: Counter[tuple[str, str]] = field(default_factory=Counter)
    # By term and value.
    repeated: set[tuple[str, str]] = field(default_factory=set)


def majority(ayes: int, voters: int) -> float:
    """From -1 to 1, and near 0 while the voters are few."""
    return (2 * ayes - voters) / (voters + HALF_SAY)


class Votes:
    def __init__(
        self, templates: Templates, read: Callable[[str], Reading], schema: Schema
    ) -> None:
        self._templates, self._schema = templates, schema
        self._carded = sum(one.carded for one in templates.all if _makes_products(one))
        self._slots = {one: self._count(one, read) for one in templates.all if one.size > HALF_SAY}

    def apply(self, url: str, reading: Reading) -> None:
        """Add the site's say to the scores of a page's kinds and values."""
        subject = reading.subject
        if subject is None:
            return
        template = self._templates.of(url) or self._templates.like(subject.shape)
        if self._schema.base == "product":
            self._vote_on_kind(url, reading, template)
        slots = self._slots.get(template) if template else None
        card = self._templates.cards.get(url)
        for one in (one for found in subject.candidates.values() for one in found):
            features = self._of_slot(slots, one) if slots else {}
            features["as_on_its_card"] = self._agrees(one, card) or False
            one.score += gain(features, TABLES)

    def _vote_on_kind(self, url: str, reading: Reading, template: Template | None) -> None:
        templates, alone = self._templates, reading.kind_alone()
        others = template.kinds - Counter([alone]) if template else Counter()
        numbered = _numbered_like_products(templates.beside(url).numbered)
        if len(reading.entries) > 1 and alone == LIST:
            numbered = 0
        for kind in reading.kinds:
            # That its like show no goods does not speak against those that it lists.
            voters = others.total() - others[None] * (kind.value == LIST)
            features: Features = {"like_its_template": majority(others[kind.value], voters)}
            features["numbered_like_products"] = numbered if kind.value == DETAIL else -numbered
            if kind.value == DETAIL:
                features |= self._of_a_detail_page(url, reading, template)
            elif kind.value == LIST and self._carded >= max(MIN_CARDED, templates.plain_rows):
                are_bare = all(one.url == url and not one.best("sku") for one in reading.entries)
                features["rows_among_pages"] = are_bare * min(
                    FEW_ROWS / max(len(reading.entries), 1), 1
                )
            kind.score += gain(features, TABLES)

    def _of_a_detail_page(self, url: str, reading: Reading, template: Template | None) -> Features:
        assert reading.subject is not None
        card = self._templates.cards.get(url)
        titles = reading.subject.candidates.get(reading.subject.title or "", ())
        features: Features = {
            "its_card_leads_here": any(self._agrees(one, card) for one in titles),
            "unlike_the_products": self._carded >= MIN_CARDED
            and card is None
            and not (template and _makes_products(template)),
            "heads_products": self._templates.headed[url] >= MIN_HEADED
            and reading.subject.best("variants") is None,
        }
        is_specified = any(map(reading.subject.best, GOODS_TERMS))
        siblings = self._templates.beside(url).all
        if self._templates.has_prices and siblings[None] == siblings.total() >= HALF_SAY:
            # One template may make a site's products, its news and its references.
            features["among_pages_that_offer_nothing"] = not (is_specified or (card and card.price))
        if (
            template
            and template.kinds[None] > template.kinds[LIST]
            and reading.kind_alone() != LIST
        ):
            # Pages that show no price read as no product alone, so their own say is not asked.
            carded = max(majority(template.carded, template.size), 0)
            entered = max(majority(template.entered, template.size), 0)
            features["cards_lead_to_its_like"] = carded
            features["listed_like_goods"] = entered * (
                is_specified and not self._templates.has_prices
            )
            if carded or features["listed_like_goods"]:
                features["like_its_template"] = features["unlike_the_products"] = 0
        return features

    def _agrees(self, candidate: Candidate, card: Card | None) -> bool | None:
        """None where the card does not say."""
        title = self._schema.title
        if card is None or not (
            candidate.term == "price" or (title and candidate.term == title.name)
        ):
            return None
        said = card.price if candidate.term == "price" else card.name
        return candidate.key == said if said else None

    def _of_slot(self, slots: Slots, candidate: Candidate) -> Features:
        slot = candidate.term, candidate.slot
        return {
            "its_slot_wins": majority(slots.wins[slot], slots.present[slot]),
            "its_slot_agrees": majority(slots.agrees[slot], slots.compared[slot]),
            "on_most_pages": (candidate.term, candidate.key) in slots.repeated
            and not candidate.is_users,
        }

    def _count(self, template: Template, read: Callable[[str], Reading]) -> Slots:
        drafts = list(_subjects(template, read))
        slots = Slots(repeated=_repeated([draft for _, draft in drafts]))
        for url, draft in drafts:
            own = {
                term: [one for one in found if (term, one.key) not in slots.repeated]
                for term, found in draft.candidates.items()
            }
            card = self._templates.cards.get(url)
            for term, ranking in choose(own).items():
                for value in ranking.values:
                    slot, agrees = (term, value.best.slot), self._agrees(value.best, card)
                    slots.present[slot] += 1
                    slots.wins[slot] += value.best is ranking.winner
                    slots.compared[slot] += agrees is not None
                    slots.agrees[slot] += bool(agrees)
        return slots


def _numbered_like_products(offers: Counter[str | None]) -> float:
    """Where most of `/goods/1`, `/goods/2` and so on offer a thing, the rest only lack a price."""
    if 2 * offers[DETAIL] <= offers.total() or offers[DETAIL] < HALF_SAY:
        return 0
    return majority(offers[DETAIL], offers[DETAIL] + offers[LIST])


def _makes_products(template: Template) -> bool:
    return 2 * template.kinds[DETAIL] > template.size and template.carded > 0


def _subjects(template: Template, read: Callable[[str], Reading]) -> Iterator[tuple[str, Draft]]:
    for url in template.sample if 2 * template.kinds[LIST] < template.size else ():
        if (reading := read(url)).subject and not reading.listed:
            yield url, reading.subject


def _repeated(drafts: list[Draft]) -> set[tuple[str, str]]:
    """A description or a code that every product has is nobody's."""
    bearers: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    names = set()
    for draft in drafts:
        if title := draft.best(draft.title or ""):
            names.add(title.key)
            for term in OWN_TERMS:
                for one in draft.candidates.get(term, ()):
                    bearers[term, one.key].add(title.key)
    least = max(MIN_REPEATS, REPEATED_SHARE * len(names))
    return {value for value, things in bearers.items() if len(things) >= least}
