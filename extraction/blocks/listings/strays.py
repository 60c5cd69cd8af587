"""What stands among a listing's products and is none: adverts, tiles, lines of a price box."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.blocks.listings.price_tags import is_price_label
from extraction.blocks.listings.selling import MAX_RUNS_READ, counts_products, speaks_of_buying
from extraction.blocks.listings.stretches import Survey
from extraction.blocks.model import Entry
from extraction.vocabulary import phrases

ENDS_IN_A_COUNT = re.compile(r"\(\d{1,3}\)$")
# When this share of the rows only label a sum, they are the lines of one price box.
MAX_NAMELESS = 0.3
MAX_MARK_LENGTH = 30


class Place(NamedTuple):
    """Where an entry leads."""

    host: str
    folder: str


def without_strays(survey: Survey, entries: Sequence[Entry]) -> list[Entry]:
    """The entries that are products; none at all when they are the lines of one price box."""
    priced = {
        one for one in entries if survey.count_prices(one.runs[0].index, one.runs[-1].index + 1)
    }
    places = {_place(entry) for entry in priced if not _is_marked_as_paid(entry)}

    def is_stray(entry: Entry) -> bool:
        return _is_advert(entry, places) if entry in priced else _is_no_product(entry, places)

    kept = [entry for entry in entries if entry.name and not is_stray(entry)]
    nameless = sum(not entry.name or is_price_label(entry.name) for entry in entries)
    is_price_box = nameless >= MAX_NAMELESS * len(entries) and not all(one.link for one in kept)
    return [] if is_price_box else kept


def _place(entry: Entry) -> Place:
    steps = (entry.link or "").partition("?")[0].partition("//")[2].rstrip("/").split("/")
    return Place(steps[0], steps[1] if steps[2:] else "")


def _is_marked_as_paid(entry: Entry) -> bool:
    advert, sponsored = phrases("regions", "advert"), phrases("listings", "sponsored")
    shown = (run.text for run in entry.runs[:MAX_RUNS_READ] if not run.style.hidden)
    said = (text.lower() for text in shown if len(text) <= MAX_MARK_LENGTH)
    return any(advert.is_all_of(text) or sponsored.starts(text) for text in said)


def _is_advert(entry: Entry, places: set[Place]) -> bool:
    """A sponsored product that stays on the others' site is still one of the shop's products."""
    if not places or not _is_marked_as_paid(entry):
        return False
    names = _site_names(_place(entry).host)
    return all(names.isdisjoint(_site_names(place.host)) for place in places)


def _site_names(host: str) -> set[str]:
    """The host, and those of its parts that are more than a "www" or a "com"."""
    return {host, *(part for part in host.split(".")[:-1] if len(part) > len("www"))}


def _is_no_product(entry: Entry, places: set[Place]) -> bool:
    """Among priced products, one with no price that counts things or leads elsewhere is none."""
    runs = entry.runs[:MAX_RUNS_READ]
    if speaks_of_buying(runs):
        return False
    if (
        _is_marked_as_paid(entry)
        or counts_products(runs)
        or ENDS_IN_A_COUNT.search(entry.name or "")
    ):
        return True
    return len(places) == 1 and _place(entry) not in places
