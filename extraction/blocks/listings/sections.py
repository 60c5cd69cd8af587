"""Parting like cards by where they stand: a shelf's may look just like the listing's own."""

from bisect import bisect_left
from dataclasses import dataclass

from extraction.blocks.listings.groups import Group
from extraction.blocks.listings.standing import REGION_WEIGHTS
from extraction.blocks.listings.stretches import Stretch, look_of
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element

# A shelf above, the listing and a shelf below. What cuts a group more often is part of its cards.
MAX_SECTIONS = 3


def by_region(group: Group, regions: Regions) -> list[Group]:
    """The group cut into a part for each region in which listings are looked for."""
    parts: dict[Region, list[Stretch]] = {}
    shelves = {look_of(_shelf(one)) for one in group.members if regions.is_content(one.elements[0])}
    for member in group.members:
        region, shelf = regions.of(member.elements[0]), _shelf(member)
        # A shop sets the products that it promotes on a shelf just like the listing's own.
        if regions.of(shelf) is Region.ADVERT and look_of(shelf) in shelves and look_of(shelf)[1]:
            region = Region.CONTENT
        parts.setdefault(region, []).append(member)
    return [Group(members) for region, members in parts.items() if region in REGION_WEIGHTS]


def _shelf(member: Stretch) -> Element:
    return member.elements[0].parent or member.elements[0]


@dataclass(frozen=True, slots=True)
class Sections:
    """A listing does not run on across the page's title, a pager or a toolbar."""

    # Places in `Layout.runs`, in order.
    borders: list[int]

    def of(self, member: Stretch) -> int:
        return bisect_left(self.borders, member.start)

    def split(self, group: Group) -> list[Group]:
        """Siblings stay together: an endless listing keeps the pagers of the pages it loaded."""
        parts: dict[int, list[Stretch]] = {}
        for member in group.members:
            parts.setdefault(self.of(member), []).append(member)
        if not 1 < len(parts) <= MAX_SECTIONS or len(set(map(_shelf, group.members))) == 1:
            return [group]
        return list(map(Group, parts.values()))
