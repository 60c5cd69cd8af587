"""Deciding at which level a page repeats: its rows, its cards, or the parts of each card."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from extraction.blocks.listings.repeats import MAX_KINDS, alike_children, runs_of_siblings
from extraction.blocks.listings.stretches import (
    CARD,
    LINK,
    PICTURE,
    PRICE,
    SHAPE_BITS,
    TITLE,
    Stretch,
    Survey,
    are_alike,
    is_of_a_size,
    leads_on,
)
from extraction.html.element import Element

# The share of a group's members that gives it a trait. Sold-out entries often show no price.
MIN_SHARES = {PICTURE: 0.5, LINK: 0.5, TITLE: 0.5, PRICE: 0.3}
# Members that hold this much of a block's text are what the block is made of.
MIN_COVERAGE = 0.7
# The share of the members that must differ in their text, or in their link.
MIN_VARIETY = 0.6
# So few blocks may be alike by chance.
FEW = 4
SAMPLE = 24


@dataclass(eq=False)
class Group:
    """Stretches of like look, in page order."""

    members: list[Stretch]

    @cached_property
    def traits(self) -> int:
        return sum(trait for trait, share in MIN_SHARES.items() if self.share(trait) >= share)

    @cached_property
    def words(self) -> int:
        return sum(member.words for member in self.members)

    @cached_property
    def element(self) -> Element:
        first = self.members[0].elements[0]
        return (first.parent or first).common_ancestor(self.members[-1].elements[-1])

    @property
    def usual(self) -> Stretch:
        return self.members[len(self.members) // 2]

    def share(self, trait: int) -> float:
        return sum(member.traits & trait > 0 for member in self.members) / len(self.members)

    def holder_of(self, run: int) -> Stretch | None:
        member = self.members[bisect_right(self.members, run, key=_start) - 1]
        return member if member.start <= run < member.end else None

    def resembles(self, other: "Group") -> bool:
        pairs = ((self.usual, other.usual), (self.members[0], other.members[0]))
        return any(are_alike(*pair) for pair in pairs)


def find_groups(survey: Survey, is_searched: Callable[[Element], bool]) -> list[Group]:
    """Every group of entries on the page, in order. None lies inside another's member."""
    layout = survey.layout
    starts, ends, styles = layout.run_starts, layout.run_ends, layout.styles
    # Children come before their parents, so the groups inside an element are the last ones found.
    found: list[Group] = []
    for parent in reversed(layout.document.subtree(layout.document.body)):
        index = parent.index
        if not parent.children or ends[index] - starts[index] < 2 or styles[index].hidden:
            continue
        if not is_searched(parent):
            continue
        shown = [
            child
            for child in parent.children
            if starts[child.index] < ends[child.index]
            and not styles[child.index].hidden
            and is_searched(child)
        ]
        for members in alike_children(survey, shown):
            _contend(survey, Group(members), parent, found)
        if _may_hold_runs(parent) and (members := runs_of_siblings(survey, parent)):
            _contend(survey, Group(members), parent, found)
    return sorted(found, key=lambda group: group.members[0].start)


def _may_hold_runs(parent: Element) -> bool:
    if parent.tag in ("tr", "ul", "ol", "select", "a"):
        return False
    return len(parent.children) > 3 or any(child.tag in ("hr", "br") for child in parent.children)


def _contend(survey: Survey, outer: Group, parent: Element, found: list[Group]) -> None:
    """Keep either the group, or the groups inside its members."""
    if not _could_be_entries(survey, outer):
        return
    inside: list[Group] = []
    apart: list[Group] = []
    while found and found[-1].element in parent:
        group = found.pop()
        (inside if outer.holder_of(group.usual.start) else apart).append(group)
    found += apart
    families = _merged(inside)
    winners = [family for family in families if _outranks(survey, family, outer)]
    if not winners:
        found.append(outer)
        return
    hosts = {outer.holder_of(member.start) for one in winners for member in one.members}
    bare = [row for row in outer.members if row not in hosts]
    largest = max(winners, key=lambda one: len(one.members))
    found += [_with_strays(survey, one, bare) if one is largest else one for one in families]


def _could_be_entries(survey: Survey, group: Group) -> bool:
    """Entries say different things; lines that open with different labels describe one thing."""
    sample = group.members[:SAMPLE]
    if 2 * sum(member.is_rich for member in sample) <= len(sample):
        return False
    openings = [survey.layout.runs[member.start].text for member in sample]
    labels = {text for text in openings if text.endswith((":", "："))}
    if 2 * len(labels) > len(sample) and len(labels) > 1:
        return bool(group.traits & PRICE) and group.share(PRICE) == 1
    return True


