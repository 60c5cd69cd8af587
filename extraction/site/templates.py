"""Which pages one template made, and which of them cards lead to. It is one pass over the site."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Placement, Signal
from extraction.schemas import Schema
from extraction.sdom.reading import DETAIL, LIST, Draft, Reading
from extraction.sdom.slots import DIGITS, SAME_TEMPLATE, Shape, resemblance
from extraction.summary import PageSummary
from extraction.vocabulary import fold, phrases

Load = Callable[[str], PageSummary]

# A site with more has no templates to speak of, and each further page stands alone.
MAX_TEMPLATES = 100
# Votes are counted on so many pages of a template, however large the catalogue.
SAMPLE = 200
# So many voters have half a say.
HALF_SAY = 3
# A catalogue that shows no prices may still give a few.
PRICED_SHARE = 0.1


@dataclass(eq=False)
class Template:
    shape: Shape
    size: int = 0
    sample: list[str] = field(default_factory=list)
    # What its pages are, each read alone.
    kinds: Counter[str | None] = field(default_factory=Counter)
    titles: Counter[str] = field(default_factory=Counter)
    # How many of its pages a card of goods leads to, and how many an entry of any list.
    carded: int = 0
    entered: int = 0

    @property
    def name(self) -> str:
        """By where its title stands, which does not change with the goods."""
        return template_name(max(self.titles, key=self.titles.__getitem__, default=""))


class Card(NamedTuple):
    """What a listing says of a page, as keys."""

    name: str
    price: str


@dataclass(frozen=True, slots=True)
class Siblings:
    """What the pages with a page's template and parent offer, that page among them."""

    all: Counter[str | None] = field(default_factory=Counter)
    # Those whose addresses differ from its own in numbers alone.
    numbered: Counter[str | None] = field(default_factory=Counter)


def majority(ayes: int, voters: int) -> float:
    """From -1 to 1, and near 0 while the voters are few."""
    return (2 * ayes - voters) / (voters + HALF_SAY)


def template_name(slot: str) -> str:
    return f"{crc32(slot.encode()):08x}"


def in_fair_order(urls: Iterable[str]) -> list[str]:
    """An order that the addresses alone decide, and whose beginning is a fair sample."""
    return sorted(
        urls, key=lambda url: (crc32(url.partition("//")[2].partition("/")[2].encode()), url)
    )


def reading_of(summary: PageSummary, schema: Schema) -> Reading:
    return summary.readings.get(schema.name) or Reading()


def _offer_of(url: str, reading: Reading) -> str | None:
    """Its kind, but that a table of one row is one thing's price."""
    is_lone_row = reading.listed and [one.url for one in reading.entries] == [url]
    return DETAIL if is_lone_row else reading.kind


class Templates:
    def __init__(
        self, placements: Mapping[str, Placement], load: Load, resolve: Resolve, schema: Schema
    ) -> None:
        self.all: list[Template] = []
        self.cards: dict[str, Card] = {}
        # How many listed goods have no page of their own, and how many of those have a picture.
        self.plain_rows = self.pictured_rows = 0
        # How many goods have a price, and how many have none.
        self._priced: Counter[bool] = Counter()
        # For each page, how many things have it in their breadcrumbs.
        self.headed: Counter[str | None] = Counter()
        self._by_page: dict[str, Template] = {}
        self._offers: Counter[tuple[int, str | None]] = Counter()
        self._placements, self._schema, self._resolve = placements, schema, resolve
        entered: set[str | None] = set()
        for url in in_fair_order(placements):
            summary = load(url)
            self._add(url, reading := reading_of(summary, schema))
            if _offer_of(url, reading) == DETAIL:
                crumbs = summary.navigation.breadcrumb
                self.headed.update({resolve(crumb.url) for crumb in crumbs if crumb.url})
            links = summary.navigation.links
            entered.update(resolve(link.url) for link in links if link.reason is Signal.ENTRY)
        for url, template in self._by_page.items():
            template.carded += url in self.cards
            template.entered += url in entered
        self._carded_parents = {placements[url].parent for url in self.cards if url in placements}

    @property
    def has_prices(self) -> bool:
        return self._priced[True] > PRICED_SHARE * self._priced[False]

    def of(self, url: str) -> Template | None:
        return self._by_page.get(url)

    def has_carded_siblings(self, url: str) -> bool:
        """A page that has no place may have any."""
        place = self._placements.get(url)
        return place is None or place.parent in self._carded_parents

    def is_article(self, url: str, subject: Draft | None) -> bool:
        """Its way or its breadcrumb leads through "News" or the like, and it cannot be bought."""
        if subject is None or any(map(subject.best, ("availability", "sku"))):
            return False
        place, crumb = self._placements.get(url), subject.best("category")
        above = [*(place.path[:-1] if place else ()), *([crumb.words] if crumb else ())]
        return any(phrases("listings", "editorial").is_all_of(fold(title)) for title in above)

    def beside(self, url: str) -> Siblings:
        kinds = (DETAIL, LIST, None)
        groups = self._groups_of(url)
        return Siblings(
            *(Counter({kind: self._offers[one, kind] for kind in kinds}) for one in groups)
        )

    def _groups_of(self, url: str) -> list[int]:
        if (template := self.of(url)) is None:
            return []
        family = template, self._placements[url].parent
        local = unquote(url.partition("//")[2].partition("/")[2])
        series = [hash((family, DIGITS.sub("#", local)))] if DIGITS.search(local) else []
        return [hash(family), *series]

    def like(self, shape: Shape) -> Template | None:
        fits = ((resemblance(shape, one.shape), -place) for place, one in enumerate(self.all))
        fit, place = max(fits, default=(0, 0))
        return self.all[-place] if fit >= SAME_TEMPLATE else None

    def _add(self, url: str, reading: Reading) -> None:
        self._note_cards(url, reading)
        if (subject := reading.subject) is None:
            return
        if (template := self.like(subject.shape)) is None:
            if len(self.all) == MAX_TEMPLATES:
                return
            self.all.append(template := Template(subject.shape))
        self._by_page[url] = template
        template.size += 1
        template.kinds[reading.kind] += 1
        for group in self._groups_of(url):
            self._offers[group, _offer_of(url, reading)] += 1
        if len(template.sample) < SAMPLE:
            template.sample.append(url)
            template.titles.update(
                one.slot for one in subject.candidates.get(subject.title or "", [])[:1]
            )

    def _note_cards(self, url: str, reading: Reading) -> None:
        title = self._schema.title.name if self._schema.title else ""
        found: dict[str, Card] = {}
        shared = set()
        for draft in reading.drafts:
            name, price = (draft.best(term) for term in (title, "price"))
            self._priced[price is not None] += 1
            if reading.kind == DETAIL:
                continue
            if draft.url == url:
                self.plain_rows += 1
                self.pictured_rows += draft.best("image") is not None
            elif draft.url and name and (page := self._resolve(draft.url)):
                card = Card(name.key, sys.intern(price.key) if price else "")
                first = found.setdefault(page, card).name
                if first not in card.name and card.name not in first:
                    shared.add(page)
        # Cards of different things lead to their maker's page, or to a gallery.
        for page in found.keys() - shared:
            self.cards.setdefault(page, found[page])
