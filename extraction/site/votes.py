"""What the pages of a template say of each other: of their slots, and of what repeats.

There is one round and each gain is capped, so that a page may still differ, as on a sale.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from extraction.schemas import Schema
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.ranking import gain
from extraction.sdom.reading import LIST, Draft, Reading, choose
from extraction.site.kinds import TABLES, KindVotes
from extraction.site.templates import HALF_SAY, Card, Template, Templates, majority
from extraction.values.stock import OUT_OF_STOCK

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
    # By their markup.
    are_few_sold_out: bool = False


class Votes:
    def __init__(
        self, templates: Templates, read: Callable[[str], Reading], schema: Schema
    ) -> None:
        self._templates, self._schema = templates, schema
        self._kinds = KindVotes(templates)
        self._slots = {one: self._count(one, read) for one in templates.all if one.size > HALF_SAY}

    def apply(self, url: str, reading: Reading) -> None:
        """Add the site's say to the scores of a page's kinds and values."""
        subject = reading.subject
        if subject is None:
            return
        template = self._templates.of(url) or self._templates.like(subject.shape)
        if self._schema.base == "product":
            self._kinds.apply(url, reading, template)
        slots = self._slots.get(template) if template else None
        card = self._templates.cards.get(url)
        for one in (one for found in subject.candidates.values() for one in found):
            features = self._of_slot(slots, one) if slots else {}
            features["as_on_its_card"] = self._agrees(one, card) or False
            one.score += gain(features, TABLES)

    def _agrees(self, candidate: Candidate, card: Card | None) -> bool | None:
        """None where the card does not say."""
        title = self._schema.title
        if card is None or not (
            candidate.term == "price" or (title and candidate.term == title.name)
        ):
            return None
        said = card.price if candidate.term == "price" else card.name
        # A card may shorten a name.
        is_fuller = candidate.term != "price" and said != candidate.key and said in candidate.key
        return candidate.key == said if said and not is_fuller else None

    def _of_slot(self, slots: Slots, candidate: Candidate) -> Features:
        slot = candidate.term, candidate.slot
        return {
            "its_slot_wins": majority(slots.wins[slot], slots.present[slot]),
            "its_slot_agrees": majority(slots.agrees[slot], slots.compared[slot]),
            "stated_of_few": slots.are_few_sold_out and _states_sold_out(candidate),
            "on_most_pages": (candidate.term, candidate.key) in slots.repeated
            and not candidate.is_users,
        }

    def _count(self, template: Template, read: Callable[[str], Reading]) -> Slots:
        drafts = list(_subjects(template, read))
        slots = Slots(repeated=_repeated([draft for _, draft in drafts]))
        states = (one for _, draft in drafts for one in draft.candidates.get("availability", ()))
        slots.are_few_sold_out = 2 * sum(map(_states_sold_out, states)) < len(drafts)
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


def _states_sold_out(candidate: Candidate) -> bool:
    return candidate.method == "markup" and candidate.value == OUT_OF_STOCK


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
