"""A group: stretches of like look, which may be the entries of a listing."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from extraction.blocks.listings.stretches import (
    LINK,
    PICTURE,
    PRICE,
    TITLE,
    Stretch,
    are_alike,
)
from extraction.html.element import Element

# The share of a group's members that gives it a trait. Sold-out entries often show no price.
MIN_SHARES = {PICTURE: 0.5, LINK: 0.5, TITLE: 0.5, PRICE: 0.3}
# So few blocks may be alike by chance.
FEW = 4
# So many members are enough to judge a group by.
SAMPLE = 24
START = attrgetter("start")


@dataclass(eq=False)
class Group:
    """Stretches of like look, in page order."""

    members: list[Stretch]

    @cached_property
    def traits(self) -> int:
        """The bits of what enough of its members hold."""
        return sum(trait for trait, share in MIN_SHARES.items() if self.share(trait) >= share)

    @cached_property
    def length(self) -> int:
        return sum(map(attrgetter("length"), self.members))

    @cached_property
    def element(self) -> Element:
        first = self.members[0].elements[0]
        return (first.parent or first).common_ancestor(self.members[-1].elements[-1])

    @property
    def usual(self) -> Stretch:
        """The middle member, which stands for all: the first and last are often odd."""
        return self.members[len(self.members) // 2]

    def count(self, trait: int) -> int:
        return sum(count for traits, count in self._tally.items() if traits & trait)

    def share(self, trait: int) -> float:
        return self.count(trait) / len(self.members)

    def holder_of(self, run: int) -> Stretch | None:
        """The member that holds the run at this place in `Layout.runs`."""
        member = self.members[bisect_right(self.members, run, key=START) - 1]
        return member if member.start <= run < member.end else None

    def hosts_of(self, inner: "Group") -> list[Stretch]:
        """The members that hold any of the other group's."""
        starts = inner.members
        first = max(0, bisect_right(self.members, starts[0].start, key=START) - 1)
        last = bisect_right(self.members, starts[-1].start, key=START)
        return [
            one
            for one in self.members[first:last]
            if bisect_left(starts, one.start, key=START) < bisect_left(starts, one.end, key=START)
        ]

    def resembles(self, other: "Group") -> bool:
        pairs = ((self.usual, other.usual), (self.members[0], other.members[0]))
        return any(are_alike(*pair) for pair in pairs)

    @cached_property
    def _tally(self) -> Counter[int]:
        return Counter(map(attrgetter("traits"), self.members))


def group_of(members: Iterable[Stretch]) -> Group:
    return Group(sorted(members, key=START))


def mostly(verdicts: Iterable[object]) -> bool:
    """Whether more than half of them hold."""
    return sum(1 if verdict else -1 for verdict in verdicts) > 0
