"""A way on in words that we lack: after the last entry, the same address counted one step on."""

import re

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.discovery.anchors import Anchor
from extraction.discovery.pagers.cues import is_spent
from extraction.discovery.refinements import names_a_filter, names_a_section
from extraction.html.urls import Address

NUMBER = re.compile(r"\d{1,7}")
# A word and a number, or a number alone, after the listing's own path.
COUNTED_PATH = re.compile(r"(.*?)/(?:([a-z]+)[-_/=]?)?(\d{1,4})")
# A count of the entries, or a link to the top, may stand before the link.
REACH_RUNS = 8
PAGER_REGIONS = (Region.CONTENT, Region.MENU)


def find_step(view: View, anchors: list[Anchor], here: Address) -> str | None:
    """The address of the link that follows the listing and counts on, if only one does."""
    selling = [listing for listing in view.listings if listing.sells] or view.listings
    if not selling:
        return None
    entries = selling[-1].entries
    last = entries[-1].elements[-1]
    reach = view.layout.run_ends[last.index] + REACH_RUNS
    steps: dict[str, set[int]] = {}
    for anchor in anchors:
        index = anchor.element.index
        is_near = index >= last.end and view.layout.run_starts[index] <= reach
        may_page = is_near and anchor.region in PAGER_REGIONS and not is_spent(anchor.element)
        if may_page and (found := _steps(anchor.address, here)):
            steps[anchor.url] = found
    # Several such links are a menu of sections, or a row of numbers.
    if len(steps) != 1:
        return None
    [(url, sizes)] = steps.items()
    return None if sizes.isdisjoint({1, len(entries)}) else url


def _steps(place: Address, here: Address) -> set[int]:
    """By how much its numbers may be said to exceed this page's; none if it differs otherwise."""
    if place.path != here.path:
        return _steps_in_path(place, here)
    now, steps = dict(here.parameters), set[int]()
    for name, value in place.parameters_beyond(here):
        if not NUMBER.fullmatch(value) or names_a_filter(name) or names_a_section(name):
            return set()
        if name not in now:
            # The first page is 0 or 1.
            steps |= {int(value), int(value) - 1}
        elif NUMBER.fullmatch(now[name]):
            steps.add(int(value) - int(now[name]))
    return {step for step in steps if step > 0}


def _steps_in_path(place: Address, here: Address) -> set[int]:
    there, now = (COUNTED_PATH.fullmatch(one.stem) for one in (place, here))
    if there is None or place.parameters != here.parameters:
        return set()
    listing, word, number = there.groups("")
    if listing == here.stem:
        return {int(number) - 1} & {1}
    # `/category/7` is followed by another category, but `/teas/sida/2` by more teas.
    if now is None or now[1] != listing or not listing or names_a_section(word):
        return set()
    return {int(number) - int(now[3])} & {1}