def _merged(groups: Iterable[Group]) -> list[Group]:
    """Groups of like look as one: the cards of each row of a grid."""
    families: list[list[Group]] = []
    for group in groups:
        akin = (
            kin for kin in families[-MAX_KINDS:] if kin[0].traits & PRICE == group.traits & PRICE
        )
        kin = next((kin for kin in akin if kin[0].resembles(group)), None)
        if kin:
            kin.append(group)
        else:
            families.append([group])
    return [
        Group(sorted((one for group in kin for one in group.members), key=_start))
        if len(kin) > 1
        else kin[0]
        for kin in families
    ]


def _outranks(survey: Survey, inner: Group, outer: Group) -> bool:
    """Whether the outer members are mere rows or sections, and the inner ones the entries."""
    hosts = {outer.holder_of(member.start) for member in inner.members} - {None}
    coverage = inner.words / (sum(host.words for host in hosts if host) or 1)
    several = len(inner.members) > len(hosts)
    if _is_complete(survey, inner, outer):
        return several or inner.traits | outer.traits == inner.traits
    if not (several and _varies(_texts(survey, inner)) and _lead_apart(survey, inner)):
        return False
    if len(outer.members) <= FEW and 2 * len(hosts) <= len(outer.members):
        return len(inner.members) > 2 and (inner.traits & PRICE > 0 or coverage >= MIN_COVERAGE)
    if outer.traits & PRICE:
        return inner.share(PRICE) >= MIN_COVERAGE and coverage >= MIN_COVERAGE
    return (
        coverage >= MIN_COVERAGE and inner.share(TITLE) == 1 and len(inner.members) > 2 * len(hosts)
    )


def _is_complete(survey: Survey, inner: Group, outer: Group) -> bool:
    """Each inner member has all that makes an entry here, and leads to a page of its own."""
    needed = outer.traits & CARD
    if inner.traits & needed != needed or not inner.traits & (PICTURE | LINK):
        return False
    if not inner.traits & (PICTURE | PRICE) and outer.traits & TITLE > inner.traits & TITLE:
        return inner.words >= MIN_COVERAGE * outer.words
    return _lead_apart(survey, inner) and _varies(_texts(survey, inner))


def _texts(survey: Survey, group: Group) -> list[str]:
    runs = survey.layout.runs
    return [
        "".join(
            run.text
            for run in runs[one.start : min(one.end, one.start + SAMPLE)]
            if not survey.count_tags(run.index, run.index + 1) or one.end - one.start == 1
        )
        for one in group.members[:SAMPLE]
    ]


def _lead_apart(survey: Survey, group: Group) -> bool:
    """Whether neighbours lead to different pages, as the two halves of one card do not."""
    document = survey.layout.document
    links = [
        {
            a.attrs["href"]
            for one in member.elements
            for a in document.all("a", one)[:SAMPLE]
            if leads_on(a)
        }
        for member in group.members[:SAMPLE]
    ]
    pairs = [(one, other) for one, other in pairwise(links) if one and other]
    apart = sum(not (one <= other or other <= one) for one, other in pairs)
    return apart >= MIN_VARIETY * len(pairs)


def _varies(values: list[str]) -> bool:
    return len(set(values)) >= MIN_VARIETY * len(values)


def _with_strays(survey: Survey, group: Group, rows: list[Stretch]) -> Group:
    """The group with the cards that stand alone in their row, and so repeated nothing."""
    if len(group.usual.elements) > 1:
        return group
    strays = [stray for row in rows if (stray := _find_like(survey, row.elements, group))]
    return Group(sorted(group.members + strays, key=_start)) if strays else group


def _find_like(survey: Survey, elements: list[Element], group: Group) -> Stretch | None:
    """The one block in or among the elements that could be a member of the group."""
    layout, usual = survey.layout, group.usual
    needed = group.traits & (PICTURE | LINK) or group.traits & PRICE
    best, closest = None, SHAPE_BITS
    for _ in range(FEW):
        shown = [one for one in elements if layout.has_text(one) and not layout.style(one).hidden]
        if not shown:
            break
        stretch = max(map(survey.of, shown), key=lambda one: (one.traits, one.words))
        distance = (stretch.shape ^ usual.shape).bit_count()
        fits = stretch.traits & needed == needed and is_of_a_size(usual, stretch)
        if fits and stretch.is_rich and are_alike(usual, stretch) and distance < closest:
            best, closest = stretch, distance
        elements = stretch.elements[0].children
    return best


def _start(stretch: Stretch) -> int:
    return stretch.start
